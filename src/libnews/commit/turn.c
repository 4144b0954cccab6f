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
turn_begin(const struct site *site, struct error *err)
{
	struct turn *turn = turn_lock(site, NULL, err);

	if (turn == NULL || journal_recover(turn, err) == 0)
		return turn;
	turn_end(turn);
	return NULL;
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
	if (turn->committer != NULL &&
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
	if ((turn = turn_begin(site, err)) == NULL)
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
