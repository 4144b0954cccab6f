/* cancelwait.c - the cancels that came before their targets. */
#include <stdlib.h>

#include "cancelline.h"
#include "news/base/draft.h"
#include "news/base/table.h"
#include "news/format/names.h"

#define WAITING_FILE "cancels"
/*
 * Some 7,000 cancels, which every rnews reads.  At that, the older half goes.
 */
#define WAITING_MAX MIB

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
};

struct cancelwait *
cancelwait_new(const struct site *site)
{
	struct cancelwait *w = mem_alloc(1, sizeof *w);

	w->site = site;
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
	if (w != NULL)
		forget(w);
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
	w->seen = now;
	return 0;
}

static const struct entry *
entries_for(const struct cancelwait *w, struct slice id)
{
	char folded[MSGID_MAX];

	return table_get(&w->by_target, msgid_fold(id, folded));
}

bool
cancelwait_cancels(const struct cancelwait *w, const struct article *a)
{
	const struct entry *e = entries_for(w, a->value[HEADER_MESSAGE_ID]);

	while (e != NULL &&
	    !cancel_allowed(w->site, &e->cancel, a->value[HEADER_CANCEL_LOCK]))
		e = e->next;
	return e != NULL;
}

bool
cancelwait_names(const struct cancelwait *w, struct slice id)
{
	return entries_for(w, id) != NULL;
}

static int
drop_older_half(const struct site *site, struct error *err)
{
	struct buf text = { 0 };
	int result = file_load(&site->ctl, WAITING_FILE, &text, err);
	struct slice newer = buf_slice(&text);

	while (newer.len > WAITING_MAX / 2)
		(void)slice_cut(&newer, '\n');
	if (result == 0)
		result = file_replace(&site->ctl, WAITING_FILE, newer, err);
	buf_free(&text);
	return result;
}

int
cancelwait_add(const struct turn *turn, struct slice lines, struct error *err)
{
	const struct site *site = turn->site;
	uint64_t size;

	if (lines.len == 0)
		return 0;
	if (file_append(&site->ctl, WAITING_FILE, lines, "\n", err) == -1 ||
	    dir_size(&site->ctl, WAITING_FILE, &size, err) == -1)
		return -1;
	if (size > WAITING_MAX)
		return drop_older_half(site, err);
	return site_sync(site, &site->ctl, WAITING_FILE, CHANGE_FILE, err);
}
