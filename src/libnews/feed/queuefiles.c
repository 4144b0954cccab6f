/* queuefiles.c - the files of one queue, and looking at them with no lock. */
#include "queuefiles.h"

#include <inttypes.h>
#include <stdlib.h>

#include "news/site/statefile.h"

/* Version 1 had only the first number. */
static const struct state_format format = { "tidings-sent", 2, STATE_CURSOR,
	NULL };

const char *const queue_sources[QUEUE_SOURCES] = { ".1", ".2", ".3", ".4", ".5",
	".6", ".7", ".next", ".more", LIVE };

char *
queue_file_name(const char *queue, const char *suffix)
{
	struct buf name = { 0 };

	buf_printf(&name, "%s%s", queue, suffix);
	return buf_string(&name);
}

int
queue_file_holds(const struct site *site, const char *queue, const char *suffix,
    struct error *err)
{
	char *name = queue_file_name(queue, suffix);
	struct stat st;
	int result = dir_stat(&site->arts, name, &st, err);

	free(name);
	return result == -1 ? -1 : S_ISREG(st.st_mode) && st.st_size > 0;
}

int
queue_file_open(struct file *f, const struct site *site, const char *queue,
    const char *suffix, int flags, struct error *err)
{
	char *name = queue_file_name(queue, suffix);
	int result = flags & O_CREAT ?
	    file_open(f, &site->arts, name, flags, err) :
	    file_open_optional(f, &site->arts, name, flags, err);

	free(name);
	return result;
}

int
sent_read(const struct site *site, const char *queue, struct sent *s,
    struct error *err)
{
	char *name = queue_file_name(queue, SENT);
	uint64_t v[4];
	const int result = state_numbers(&format, &site->arts, name, v, 4, err);

	*s = (struct sent){ v[0], v[1], v[2], v[3] != 0 };
	free(name);
	return result == -1 ? -1 : 0;
}

int
sent_write(const struct file *sent, const struct sent *s, struct error *err)
{
	return state_overwrite(&format, sent, err,
	    " %020" PRIu64 " %020" PRIu64 " %020" PRIu64 " %d\n", s->done,
	    s->tried, s->tried_live, s->failing);
}

int
check_line_end(const struct file *f, uint64_t *offset, struct error *err)
{
	char end[2] = { 0 };
	ssize_t got;

	if (*offset == 0)
		return 0;
	if ((got = file_read_at(f, end, sizeof end, *offset - 1, err)) == -1)
		return -1;
	/* The last line may lack its newline, or have been given it since. */
	if (got != 1 && end[0] != '\n' && end[1] != '\n')
		*offset = 0;
	return 0;
}

int
queue_work_open(struct stream *s, struct file *work, const struct site *site,
    const char *queue, struct error *err)
{
	struct sent sent;
	/* In this order, the offset is never that of an earlier work file. */
	int result = queue_file_open(work, site, queue, WORK, O_RDONLY, err);

	*s = (struct stream){ 0 };
	if (result != 0)
		return result;
	if (sent_read(site, queue, &sent, err) == -1 ||
	    check_line_end(work, &sent.done, err) == -1)
		return -1;
	stream_from_range(s, work, sent.done, STREAM_NO_END);
	return 0;
}

int
queue_has_work(const struct site *site, const char *name, struct error *err)
{
	int result = 0;

	for (size_t i = 0; i < QUEUE_SOURCES && result == 0; i++)
		result = queue_file_holds(site, name, queue_sources[i], err);
	if (result == 0)
		result = queue_file_holds(site, name, WORK, err);
	return result != 0 ? result :
			     queue_file_holds(site, name, OLD_RETRY WORK, err);
}

int
queue_has_news(const struct site *site, const char *name, struct error *err)
{
	struct sent sent;
	uint64_t size;

	if (dir_size(&site->arts, name, &size, err) == -1)
		return -1;
	if (size == 0)
		return 0;
	return sent_read(site, name, &sent, err) == -1 ?
	    -1 :
	    size != sent.tried_live;
}

/* s may be zeroed. */
static int
visit_stream(struct stream *s, queue_visit *visit, void *context,
    struct error *err)
{
	struct slice line;
	int result = 0;

	while (result != -1 && s->file != NULL &&
	    (result = stream_line(s, &line, err)) == 1)
		if ((line = slice_trim(line)).len > 0)
			result = visit(context, line, err);
	return result;
}

/*
 * Lines move from the live file to the work file, and back if they fail.  None
 * is missed if we have the work file and its offset as they were while one live
 * file stood.  Returns 0, 1 if that was replaced meanwhile, or -1.
 */
static int
visit_work(const struct site *site, const char *name, queue_visit *visit,
    void *context, struct error *err)
{
	struct stream from_work = { 0 }, from_live = { 0 };
	struct file work = { 0 }, live = { 0 };
	struct stat before, after;
	int result;

	if (dir_stat(&site->arts, name, &before, err) == -1 ||
	    (S_ISREG(before.st_mode) &&
		queue_file_open(&live, site, name, LIVE, O_RDONLY, err) ==
		    -1) ||
	    (file_is_open(&live) && file_stat(&live, &before, err) == -1) ||
	    queue_work_open(&from_work, &work, site, name, err) == -1 ||
	    dir_stat(&site->arts, name, &after, err) == -1)
		result = -1;
	else
		result = before.st_ino != after.st_ino;
	if (file_is_open(&live))
		stream_from_range(&from_live, &live, 0, STREAM_NO_END);
	if (result == 0 &&
	    (result = visit_stream(&from_work, visit, context, err)) == 0)
		result = visit_stream(&from_live, visit, context, err);
	stream_free(&from_work);
	stream_free(&from_live);
	file_drop(&work);
	file_drop(&live);
	return result;
}

int
queue_each(const struct site *site, const char *name, queue_visit *visit,
    void *context, struct error *err)
{
	int result = 0;

	/* From all the others, lines move only to LIVE and its work file. */
	for (size_t i = 0; i <= QUEUE_SOURCES && result != -1; i++) {
		char *part = queue_file_name(name,
		    i == 0 ? OLD_RETRY : queue_sources[i - 1]);

		while ((result = visit_work(site, part, visit, context, err)) ==
		    1)
			continue;
		free(part);
	}
	return result;
}
