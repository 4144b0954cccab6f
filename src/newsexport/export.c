/*
 * export.c - reading the chosen articles on every core, and keeping their
 * order.
 *
 * History is read in one pass, since expire may replace the file.  Its lines
 * are dealt out in shares to the slots of a pipeline.
 */
#include <stdlib.h>

#include "news/base/mem.h"
#include "news/base/os.h"
#include "news/base/parallel.h"
#include "news/base/progress.h"
#include "news/base/stop.h"
#include "newsexport.h"

#define MOST_WORKERS 8
/* Of articles: many of a cold pack's blocks, so that few are inflated twice. */
#define SHARE_SIZE (2 * MIB)
/* What an article is taken to weigh if history does not say. */
#define UNKNOWN_SIZE (32 * KIB)

struct worker {
	const struct site *site;
	const struct output *output;
	struct view *view;
	struct store *store; /* opened for what the view does not find */
	struct chooser *chooser;

	struct buf share; /* for each article an enum answer, and its line */
	struct buf text, bound;
	struct totals totals;
};

struct exporter {
	struct view *view;
	struct chooser *chooser;
	struct totals *totals;
	const struct active *active; /* from just before we began */
	uint64_t length;	     /* of history */
	struct listed listed;
	struct worker workers[MOST_WORKERS];
	struct pipeline pipeline;
	uint64_t weight; /* of the share that is being filled */
};

/* Has its line not been struck since we read it?  Returns 1, 0 or -1. */
static int
is_still_live(struct worker *w, struct slice id, struct error *err)
{
	struct index_hit hit;
	const int found = view_find(w->view, id, &hit, err);

	return found == 1 ? histline_has(&hit.entry, LINK_LIVE) : found;
}

/*
 * Read an article without overview's help; or count it as lost, unless it is
 * being removed.  May return FILE_ABSENT.
 */
static int
look_again(struct worker *w, const struct histline *h, struct error *err)
{
	int result = is_still_live(w, h->id, err);

	if (result != 1)
		return result == -1 ? -1 : FILE_ABSENT;
	if (w->store == NULL &&
	    (w->store = store_open(w->site, STORE_IN_ORDER, err)) == NULL)
		return -1;
	result = store_read_any(w->store, h->links, SIZE_MAX, &w->text, err);
	if (result == 0 || (result == -1 && err->cause != STORE_DAMAGED))
		return result;
	/* A removal strikes history before it ends, so history is asked last.
	 */
	if (result == FILE_ABSENT && store_is_removing(w->site))
		return FILE_ABSENT;
	if ((result = is_still_live(w, h->id, err)) == -1)
		return -1;
	w->totals.absent += result == 1;
	return FILE_ABSENT;
}

static int
export_one(struct worker *w, enum answer answer, const struct histline *h,
    struct error *err)
{
	const bool must_read =
	    answer == ANSWER_UNKNOWN || w->output->form != FORM_IDS;
	int result = 0;

	if (must_read)
		result =
		    view_read_any(w->view, h->links, SIZE_MAX, &w->text, err);
	if (result == FILE_ABSENT)
		result = look_again(w, h, err);
	if (result != 0)
		return result == -1 ? -1 : 0;
	if (answer != ANSWER_YES &&
	    !chooser_wants(w->chooser, buf_slice(&w->text)))
		return 0;
	w->totals.written++;
	w->totals.cut_off += must_read && w->text.len < h->size;
	return output_add(w->output, &w->bound, h, buf_slice(&w->text), err);
}

static int
work(void *context, size_t slot, struct error *err)
{
	struct worker *w = &((struct exporter *)context)->workers[slot];

	for (struct slice rest = buf_slice(&w->share); rest.len > 0;) {
		const enum answer answer = (enum answer)rest.p[0];
		const struct slice line = slice_from(slice_line(&rest), 1);
		struct histline h;

		if (stop_check(err) == -1 ||
		    (histline_parse(line, &h) &&
			export_one(w, answer, &h, err) == -1))
			return -1;
	}
	return 0;
}

