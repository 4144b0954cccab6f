/*
 * audit.c - checking spool, history, overview and active against each other.
 *
 * The spool's names are listed first.  Each line of history then claims its
 * files, and whatever is left unclaimed is a stray.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "auditing.h"
#include "news/base/os.h"
#include "news/base/progress.h"
#include "news/base/stop.h"
#include "news/store/files/spool.h"

/* Enough for nearly any header in one read. */
#define HEAD_GUESS (4 * KIB)
/* A file may be far longer than any article; its header is sought this far. */
#define HEAD_SLACK (4 * MIB)

void
audit_note(struct audit *a, enum damage kind, const struct dir *d,
    const char *name, uint64_t line, const char *format, ...)
{
	struct buf text = { 0 };
	va_list args;

	a->tally.damage[kind]++;
	if (a->report == NULL)
		return;
	buf_printf(&text, "%s/%s", d->path, name);
	if (line > 0)
		buf_printf(&text, ":%" PRIu64, line);
	buf_add_string(&text, ": ");
	va_start(args, format);
	buf_vprintf(&text, format, args);
	va_end(args);
	a->report(a->context, kind, buf_string(&text));
	buf_free(&text);
}

uint32_t
audit_print(const struct audit *a, struct slice id)
{
	char folded[MSGID_MAX];

	return (uint32_t)hash_slice(a->key, msgid_fold(id, folded)) &
	    PRINT_MASK;
}

struct shelf *
audit_shelf(struct audit *a, struct slice group)
{
	struct shelf *s = table_get(&a->by_name, group);

	if (s != NULL)
		return s;
	s = arena_alloc(&a->arena, sizeof *s);
	*s = (struct shelf){ .name = arena_copy(&a->arena, group) };
	(void)table_add(&a->by_name, s->name, s);
	a->shelves = mem_grow(a->shelves, a->shelf_count, &a->shelf_room,
	    sizeof(struct shelf *));
	a->shelves[a->shelf_count++] = s;
	return s;
}

static int
compare_holdings(const void *a, const void *b)
{
	return COMPARE(((const struct holding *)a)->number,
	    ((const struct holding *)b)->number);
}

struct holding *
shelf_find(const struct shelf *s, uint32_t number)
{
	const struct holding key = { .number = number };

	if (s->count == 0)
		return NULL;
	return bsearch(&key, s->holdings, s->count, sizeof key,
	    compare_holdings);
}

bool
holding_stays(const struct holding *h)
{
	return h->state != HOLDING_ABSENT && h->state != HOLDING_RUINED;
}

uint32_t
shelf_low(const struct shelf *s, uint32_t high)
{
	for (size_t i = 0; s != NULL && i < s->count; i++)
		if (holding_stays(&s->holdings[i]))
			return s->holdings[i].number;
	return high + 1;
}

static int
read_head(struct audit *a, const struct file *f, struct sighting *s,
    struct error *err)
{
	const uint64_t most = a->site->conf.max_header + HEAD_SLACK;

	for (size_t want = HEAD_GUESS;; want *= 4) {
		char *text = buf_reserve(&a->text, want);
		ssize_t got = file_read_at(f, text,
		    s->size < want ? (size_t)s->size : want, 0, err);
		struct error ignored; /* malformed or not, it counts */

		if (got == -1)
			return -1;
		(void)article_parse(&s->article,
		    (struct slice){ text, (size_t)got }, SIZE_MAX, &ignored);
		if (s->article.body.len > 0 || want >= s->size || want >= most)
			return 0;
	}
}

int
audit_read(struct audit *a, struct link link, struct sighting *s,
    struct error *err)
{
	struct spool_name n;
	struct file f;
	int result = spool_open(a->site, slice_of(spool_name(&n, link)), &f,
	    &s->size, err);

	if (result != 0)
		return result;
	result = read_head(a, &f, s, err);
	file_drop(&f);
	if (result == 0)
		s->id = s->article.value[HEADER_MESSAGE_ID];
	return result;
}

const char *
sighting_ruin(const struct sighting *s, uint64_t size)
{
	if (s->size == 0)
		return "is empty";
	if (s->size < size)
		return "is cut off";
	return msgid_valid(s->id) ? NULL : "has no Message-ID";
}

void
audit_add_ruin(struct audit *a, struct shelf *s, struct holding *h,
    uint64_t size, const char *reason)
{
	h->state = HOLDING_RUINED;
	s->stale = true;
	a->ruins =
	    mem_grow(a->ruins, a->ruin_count, &a->ruin_room, sizeof *a->ruins);
	a->ruins[a->ruin_count++] = (struct ruin){
		.link = { s->name, h->number }, .size = size, .reason = reason
	};
}

static int
list_group(void *context, struct slice group, struct error *err)
{
	struct audit *a = context;
	struct shelf *s = audit_shelf(a, group);
	struct numbers numbers = { 0 };
	int result = spool_numbers(a->site, group, &numbers, err);

	progress_show("listing groups", a->shelf_count, 0);
	if (result == 0 && numbers.count > 0) {
		s->count = numbers.count;
		s->holdings = mem_alloc(s->count, sizeof *s->holdings);
		for (size_t i = 0; i < s->count; i++)
			s->holdings[i].number = numbers.v[i];
	}
	free(numbers.v);
	return result == -1 ? -1 : stop_check(err);
}

static int
look(struct audit *a, struct error *err)
{
	if (spool_each_group(a->site, list_group, a, err) == -1 ||
	    audit_history(a, err) == -1)
		return -1;
	for (size_t i = 0; i < a->shelf_count; i++)
		if (audit_group(a, i, err) == -1)
			return -1;
	audit_marks(a);
	idset_free(&a->ids);
	return 0;
}

struct audit *
audit_run(const struct site *site, struct active *active, audit_report *report,
    void *context, struct error *err)
{
	struct audit *a = mem_alloc(1, sizeof *a);

	*a = (struct audit){ .site = site,
		.active = active,
		.report = report,
		.context = context };
	os_random(&a->key, sizeof a->key);
	if (look(a, err) == 0)
		return a;
	audit_free(a);
	return NULL;
}

const struct audit_tally *
audit_tally(const struct audit *a)
{
	return &a->tally;
}

bool
audit_found_damage(const struct audit *a)
{
	for (size_t i = 0; i < DAMAGE_COUNT; i++)
		if (a->tally.damage[i] > 0)
			return true;
	return false;
}

void
audit_free(struct audit *a)
{
	if (a == NULL)
		return;
	for (size_t i = 0; i < a->shelf_count; i++)
		free(a->shelves[i]->holdings);
	free(a->shelves);
	table_free(&a->by_name);
	arena_free(&a->arena);
	idset_free(&a->ids);
	free(a->repeats);
	free(a->strays);
	free(a->ruins);
	buf_free(&a->text);
	free(a);
}
