/* cancelwait.c - the cancels that came before their targets. */
#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#include "cancelspill.h"
#include "news/base/draft.h"
#include "news/base/table.h"
#include "news/format/names.h"

#define WAITING_FILE "cancels"
/* Some 7,000, which every rnews reads.  At that, the older half is spilled. */
#define WAITING_MAX MIB
/* Starts the first line, before the time at which that last happened. */
#define SPILLED "spilled "

struct entry {
	struct cancel cancel;
	struct entry *next; /* with the same target */
};

struct cancelwait {
	const struct site *site;
	struct stat seen;
	struct buf text;
	struct table by_target;
	struct arena arena;
	bool spilled;	     /* lately, so that history must be asked too */
	struct index *index; /* our own: a search spoils the last hit */
};

struct cancelwait *
cancelwait_new(const struct site *site)
{
	struct cancelwait *w = mem_alloc(1, sizeof *w);

	w->site = site;
	w->index = index_new(site);
	return w;
}

static void
forget(struct cancelwait *w)
{
	w->seen = (struct stat){ 0 };
	buf_free(&w->text);
	table_free(&w->by_target);
	arena_free(&w->arena);
}

void
cancelwait_free(struct cancelwait *w)
{
	if (w == NULL)
		return;
	forget(w);
	index_free(w->index);
	free(w);
}

static void
add_entry(struct cancelwait *w, struct cancel cancel)
{
	struct entry *e = arena_alloc(&w->arena, sizeof *e), *first;
	char folded[MSGID_MAX];

	*e = (struct entry){ cancel, NULL };
	first = table_add(&w->by_target,
	    arena_copy(&w->arena, msgid_fold(cancel.target, folded)), e);
	if (first != NULL) {
		e->next = first->next;
		first->next = e;
	}
}

static bool
spilled_lately(struct slice text)
{
	uint64_t when;

	return slice_take(&text, SPILLED) &&
	    slice_number(slice_word(&text), INT64_MAX, &when) &&
	    (int64_t)when > time(NULL) - 2 * SPILL_PERIOD;
}

int
cancelwait_update(struct cancelwait *w, struct error *err)
{
	struct cancel cancel;
	struct stat now;

	if (dir_stat(&w->site->ctl, WAITING_FILE, &now, err) == -1)
		return -1;
	if (file_unchanged(&w->seen, &now))
		return 0;
	forget(w);
	if (file_load(&w->site->ctl, WAITING_FILE, &w->text, err) == -1)
		return -1;
	for (struct slice rest = buf_slice(&w->text); rest.len > 0;)
		if (cancel_parse(slice_cut(&rest, '\n'), &cancel))
			add_entry(w, cancel);
	w->spilled = spilled_lately(buf_slice(&w->text));
	w->seen = now;
	return 0;
}

static const struct entry *
entries_for(const struct cancelwait *w, struct slice id)
{
	char folded[MSGID_MAX];

	if (w->by_target.count == 0)
		return NULL;
	return table_get(&w->by_target, msgid_fold(id, folded));
}

int
cancelwait_cancels(const struct cancelwait *w, const struct article *a,
    struct error *err)
{
	const struct slice id = a->value[HEADER_MESSAGE_ID];
	const struct slice locks = a->value[HEADER_CANCEL_LOCK];

	for (const struct entry *e = entries_for(w, id); e != NULL; e = e->next)
		if (cancel_allowed(w->site, &e->cancel, locks))
			return 1;
	return w->spilled ? spill_find(w->site, w->index, id, &locks, err) : 0;
}

int
cancelwait_names(const struct cancelwait *w, struct slice id, struct error *err)
{
	if (entries_for(w, id) != NULL)
		return 1;
	return w->spilled ? spill_find(w->site, w->index, id, NULL, err) : 0;
}

/* After a crash between the two steps, some wait twice. */
static int
spill_older_half(struct turn *turn, struct index *index, struct error *err)
{
	const struct dir *ctl = &turn->site->ctl;
	const int64_t now = time(NULL);
	struct buf text = { 0 }, kept = { 0 };
	int result = file_load(ctl, WAITING_FILE, &text, err);
	struct slice newer = buf_slice(&text);

	while (newer.len > WAITING_MAX / 2)
		(void)slice_cut(&newer, '\n');
	buf_printf(&kept, SPILLED "%" PRId64 "\n", now);
	buf_add(&kept, newer);
	if (result == 0)
		result = spill_add(turn, index,
		    slice_head(buf_slice(&text), text.len - newer.len), now,
		    err);
	if (result == 0)
		result = file_replace(ctl, WAITING_FILE, buf_slice(&kept), err);
	buf_free(&text);
	buf_free(&kept);
	return result;
}

int
cancelwait_add(struct turn *turn, struct index *index, struct slice lines,
    struct error *err)
{
	const struct site *site = turn->site;
	uint64_t size;

	if (lines.len == 0)
		return 0;
	if (file_append(&site->ctl, WAITING_FILE, lines, "\n", err) == -1 ||
	    dir_size(&site->ctl, WAITING_FILE, &size, err) == -1)
		return -1;
	if (size > WAITING_MAX)
		return spill_older_half(turn, index, err);
	return site_sync(site, &site->ctl, WAITING_FILE, CHANGE_FILE, err);
}