/* Write out what a worker has made. */
static int
collect(void *context, size_t slot, struct error *err)
{
	struct exporter *x = context;
	struct worker *w = &x->workers[slot];

	x->totals->written += w->totals.written;
	x->totals->absent += w->totals.absent;
	x->totals->cut_off += w->totals.cut_off;
	w->totals = (struct totals){ 0 };
	w->share.len = 0;
	return file_drain(&file_stdout, &w->bound, 0, err) == -1 ? -1 : 1;
}

static int
deal(struct exporter *x, struct error *err)
{
	x->weight = 0;
	return pipeline_hand_over(&x->pipeline, err) == -1 ?
	    -1 :
	    pipeline_await_room(&x->pipeline, 1, err);
}

static int
take_line(void *context, struct slice line, uint64_t offset, struct error *err)
{
	struct exporter *x = context;
	struct buf *share = &x->workers[pipeline_filling(&x->pipeline)].share;
	struct histline h;
	enum answer answer;

	progress_show("exporting", offset, x->length);
	if (!histline_parse(line, &h)) {
		/* A torn line is of an article that was never taken. */
		x->totals->garbled += !slice_ends(line, HISTORY_TORN) &&
		    !histline_is_replaced(line);
		return 0;
	}
	listed_add(&x->listed, h.links);
	if (chooser_foresee(x->chooser, x->view, &h, &answer, err) == -1)
		return -1;
	if (answer == ANSWER_NO)
		return 0;
	buf_add_char(share, (char)answer);
	buf_add(share, line);
	x->weight += line.len + (h.size > 0 ? h.size : UNKNOWN_SIZE);
	return x->weight < SHARE_SIZE ? 0 : deal(x, err);
}

static int
deal_all(void *context, struct error *err)
{
	struct exporter *x = context;

	if (view_history(x->view, 0, UINT64_MAX, take_line, x, err) == -1)
		return -1;
	return pipeline_hand_over(&x->pipeline, err);
}

static int
start(struct exporter *x, const struct site *site, const struct choice *choice,
    const struct output *output, struct error *err)
{
	/* One more than the cores, which then stay busy while we write. */
	x->pipeline = (struct pipeline){ .fill = deal_all,
		.work = work,
		.context = x,
		.slots =
		    os_cores() < MOST_WORKERS ? os_cores() + 1 : MOST_WORKERS };
	for (size_t i = 0; i < x->pipeline.slots; i++) {
		struct worker *w = &x->workers[i];

		w->site = site;
		w->output = output;
		if ((w->view = view_open(site, STORE_IN_ORDER, err)) == NULL ||
		    (w->chooser = chooser_new(choice, err)) == NULL)
			return -1;
	}
	if ((x->view = view_open(site, STORE_ANY_ORDER, err)) == NULL ||
	    (x->chooser = chooser_new(choice, err)) == NULL ||
	    (x->active = view_active(x->view, err)) == NULL)
		return -1;
	return view_history_length(x->view, &x->length, err);
}

static void
export_free(struct exporter *x)
{
	for (size_t i = 0; i < x->pipeline.slots; i++) {
		struct worker *w = &x->workers[i];

		view_close(w->view);
		store_close(w->store);
		chooser_free(w->chooser);
		buf_free(&w->share);
		buf_free(&w->text);
		buf_free(&w->bound);
	}
	view_close(x->view);
	chooser_free(x->chooser);
	listed_free(&x->listed);
}

int
export_articles(const struct site *site, const struct choice *choice,
    const struct output *output, struct totals *totals, struct error *err)
{
	struct exporter x = { .totals = totals };
	int result = start(&x, site, choice, output, err);

	if (result == 0)
		result = pipeline_run(&x.pipeline, collect, &x, err);
	if (result == 0)
		result = listed_find_other(&x.listed, site, x.active,
		    choice->groups, &totals->unlisted, err);
	export_free(&x);
	return result == -1 ? -1 : 0;
}
