/* input.c - filing one input, while a thread reads ahead. */
#include <stdio.h>
#include <unistd.h>

#include "news/base/progress.h"
#include "news/base/stop.h"
#include "news/cli/program.h"
#include "reader.h"
#include "rnews.h"

/*
 * An unfit article counts as its text and this much, for its log and .why
 * lines.
 */
#define UNFIT_OVERHEAD 256
/* Reading stops after so many unfit articles past unpack_allowance(). */
#define MOST_UNKEPT 10000

struct input {
	struct intake *intake;
	struct reuse *reuse; /* NULL unless it is an import */
	const struct origin *origin;
	const char *name;
	struct unpacking unpacking;
	struct bad_parts parts;
	struct reader reader;

	uint64_t verdicts[VERDICT_COUNT], articles, unkept;
	char damage[256]; /* the first that was found, or "" */
};

static void
note_damage(struct input *in, const char *what)
{
	if (in->damage[0] == '\0')
		(void)snprintf(in->damage, sizeof in->damage, "%s", what);
}

static int
keep_unfit(struct input *in, const struct arrival *a, struct error *err)
{
	static const char too_many[] =
	    "it unpacks to too much that is refused, and was not read to the end";

	if (bad_parts_allow(&in->parts, a->article.text.len + UNFIT_OVERHEAD))
		return bad_keep_article(&in->parts.v[PART_REFUSED],
		    a->article.text, a->article.value[HEADER_MESSAGE_ID],
		    a->reason, err);
	if (++in->unkept == MOST_UNKEPT) {
		relay_note_damage(in->intake->relay, in->origin, too_many);
		note_damage(in, too_many);
	}
	return 0;
}

static int
offer_list(struct input *in, struct arrivals *list, struct error *err)
{
	for (size_t i = 0; i < list->count && in->unkept < MOST_UNKEPT; i++) {
		struct arrival *a = &list->v[i];

		if (intake_offer(in->intake, list, i, in->origin, err) == -1 ||
		    (in->reuse != NULL &&
			reuse_check(in->reuse, in->intake->relay, list, a,
			    err) == -1) ||
		    (arrival_is_unfit(a) && keep_unfit(in, a, err) == -1))
			return -1;
		if (a->kind == ARRIVAL_DAMAGE) {
			note_damage(in, a->reason);
		} else {
			in->verdicts[a->verdict]++;
			in->articles++;
		}
	}
	return 0;
}

/* Start to write what was offered, and commit unless more is ready. */
static int
write_list(struct input *in, struct error *err)
{
	struct relay *relay = in->intake->relay;
	struct reader *reader = &in->reader;

	if (!reader_has_ended(reader)) {
		if (relay_start_write(relay, err) == -1)
			return -1;
		/* The store's writers still point into the latest list. */
		pipeline_release(&reader->pipeline, 1);
	}
	if (!stop_requested() && reader_has_more(reader))
		return 0;
	if (relay_commit(relay, err) == -1)
		return -1;
	pipeline_release(&reader->pipeline, 0);
	return reader_has_ended(reader) ? 0 : stop_check(err);
}

/* Returns 1 to go on, 0 or -1. */
static int
file_list(void *context, size_t list, struct error *err)
{
	struct input *in = context;
	int result = offer_list(in, &in->reader.lists[list], err);
	const bool more = in->unkept < MOST_UNKEPT;

	if (result == 0)
		result = more ? write_list(in, err) :
				relay_commit(in->intake->relay, err);
	if (result == -1) {
		relay_abandon(in->intake->relay);
		return -1;
	}
	progress_show("articles", in->articles, 0);
	return more;
}

static int
read_and_file(struct input *in, struct error *err)
{
	struct splitter splitter;
	int result;

	split_init(&splitter, &in->unpacking, &in->parts);
	result =
	    reader_run(&in->reader, &splitter, in->intake, file_list, in, err);
	split_free(&splitter);
	return result;
}

static int
open_text(struct input *in, const struct file *f, struct error *err)
{
	struct stream *text = &in->unpacking.text;
	struct stat st;
	off_t start;

	if (file_stat(f, &st, err) == -1)
		return -1;
	in->unpacking.seekable = S_ISREG(st.st_mode);
	if (!in->unpacking.seekable) {
		stream_from_pipe(text, f);
		return 0;
	}
	if ((start = lseek(f->fd, 0, SEEK_CUR)) == -1)
		return error_sys(err, "seek in %s", f->path);
	stream_from_range(text, f, (uint64_t)start,
	    (uint64_t)(st.st_size > start ? st.st_size : start));
	if (stream_fill(text, BATCH_LINE_MAX, err) == -1)
		return -1;
	/* Pass over a .why file, so that rnews can be given all of bad. */
	if (in->origin->sender == NULL && bad_is_reasons(stream_view(text)))
		unpack_discard_rest(&in->unpacking);
	return 0;
}

static void
report_damage(const struct input *in)
{
	const struct site *site = in->intake->site;
	struct error err;

	error_set(&err, ERROR_DATA, "%s: %s; the damaged part is in %s/%s",
	    in->name, in->damage, site->arts.path, BAD_DIR);
	(void)program_report(site, &err);
}

int
input_file(struct rnews *r, const struct file *f, const struct origin *origin,
    bool limited, struct error *err)
{
	struct input in = {
		.intake = &r->intake, .origin = origin, .name = f->path
	};
	int result;

	in.reuse = r->reuse.site != NULL ? &r->reuse : NULL;
	filter_tell_peer(&r->intake.filter, origin->sender);
	in.unpacking.site = &r->site;
	in.unpacking.limit = limited ? r->site.conf.max_batch : UINT64_MAX;
	bad_parts_init(&in.parts, r->intake.bad, &in.unpacking);
	if ((result = open_text(&in, f, err)) == 0)
		result = read_and_file(&in, err);
	result = bad_parts_finish(&in.parts,
	    in.damage[0] != '\0' ?
		in.damage :
		"what was refused is too large to keep unpacked; see the log",
	    result, err);
	unpack_free(&in.unpacking);
	if (result == -1)
		return -1;

	for (size_t v = 0; v < VERDICT_COUNT; v++)
		r->verdicts[v] += in.verdicts[v];
	if (in.damage[0] == '\0')
		return 0;
	r->damaged++;
	report_damage(&in);
	return INPUT_DAMAGED;
}
