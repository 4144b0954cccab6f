/* takedown.c - taking articles down on the admin's word. */
#include "takedown.h"

#include <stdlib.h>

#include "news/base/stream.h"
#include "news/cli/program.h"
#include "news/commit/turn.h"
#include "news/format/queueline.h"
#include "news/format/settings.h"
#include "news/history/takedowns.h"
#include "news/removal/removal.h"
#include "news/site/log.h"

/* So many are looked up in one turn, which keeps rnews waiting. */
#define IDS_PER_TURN 10000

struct takedown {
	const struct expire_lock *lock;
	const struct id_list *ids;
	bool dry_run;
	struct index *index;
	struct removal due;
	size_t live; /* of the IDs; the others may linger where they expired */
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

	if (found == 0)
		buf_printf(&t->unknown, "%.*s is not in history\n",
		    SLICE_ARGS(id));
	if (found != 1)
		return found;
	if (t->dry_run) {
		list_links(&t->report, &hit.entry);
		return 0;
	}
	removal_add_article(&t->due, &hit);
	t->live += t->due.count > before;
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
	struct turn *turn = turn_begin(t->lock->site, err);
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

int
take_down(const struct expire_lock *lock, const struct id_list *ids,
    bool dry_run, bool verbose, struct error *err)
{
	struct takedown t = { .lock = lock,
		.ids = ids,
		.dry_run = dry_run,
		.index = index_new(lock->site) };
	int result = 0;

	for (size_t next = 0; next < ids->count && result == 0;)
		result = look_up_some(&t, &next, err);
	print_lines(buf_slice(&t.unknown), program_warn);
	if (result == 0 && !dry_run &&
	    (removal_run(&t.due, lock, LINK_CANCELLED, err) == -1 ||
		removal_tidy(lock,
		    (struct tidy_rule){ INT64_MIN, t.live < ids->count },
		    err) == -1 ||
		takedowns_record(lock, ids, err) == -1 ||
		log_flush(&t.log, lock->site, err) == -1))
		result = -1;
	if (result == 0 && (verbose || dry_run))
		print_lines(buf_slice(&t.report), program_print);
	if (result == 0 && t.unknown.len > 0)
		result = UNKNOWN_ID;
	index_free(t.index);
	removal_free(&t.due);
	log_free(&t.log);
	buf_free(&t.report);
	buf_free(&t.unknown);
	return result;
}
