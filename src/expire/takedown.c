/*
 * takedown.c - taking articles down on the admin's word.
 *
 * The IDs are recorded first, so that no copy can arrive behind us.  Then go
 * the links that history names, those that it has lost, whatever else the store
 * holds, and last the copies outside it, where the store sets damage aside.
 */
#include "takedown.h"

#include <stdlib.h>
#include <sysexits.h>

#include "news/base/stream.h"
#include "news/cli/program.h"
#include "news/commit/turn.h"
#include "news/feed/queue.h"
#include "news/format/queueline.h"
#include "news/format/settings.h"
#include "news/history/takedowns.h"
#include "news/removal/removal.h"
#include "news/site/log.h"
#include "strays.h"

/* So many are looked up in one turn, which keeps rnews waiting. */
#define IDS_PER_TURN 10000

struct takedown {
	const struct expire_lock *lock;
	const struct id_list *ids;
	bool dry_run;
	struct index *index;
	struct removal due;
	bool in_doubt; /* as in a struct erasure */
	struct log log;
	/* Lines to print once no turn can be held up by their reader. */
	struct buf report, unknown;
};

static int
add_line(void *ids, struct slice line, unsigned number, struct error *err)
{
	struct slice rest = settings_uncomment(line);
	const struct slice id = slice_word(&rest);

	(void)number;
	if (slice_word(&rest).len > 0)
		return settings_refuse(err,
		    "give one Message-ID on a line, as newsexport -f ids does; nothing was taken down");
	(void)id_list_add(ids, id);
	return 0;
}

int
id_list_read(struct id_list *ids, const char *given, struct error *err)
{
	struct stream s;
	int result;

	if (strcmp(given, "-") != 0) {
		(void)id_list_add(ids, slice_of(given));
		return 0;
	}
	stream_from_pipe(&s, &file_stdin);
	do
		result = stream_fill(&s, stream_view(&s).len + MIB, err);
	while (result == 0 && !s.ended);
	if (result == 0 &&
	    (result = settings_parse(file_stdin.path, stream_view(&s), add_line,
		 ids, err)) == -1)
		err->kind = ERROR_DATA;
	stream_free(&s);
	return result;
}

/* In the form of expire -t. */
static void
list_links(struct buf *report, const struct histline *h)
{
	struct slice rest = h->links;
	struct link_name n;
	struct histlink l;

	while (histline_next(&rest, &l))
		if (l.state == LINK_LIVE)
			buf_printf(report, "remove %s %.*s\n",
			    link_name(&n, l.link), SLICE_ARGS(h->id));
}

static int
look_up(struct takedown *t, const struct turn *turn, struct slice id,
    struct error *err)
{
	const size_t before = t->due.count;
	struct index_hit hit;
	const int found = index_find(t->index, turn, id, &hit, err);

	if (found == 0) {
		buf_printf(&t->unknown, "%.*s is not in history\n",
		    SLICE_ARGS(id));
		/* A replica may keep articles for longer than we keep IDs. */
		buf_printf(&t->due.withdrawn, "%.*s\n", SLICE_ARGS(id));
	}
	/* A repair forgets an article whose ID it cannot read. */
	t->in_doubt |= found == 0;
	if (found != 1)
		return found;
	if (t->dry_run) {
		list_links(&t->report, &hit.entry);
		return 0;
	}
	removal_add_article(&t->due, &hit);
	t->in_doubt |=
	    t->due.count == before && !slice_is(hit.entry.note, NOTE_REFUSED);
	if (t->due.count > before)
		log_add(&t->log, slice_of(turn->site->name), LOG_CONTROL, id,
		    slice_of("taken down by the admin"));
	buf_printf(&t->report, "%.*s: %zu removed\n", SLICE_ARGS(id),
	    t->due.count - before);
	return 0;
}

/* Go on from *next for one turn. */
static int
look_up_some(struct takedown *t, size_t *next, struct error *err)
{
	const size_t end = *next + IDS_PER_TURN;
	struct turn *turn = turn_begin_filing(t->lock->site, err);
	int result = turn != NULL ? index_update(t->index, turn, err) : -1;

	while (result == 0 && *next < end && *next < t->ids->count)
		result = look_up(t, turn, t->ids->v[(*next)++], err);
	turn_end(turn);
	return result;
}

