/* submit.c - handing a provider the posts that wait for their moderators. */
#include <sysexits.h>

#include "batcher.h"
#include "news/cli/program.h"
#include "news/incoming/incoming.h"
#include "news/nntp/sender.h"
#include "news/post/submissions.h"

struct submitting {
	const struct target *target;
	struct dir dir;
	bool unreachable; /* so the rest need not wait to learn it */
};

static int
post_by_nntp(const struct target *t, struct buf *text, struct error *err)
{
	struct remote remote = { .starttls = t->parms->starttls,
		.no_deflate = t->parms->no_deflate };
	struct peer answers;
	struct sender *s;
	int result;

	if (remote_parse(&remote, slice_of(t->parms->argument), err) == -1)
		return -1;
	s = sender_new((struct sender_options){ .site = t->site,
	    .remote = &remote,
	    .name = t->name,
	    .post = true,
	    .provider = t->provider,
	    .report = program_report });
	if ((result = sender_offer(s, text, slice_of(""), 0, err)) == 0)
		result = sender_settle(s, err);
	return sender_finish(s, result, &answers, err);
}

static int
post_by_transport(const struct submitting *s, struct slice text,
    struct error *err)
{
	struct batch batch = { .tally = { .articles = 1, .bytes = text.len } };
	int result = -1;

	if (file_scratch(&batch.file, &s->dir, true, err) == 0 &&
	    file_write(&batch.file, text, err) == 0 &&
	    compress_batch(s->target, &batch, err) == 0)
		result = send_batch(s->target, &batch, err);
	file_drop(&batch.file);
	return result;
}

static int
submit_one(void *context, const char *name, struct error *err)
{
	struct submitting *s = context;
	const struct target *t = s->target;
	struct buf contents = { 0 }, text = { 0 };
	struct slice rest;
	int result = s->unreachable ? FILE_ABSENT :
				      file_load(&s->dir, name, &contents, err);

	rest = buf_slice(&contents);
	if (result == 0 && !slice_take(&rest, SUBMISSION_FORMAT))
		result = error_set(err, ERROR_DATA, "it is no post of ours");
	if (result == 0) {
		buf_add(&text, rest);
		result = t->parms->sender == SENDER_NNTP ?
		    post_by_nntp(t, &text, err) :
		    post_by_transport(s, rest, err);
		s->unreachable = result == -1 && err->cause != 0;
	}
	/* Synced, since history would not stop a second copy. */
	if (result == 0 && (result = dir_remove(&s->dir, name, err)) == 0)
		result = dir_sync(&s->dir, err);
	if (result == 0 && t->verbose)
		program_print("%s: sent a post for a moderator", t->name);
	buf_free(&contents);
	buf_free(&text);
	if (result == -1)
		return error_wrap(err, "%s/%s stays queued", s->dir.path, name);
	return 0;
}

int
send_submissions(const struct target *t)
{
	struct submitting s = { .target = t };
	struct file lock = { 0 };
	struct error err;
	int result, status = EX_OK;

	if (t->parms == NULL || t->parms->fault != NULL || t->parms->disabled ||
	    t->parms->builder != BUILDER_POST)
		return EX_OK;
	if ((result = submissions_open(&s.dir, t->site, t->name, &err)) == 0)
		result = lock_take(&lock, &s.dir, "lock", false, &err);
	if (result == -1)
		status = program_report(t->site, &err);
	else if (result == 0 &&
	    !incoming_each(t->site, &s.dir, &s.dir, submit_one, &s,
		program_report))
		status = EX_TEMPFAIL;
	lock_release(&lock);
	dir_close(&s.dir);
	return status;
}

static int
note_waiting(void *context, const char *entry, struct error *err)
{
	(void)err;
	*(bool *)context |= is_digit(entry[0]);
	return 0;
}

bool
has_submissions(const struct site *site, const char *name)
{
	struct error ignored; /* the next run will say what is wrong */
	bool waiting = false;
	struct dir d;

	if (submissions_open(&d, site, name, &ignored) == 0)
		(void)dir_each(&d, ".", note_waiting, &waiting, &ignored);
	dir_close(&d);
	return waiting;
}

int
drop_submissions(const struct site *site, const char *name, uint64_t *count,
    struct error *err)
{
	struct names names = { 0 };
	struct file lock = { 0 };
	struct dir d;
	int result = submissions_open(&d, site, name, err);

	if (result == 0 &&
	    (result = lock_take(&lock, &d, "lock", true, err)) == 0)
		result = dir_list(&d, ".", &names, err);
	for (size_t i = 0; i < names.count && result == 0; i++)
		if (is_digit(names.v[i][0]) &&
		    (result = dir_remove(&d, names.v[i], err)) == 0)
			++*count;
	if (result == 0)
		result = dir_sync(&d, err);
	names_free(&names);
	lock_release(&lock);
	dir_close(&d);
	return result == -1 ? -1 : 0;
}
