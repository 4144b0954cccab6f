/* intake.c - filing one input: one thread reads, while this one files. */
#include <stdio.h>
#include <unistd.h>

#include "news/base/progress.h"
#include "news/base/stop.h"
#include "news/cli/program.h"
#include "rnews.h"
#include "split.h"

/* What a refusal is charged besides its text: the lines that tell of it. */
#define REFUSAL_COST 256
/* Of refusals that are past the allowance, we put up with this many. */
#define MOST_UNKEPT 10000

struct intake {
	struct rnews *rnews;
	const struct origin *origin;
	const char *name;
	struct unpacking input;
	struct keeping keeping;
	struct conveyor conveyor;

	int read_result; /* the reader's, once the conveyor has closed */
	struct error read_error;

	uint64_t verdicts[VERDICT_COUNT], articles, unkept;
	char damage[256]; /* the first that was found, or "" */
};

static void *
read_input(void *argument)
{
	struct intake *in = argument;
	struct splitter s = { .input = &in->input,
		.keeping = &in->keeping,
		.filter = &in->rnews->filter,
		.conveyor = &in->conveyor };

	in->read_result = split(&s, &in->read_error);
	conveyor_close(&in->conveyor);
	return NULL;
}

static void
note_damage(struct intake *in, const char *what)
{
	relay_note_damage(in->rnews->relay, in->origin, what);
	if (in->damage[0] == '\0')
		(void)snprintf(in->damage, sizeof in->damage, "%s", what);
}

static int
keep_unfit(struct intake *in, const struct article *a, const char *reason,
    struct error *err)
{
	if (keeping_allows(&in->keeping, a->text.len + REFUSAL_COST))
		return bad_keep_article(&in->keeping.parts[PART_REFUSED],
		    a->text, a->value[HEADER_MESSAGE_ID], reason, err);
	if (++in->unkept == MOST_UNKEPT)
		note_damage(in,
		    "it unpacks to too much that is refused, and was not read to the end");
	return 0;
}

static int
take_item(struct intake *in, const struct item *item, struct error *err)
{
	const struct article *a = &item->article;
	struct relay *relay = in->rnews->relay;
	enum verdict verdict = VERDICT_UNFIT;
	struct error refusal;

	if (item->kind == ITEM_DAMAGE) {
		note_damage(in, item->reason);
		return 0;
	}
	if (item->kind != ITEM_ARTICLE)
		relay_refuse(relay, a, in->origin, item->reason);
	else if (relay_offer(relay, a, in->origin, &verdict, err) == -1)
		return -1;
	if (item->kind == ITEM_FILTERED)
		verdict = VERDICT_UNWANTED;
	in->verdicts[verdict]++;
	in->articles++;

	if (item->kind == ITEM_MALFORMED)
		return keep_unfit(in, a, item->reason, err);
	if (item->kind != ITEM_ARTICLE || verdict != VERDICT_UNFIT)
		return 0;
	refusal = *err;
	return keep_unfit(in, a, refusal.text, err);
}

/* Get a tray's articles on their way, and give back the trays that are done. */
static int
pass_on(struct intake *in, struct error *err)
{
	struct relay *relay = in->rnews->relay;
	struct conveyor *conveyor = &in->conveyor;

	if (conveyor_outlook(conveyor) != OUTLOOK_END) {
		if (relay_spill(relay, err) == -1)
			return -1;
		conveyor_return(conveyor, 1);
	}
	/* Stay in the commit only if that means no waiting for input. */
	if (conveyor_outlook(conveyor) == OUTLOOK_READY && !stop_requested())
		return 0;
	if (relay_commit(relay, err) == -1)
		return -1;
	conveyor_return(conveyor, 0);
	return conveyor_outlook(conveyor) == OUTLOOK_END ? 0 : stop_check(err);
}

static int
take_trays(struct intake *in, struct error *err)
{
	const struct tray *tray;

	while ((tray = conveyor_take(&in->conveyor)) != NULL) {
		for (size_t i = 0; i < tray->count; i++) {
			if (take_item(in, &tray->items[i], err) == -1)
				return -1;
			if (in->unkept == MOST_UNKEPT)
				return relay_commit(in->rnews->relay, err);
		}
		if (pass_on(in, err) == -1)
			return -1;
		progress_show("articles", in->articles, 0);
	}
	return 0;
}

static int
run_threads(struct intake *in, struct error *err)
{
	pthread_t reader;
	int result;

	if (thread_start(&reader, read_input, in, err) == -1)
		return -1;
	if ((result = take_trays(in, err)) == -1)
		relay_abandon(in->rnews->relay);
	conveyor_abandon(&in->conveyor);
	thread_join(reader);
	if (result == 0 && in->read_result == -1 && in->unkept < MOST_UNKEPT) {
		*err = in->read_error;
		result = -1;
	}
	return result;
}

static int
open_text(struct intake *in, const struct file *f, struct error *err)
{
	struct stream *text = &in->input.text;
	struct stat st;
	off_t start;

	if (file_stat(f, &st, err) == -1)
		return -1;
	in->input.seekable = S_ISREG(st.st_mode);
	if (!in->input.seekable) {
		stream_from_pipe(text, f);
		text->abandon = &in->conveyor.abandoned;
		return 0;
	}
	if ((start = lseek(f->fd, 0, SEEK_CUR)) == -1)
		return error_sys(err, "seek in %s", f->path);
	stream_from_range(text, f, (uint64_t)start,
	    (uint64_t)(st.st_size > start ? st.st_size : start));
	if (stream_fill(text, BATCH_LINE_MAX, err) == -1)
		return -1;
	/* So that the admin can give us every file in bad. */
	if (in->origin->sender == NULL && bad_is_reasons(stream_view(text)))
		unpack_discard_rest(&in->input);
	return 0;
}

static void
report_damage(const struct intake *in)
{
	const struct site *site = &in->rnews->site;
	struct error err;

	error_set(&err, ERROR_DATA, "%s: %s; the damaged part is in %s/%s",
	    in->name, in->damage, site->arts.path, BAD_DIR);
	(void)program_report(site, &err);
}

int
intake(struct rnews *r, const struct file *f, const struct origin *origin,
    struct error *err)
{
	struct intake in = { .rnews = r, .origin = origin, .name = f->path };
	int result;

	in.input.site = &r->site;
	in.input.limit =
	    origin->sender != NULL ? r->site.conf.max_batch : UINT64_MAX;
	keeping_init(&in.keeping, r->bad, &in.input);
	conveyor_init(&in.conveyor);
	if ((result = open_text(&in, f, err)) == 0)
		result = run_threads(&in, err);
	result = keeping_finish(&in.keeping,
	    in.damage[0] != '\0' ?
		in.damage :
		"what was refused is too large to keep unpacked; see the log",
	    result, err);
	conveyor_free(&in.conveyor);
	unpack_free(&in.input);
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
