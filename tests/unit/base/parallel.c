/* Threads. */
#include "news/base/parallel.h"

#include <signal.h>
#include <stdatomic.h>

#include "../../lib/unit.h"
#include "news/base/mem.h"
#include "news/base/os.h"

#define JOBS 5000

struct tally {
	atomic_int runs[JOBS];
	size_t failing;
};

static int
count_run(void *context, size_t i, struct error *err)
{
	struct tally *t = context;

	t->runs[i]++;
	return i >= t->failing ? error_set(err, ERROR_DATA, "job failed") : 0;
}

static void
each_job_runs_once(void **state)
{
	static const size_t counts[] = { 0, 1, 23, 24, JOBS };

	(void)state;
	for (size_t c = 0; c < COUNT_OF(counts); c++) {
		struct tally t = { .failing = JOBS };
		struct error err;

		assert_ok(parallel_for(counts[c], count_run, &t, &err), &err);
		for (size_t i = 0; i < JOBS; i++)
			assert_int_equal(t.runs[i], i < counts[c]);
		assert_ok(parallel_for_waits(counts[c], count_run, &t, &err),
		    &err);
		for (size_t i = 0; i < JOBS; i++)
			assert_int_equal(t.runs[i], i < counts[c] ? 2 : 0);
	}
}

static void
failure_ends_the_work(void **state)
{
	struct tally t = { .failing = 100 };
	struct error err;

	(void)state;
	assert_fails(parallel_for(JOBS, count_run, &t, &err), &err, ERROR_DATA,
	    "job failed");
	assert_int_equal(t.runs[99], 1);
	assert_int_equal(t.runs[200], 0);
}

static void *
note_mask(void *mask)
{
	(void)pthread_sigmask(SIG_BLOCK, NULL, mask);
	return NULL;
}

static void
only_the_main_thread_takes_signals(void **state)
{
	pthread_t thread;
	sigset_t mask;
	struct error err;

	(void)state;
	assert_ok(thread_start(&thread, note_mask, &mask, &err), &err);
	thread_join(thread);
	assert_true(sigismember(&mask, SIGTERM) && sigismember(&mask, SIGINT));
	(void)note_mask(&mask);
	assert_false(sigismember(&mask, SIGTERM));
}

static void
wait_ends_without_a_wake(void **state)
{
	static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
	static pthread_cond_t cond = PTHREAD_COND_INITIALIZER;
	const uint64_t start = os_millis();

	(void)state;
	mutex_lock(&mutex);
	cond_wait(&cond, &mutex);
	mutex_unlock(&mutex);
	assert_in_range(os_millis() - start, 50, 10000);
}

#define SLOTS 3
#define ITEMS 20
#define NEVER SIZE_MAX

struct squares {
	struct pipeline pipeline;
	size_t slots[SLOTS];
	size_t taken, bad_fill, bad_work, last_wanted;
};

static int
fill_numbers(void *context, struct error *err)
{
	struct squares *s = context;

	for (size_t n = 0; n < ITEMS; n++) {
		if (n == s->bad_fill)
			return error_set(err, ERROR_DATA, "fill");
		if (pipeline_await_room(&s->pipeline, 1, err) == -1)
			return -1;
		s->slots[pipeline_filling(&s->pipeline)] = n;
		if (pipeline_hand_over(&s->pipeline, err) == -1)
			return -1;
	}
	return 0;
}

static int
square(void *context, size_t slot, struct error *err)
{
	struct squares *s = context;

	if (s->slots[slot] == s->bad_work)
		return error_set(err, ERROR_DATA, "work");
	s->slots[slot] *= s->slots[slot];
	return 0;
}

static int
take_square(void *context, size_t slot, struct error *err)
{
	struct squares *s = context;

	if (s->slots[slot] != s->taken * s->taken)
		return error_set(err, ERROR_DATA, "out of order");
	return s->taken++ != s->last_wanted;
}

static void
pipeline_keeps_slots_and_failures_in_order(void **state)
{
	static const struct {
		size_t bad_fill, bad_work, last_wanted, taken;
		const char *error;
	} cases[] = { { NEVER, NEVER, NEVER, ITEMS, "" },
		{ 7, NEVER, NEVER, 7, "fill" }, { 7, 6, NEVER, 6, "work" },
		{ 7, 6, 5, 6, "" }, { NEVER, NEVER, 0, 1, "" } };

	(void)state;
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct squares s = { .pipeline = { .fill = fill_numbers,
					 .work = square,
					 .context = &s,
					 .slots = SLOTS },
			.bad_fill = cases[i].bad_fill,
			.bad_work = cases[i].bad_work,
			.last_wanted = cases[i].last_wanted };
		struct error err;
		const int result =
		    pipeline_run(&s.pipeline, take_square, &s, &err);

		assert_string_equal(result == 0 ? "" : err.text,
		    cases[i].error);
		assert_int_equal(s.taken, cases[i].taken);
	}
}

int
main(void)
{
	ADD_TEST(each_job_runs_once);
	ADD_TEST(failure_ends_the_work);
	ADD_TEST(only_the_main_thread_takes_signals);
	ADD_TEST(wait_ends_without_a_wake);
	ADD_TEST(pipeline_keeps_slots_and_failures_in_order);
	return run_added_tests();
}