static void
print_lines(struct slice lines, void (*print)(const char *format, ...))
{
	for (struct slice line; slice_item(&lines, '\n', &line);)
		print("%.*s", SLICE_ARGS(line));
}

/* Before they go, see that each is where history says, and is not damaged. */
static void
check_links(struct takedown *t)
{
	struct error ignored; /* the removal reports what matters */
	struct store *store =
	    store_open(t->lock->site, STORE_IN_ORDER, &ignored);
	struct buf text = { 0 };

	t->in_doubt |= store == NULL;
	for (size_t i = 0; i < t->due.group_count; i++) {
		const struct due_group *g = t->due.groups[i];

		for (size_t k = 0; k < g->count && !t->in_doubt; k++)
			t->in_doubt =
			    store_read(store,
				(struct link){ g->name, g->links[k].number }, 1,
				&text, &ignored) != 0;
	}
	buf_free(&text);
	store_close(store);
}

static int
remove_listed(struct takedown *t, struct error *err)
{
	for (size_t next = 0; next < t->ids->count;)
		if (look_up_some(t, &next, err) == -1)
			return -1;
	print_lines(buf_slice(&t->unknown), program_warn);
	if (t->dry_run)
		return 0;
	check_links(t);
	return removal_run(&t->due, t->lock, LINK_CANCELLED, err);
}

static int
remove_strays(struct takedown *t, struct error *err)
{
	const struct site *site = t->lock->site;
	struct store *store = store_open(site, STORE_ANY_ORDER, err);
	struct removal strays = { 0 };
	int result =
	    store != NULL ? strays_find(store, site, t->ids, &strays, err) : -1;

	store_close(store);
	if (strays.count > 0 &&
	    removal_run(&strays, t->lock, LINK_CANCELLED, err) == -1)
		result = -1;
	removal_free(&strays);
	return result;
}

/*
 * The queues come first: once a record is erased, only a search of every pack
 * can show that a queued link has gone.
 */
static int
erase(struct takedown *t, struct error *err)
{
	struct error ignored; /* the batcher drops the lines instead */

	if (t->due.count > 0)
		(void)queues_prune(t->lock->site, &ignored);
	return removal_tidy(t->lock,
	    (struct tidy_rule){ .cold_before = INT64_MIN,
		.erase = &(struct erasure){ t->ids, t->in_doubt } },
	    err);
}

/* Returns the exit code. */
static int
clear_store(struct takedown *t, const struct copy_search *search)
{
	static int (*const steps[])(struct takedown *,
	    struct error *) = { remove_listed, remove_strays, erase };
	struct error err;
	int status = EX_OK;

	for (size_t i = 0; i < (t->dry_run ? 1 : COUNT_OF(steps)); i++)
		if (steps[i](t, &err) == -1)
			status = copies_report(search, &err);
	return status;
}

static int
take_down_once(const struct expire_lock *lock, struct copy_search search)
{
	struct takedown t = { .lock = lock,
		.ids = search.ids,
		.dry_run = search.dry_run,
		.index = index_new(lock->site) };
	int status = clear_store(&t, &search), copies;
	struct error err;

	if (log_flush(&t.log, lock->site, &err) == -1)
		status = program_report(lock->site, &err);
	if (status == EX_OK && (search.verbose || search.dry_run))
		print_lines(buf_slice(&t.report), program_print);
	search.in_doubt = t.in_doubt;
	copies = copies_pursue(&search);
	if (status == EX_OK)
		status = copies;
	if (status == EX_OK && t.unknown.len > 0)
		status = UNKNOWN_ID;
	index_free(t.index);
	removal_free(&t.due);
	log_free(&t.log);
	buf_free(&t.report);
	buf_free(&t.unknown);
	return status;
}

int
take_down(const struct expire_lock *lock, struct copy_search search)
{
	struct error err;

	if (search.dry_run || takedowns_record(lock, search.ids, &err) == 0)
		return take_down_once(lock, search);
	/*
	 * Removing needs no room, and may make some.  It must then be done
	 * again, for what came before the IDs were recorded.
	 */
	(void)take_down_once(lock, search);
	if (takedowns_record(lock, search.ids, &err) == -1)
		return program_report(lock->site, &err);
	return take_down_once(lock, search);
}
