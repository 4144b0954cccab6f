/* turn.c - a turn at the site. */
#include "news/commit/turn.h"

#include <stdlib.h>

#include "journalfile.h"
#include "kept.h"
#include "news/history/history.h"
#include "news/site/disks.h"

struct turn *
turn_lock(const struct site *site, struct committer *k, struct error *err)
{
	struct turn *turn = mem_alloc(1, sizeof *turn);

	*turn = (struct turn){ .site = site, .committer = k };
	if (k != NULL) {
		turn->lock = k->lock;
		k->lock = (struct file){ 0 };
	}
	if ((file_is_open(&turn->lock) ? lock_again(&turn->lock, true, err) :
					 lock_take(&turn->lock, &site->ctl,
					     LOCK_SITE, true, err)) == 0 &&
	    site_check_unmoved(site, err) == 0 &&
	    disks_update(turn, k != NULL ? &k->disks_listed : NULL, err) == 0)
		return turn;
	turn_end(turn);
	return NULL;
}

struct turn *
turn_begin_filing(const struct site *site, struct error *err)
{
	struct turn *turn = turn_lock(site, NULL, err);

	if (turn == NULL || journal_recover(turn, err) == 0)
		return turn;
	turn_end(turn);
	return NULL;
}

/* No sync: after a power cut, a change has either happened or not. */
static int
set_state(const struct turn *turn, enum journal_state state, struct error *err)
{
	struct journal_header h;
	struct file f;
	int result = journalfile_open(&f, turn->site, O_RDWR, &h, err);

	if (result == 0 &&
	    (h.state == JOURNAL_IDLE || h.state == JOURNAL_CHANGING))
		result = journalfile_set_state(&f, state, err);
	return file_close(&f, result, err);
}

/*
 * Whoever finds the journal left CHANGING syncs everything, or else:
 * 1. We rename a queue, and are killed before the sync.
 * 2. The next commit notes that the new queue's length is 0.
 * 3. The power fails, and the old queue comes back under that name.
 * 4. Undoing the commit cuts it to 0.
 * It also serves a removal, which a later run would find done and so not sync.
 */
struct turn *
turn_begin(const struct site *site, struct error *err)
{
	struct turn *turn = turn_begin_filing(site, err);

	if (turn == NULL || set_state(turn, JOURNAL_CHANGING, err) == -1) {
		turn_end(turn);
		return NULL;
	}
	turn->changing = true;
	return turn;
}

void
turn_finish(struct turn *turn, int result, const struct error *err)
{
	struct error ignored; /* the next turn only syncs without need */

	/* Bad input or settings never come between a change and its sync. */
	if (turn != NULL && (result != -1 || err->kind != ERROR_SYSTEM))
		(void)set_state(turn, JOURNAL_IDLE, &ignored);
	turn_end(turn);
}

static int
note_bounds(void *context, const struct note *note, struct error *err)
{
	struct turn *turn = context;

	(void)err;
	if (note->kind == JOURNAL_HISTORY && !turn->behind) {
		turn->behind = true;
		turn->history_length = note->offset;
	}
	if (note->kind == JOURNAL_PUT && turn->first_put == NULL)
		turn->first_put = mem_string(note->name);
	return 0;
}

/* Learn what the records will write to.  Fails if they are not for redoing. */
static int
fall_behind(struct turn *turn, struct error *err)
{
	struct journal_watch w = { 0 };
	int result = journal_look(&w, turn->site, err);

	w.offset = FIRST_REDO_RECORD;
	if (result != -1 && w.header.state == JOURNAL_REDO)
		result = journal_new_notes(&w, note_bounds, turn, err);
	file_drop(&w.file);
	return result != -1 && turn->behind ? 0 : -1;
}

struct turn *
turn_begin_freeing(const struct expire_lock *lock, struct error *err)
{
	struct turn *turn = turn_lock(lock->site, NULL, err);

	if (turn == NULL || journal_recover(turn, err) == 0 ||
	    (error_lacks_room(err) && fall_behind(turn, err) == 0))
		return turn;
	turn_end(turn);
	return NULL;
}

void
turn_end(struct turn *turn)
{
	if (turn == NULL)
		return;
	lock_let_go(&turn->lock);
	if (turn->committer != NULL && file_is_open(&turn->lock) &&
	    turn->committer->header.state == JOURNAL_REDO)
		turn->committer->lock = turn->lock;
	else
		file_drop(&turn->lock);
	active_free(turn->active);
	free(turn->first_put);
	free(turn);
}

struct active *
turn_active(struct turn *turn, struct error *err)
{
	if (turn->active == NULL)
		turn->active = active_load(&turn->site->ctl, err);
	return turn->active;
}

int
turn_finish_pending(const struct site *site, struct error *err)
{
	enum journal_state state;
	struct turn *turn;

	if (journal_state(site, &state, err) == -1)
		return -1;
	if (state != JOURNAL_UNDO && state != JOURNAL_REDO)
		return 0;
	if ((turn = turn_begin_filing(site, err)) == NULL)
		return -1;
	turn_end(turn);
	return 0;
}

int
turn_settled_history(const struct expire_lock *lock, uint64_t *length,
    struct error *err)
{
	struct turn *turn = turn_begin_freeing(lock, err);
	const int result =
	    turn != NULL ? history_length(lock->site, length, err) : -1;

	if (result == 0 && turn->behind && *length > turn->history_length)
		*length = turn->history_length;
	turn_end(turn);
	return result;
}
