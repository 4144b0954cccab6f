/* oldlists.c - moving NEWSCTL/cancelled and NEWSCTL/forgotten into history. */
#include "news/removal/oldlists.h"

#include <time.h>

#include "news/commit/commit.h"
#include "news/commit/turn.h"
#include "news/history/index.h"
#include "news/history/takedowns.h"

#define IDS_PER_TURN 20000

struct moving {
	const struct site *site;
	struct index *index;
	struct histline line; /* for each, but for the ID */
	struct id_list ids;   /* of the next turn */
};

static int
remember(struct moving *m, struct error *err)
{
	struct turn *turn = turn_begin_filing(m->site, err);
	struct commit *commit = NULL;
	struct index_hit hit;
	int result = 0;

	if (turn == NULL || index_update(m->index, turn, err) == -1 ||
	    (commit = commit_begin(turn, false, err)) == NULL)
		result = -1;
	for (size_t i = 0; i < m->ids.count && result != -1; i++) {
		m->line.id = m->ids.v[i];
		if ((result = index_find(m->index, turn, m->line.id, &hit,
			 err)) == 0)
			commit_remember(commit, &m->line);
	}
	if (result != -1)
		result = commit_finish(commit, err);
	commit_free(commit);
	turn_end(turn);
	id_list_free(&m->ids);
	return result;
}

static int
add_id(void *context, struct slice id, struct error *err)
{
	struct moving *m = context;

	if (msgid_valid(id))
		(void)id_list_add(&m->ids, id);
	return m->ids.count < IDS_PER_TURN ? 0 : remember(m, err);
}

/* If the removal is lost in a crash, the next run finds nothing to add. */
static int
move_list(const struct site *site, const char *file, const char *note,
    struct error *err)
{
	struct moving m = { .site = site,
		.line = { .arrival = time(NULL), .note = slice_of(note) } };
	struct stat st;
	int result = dir_stat(&site->ctl, file, &st, err);

	if (result != 0)
		return result;
	/* All that it lists came before it was written. */
	if (st.st_mtime > 0 && st.st_mtime < m.line.arrival)
		m.line.arrival = st.st_mtime;
	m.index = index_new(site);
	if (takedowns_each(site, file, add_id, &m, err) == -1 ||
	    remember(&m, err) == -1 ||
	    dir_remove(&site->ctl, file, err) == -1 ||
	    dir_sync(&site->ctl, err) == -1) {
		/* The reader of lists takes every error for the list's. */
		err->kind = ERROR_SYSTEM;
		result = -1;
	}
	id_list_free(&m.ids);
	index_free(m.index);
	return result;
}

int
oldlists_move(const struct site *site, struct error *err)
{
	/* An ID may be in both, and then it was cancelled. */
	if (move_list(site, "cancelled", NOTE_CANCELLED, err) == -1 ||
	    move_list(site, "forgotten", "", err) == -1)
		return -1;
	return 0;
}
