/*
 * committer.c - committing by one synced record.
 *
 * 1. Holding LOCK, judge, choose numbers and offsets, and write the record.
 * 2. Sync it.  If others are at work, let LOCK go meanwhile: they add records
 *    of their own, and one flush of the disk serves several.
 * 3. Holding LOCK, apply the records up to ours, unless another has done so.
 *
 * Nothing is applied before it is durable, so whatever a reader has seen can be
 * redone.  Nothing is acknowledged before it is applied, so a record that
 * cannot be applied can still be undone.
 */
#include <stdlib.h>

#include "checkpoint.h"
#include "journalfile.h"
#include "kept.h"
#include "news/base/os.h"
#include "news/commit/turn.h"
#include "redo.h"

/* These bound what has to be redone after a crash. */
#define MOST_BYTES (32 * MIB)
#define MOST_MILLIS 5000
/* A checkpoint holds the others up, so give them time to write a record. */
#define OTHERS_MICROS 10000
/* Blocks that have been written before are the quickest to sync. */
#define GROWTH (256 * KIB)

struct committer *
committer_new(const struct site *site)
{
	struct committer *k = mem_alloc(1, sizeof *k);

	k->site = site;
	k->trusting = site->trusts_cache;
	k->targets = (struct targets){ .site = site, .flags = O_RDWR };
	return k;
}

static void
forget_site(struct committer *k)
{
	active_free(k->active);
	store_close(k->store);
	disk_survey_free(&k->disks);
	buf_free(&k->disks_listed);
	targets_clear(&k->targets);
	k->active = NULL;
	k->store = NULL;
	k->warm = false;
	k->left_at = 0;
}

static void
forget_all(struct committer *k)
{
	forget_site(k);
	file_drop(&k->lock);
	file_drop(&k->file);
	buf_free(&k->pending);
	buf_free(&k->record);
	k->header = (struct journal_header){ 0 };
}

void
committer_free(struct committer *k)
{
	if (k != NULL)
		forget_all(k);
	free(k);
}

/* Returns 1 if the journal still has the records that we last saw, 0 if not, or
 * -1. */
static int
look(struct committer *k, struct error *err)
{
	const struct journal_header before = k->header;

	targets_outdate(&k->targets);
	if (before.state != JOURNAL_REDO) {
		file_drop(&k->file);
		return journalfile_open(&k->file, k->site, O_RDWR, &k->header,
		    err);
	}
	if (journalfile_header(&k->file, &k->header, err) == -1)
		return -1;
	return k->header.state == JOURNAL_REDO &&
	    k->header.serial == before.serial;
}

/* Leave the journal idle, in whatever state it is. */
static int
settle(struct committer *k, const struct turn *turn, struct error *err)
{
	const int result = k->header.state == JOURNAL_REDO && k->trusting ?
	    checkpoint(turn, &k->file, k->header, CHECKPOINT_FINISH, err) :
	    journal_recover(turn, err);

	k->header.state = JOURNAL_IDLE;
	return result;
}

static bool
must_settle(const struct committer *k)
{
	const struct journal_header *h = &k->header;

	if (h->state != JOURNAL_REDO)
		return h->state != JOURNAL_IDLE && h->state != JOURNAL_NONE;
	return !k->trusting || h->doubted || h->start > MOST_BYTES ||
	    (k->warm && os_millis() - k->since > MOST_MILLIS);
}

/* The journal must not show articles to those whom NEWSARTS shuts out. */
static int
guard_journal(struct committer *k, struct error *err)
{
	struct stat journal, arts;

	if (!file_is_open(&k->file))
		return 0;
	if (file_stat(&k->file, &journal, err) == -1 ||
	    dir_stat(&k->site->arts, ".", &arts, err) == -1)
		return -1;
	k->readers = journal.st_mode & (S_IRGRP | S_IROTH);
	if ((k->readers & shut_out_by(arts.st_mode)) == 0)
		return 0;
	k->readers &= ~shut_out_by(arts.st_mode);
	if (fchmod(k->file.fd, (journal.st_mode & S_IRWXU) | k->readers) == -1)
		return error_sys(err, "set the mode of %s", k->file.path);
	return 0;
}

static int
start_afresh(struct committer *k, struct error *err)
{
	forget_site(k);
	k->since = os_millis();
	if ((k->store = store_open(k->site, STORE_ANY_ORDER, err)) == NULL ||
	    store_nearly_full(k->store, &k->nearly_full, err) == -1)
		return -1;
	return guard_journal(k, err);
}

static int
read_pending(struct committer *k, struct error *err)
{
	int result = k->header.state == JOURNAL_REDO;

	k->pending.len = 0;
	k->end = k->header.start;
	while (result == 1)
		result = journalfile_read(&k->file, &k->header, &k->end,
		    &k->pending, err);
	return result;
}

static int
catch_up(struct committer *k, struct turn *turn, struct error *err)
{
	const int same = look(k, err);

	if (same == -1)
		return -1;
	k->warm = same && k->store != NULL;
	if (must_settle(k)) {
		k->warm = false;
		if (settle(k, turn, err) == -1 || look(k, err) == -1)
			return -1;
	}
	k->trusting = true;
	if (!k->warm && start_afresh(k, err) == -1)
		return -1;
	k->follows = k->active != NULL && k->header.start == k->left_at &&
	    active_is_current(k->active);
	if (k->follows)
		turn->active = k->active;
	else
		active_free(k->active);
	k->active = NULL;
	return read_pending(k, err);
}

struct turn *
committer_turn(struct committer *k, struct error *err)
{
	struct turn *turn = turn_lock(k->site, k, err);

	if (turn != NULL && catch_up(k, turn, err) == 0)
		return turn;
	turn_end(turn);
	forget_all(k);
	k->trusting = false;
	return NULL;
}

bool
committer_is_warm(const struct committer *k)
{
	return k->warm;
}

void
committer_cool(struct committer *k)
{
	forget_site(k);
}

int
committer_rest(struct committer *k, struct error *err)
{
	struct turn *turn = NULL;
	int result = 0;

	if (k->header.state == JOURNAL_REDO && k->crowded)
		os_pause(OTHERS_MICROS);
	/* Whoever has written a later record will see to the checkpoint. */
	if (k->header.state == JOURNAL_REDO && (result = look(k, err)) == 1 &&
	    k->header.start <= k->written_to) {
		turn = turn_lock(k->site, k, err);
		if ((result = turn != NULL ? look(k, err) : -1) == 1)
			result = settle(k, turn, err);
	}
	turn_end(turn);
	forget_all(k);
	return result == -1 ? -1 : 0;
}

/* On a disk that may fill, a commit that can be undone is the safer. */
bool
committer_can_redo(const struct committer *k)
{
	return k->header.state != JOURNAL_NONE && !k->nearly_full;
}

int
committer_make_way(struct committer *k, struct turn *turn, struct error *err)
{
	if (k->header.state != JOURNAL_REDO)
		return 0;
	if (settle(k, turn, err) == -1)
		return -1;
	/* That has written the marks of pending records, which ours has too. */
	return k->pending.len > 0 ? active_accept_file(turn->active, err) : 0;
}

void
committer_begin_record(struct committer *k)
{
	k->record.len = 0;
	k->notes_at = journalfile_begin_record(&k->record);
}

/* Grow the journal before it is needed.  A failure only slows the next sync. */
static void
write_ahead(const struct committer *k, uint64_t from, uint64_t to)
{
	const size_t count = (size_t)(-to % GROWTH);
	struct error ignored;
	uint64_t size;
	char *zeros;

	if ((from != FIRST_REDO_RECORD && from / GROWTH == to / GROWTH) ||
	    file_size(&k->file, &size, &ignored) == -1 || size >= to + count)
		return;
	zeros = mem_alloc(count + 1, 1);
	(void)file_write_at(&k->file, (struct slice){ zeros, count }, to,
	    &ignored);
	free(zeros);
}

static int
write_record(struct committer *k, struct error *err)
{
	struct buf header = { 0 };
	uint64_t at;
	int result = 0;

	if (k->header.state != JOURNAL_REDO) {
		journalfile_new_header(&header, JOURNAL_REDO, &k->header);
		k->end = k->header.start;
		result = file_write_at(&k->file, buf_slice(&header), 0, err);
		buf_free(&header);
	}
	journalfile_end_record(&k->record, k->notes_at, &k->header);
	at = k->end;
	k->written_to = k->end += k->record.len;
	if (result == 0 &&
	    (result = file_write_at(&k->file, buf_slice(&k->record), at,
		 err)) == 0)
		write_ahead(k, at, k->end);
	return result;
}

/* Apply the records that start before `ours', and then our notes. */
static int
apply(struct committer *k, struct turn *turn, uint64_t ours, struct slice notes,
    struct error *err)
{
	struct active *active = turn_active(turn, err);
	struct journal_header after = k->header;
	int result = active != NULL ? 1 : -1;

	k->pending.len = 0;
	while (result == 1 && after.start < ours)
		result = journalfile_read(&k->file, &after, &after.start,
		    &k->pending, err);
	if (result == 0)
		return error_set(err, ERROR_SYSTEM, "%s has lost a record",
		    k->file.path);
	after.start = k->end;
	if (result == -1 ||
	    redo_apply(buf_slice(&k->pending), &k->targets, active, err) ==
		-1 ||
	    redo_apply(notes, &k->targets, active, err) == -1 ||
	    active_save(active, NULL, err) == -1 ||
	    journalfile_set_applied(&k->file, &after, err) == -1)
		return -1;
	k->header = after;
	return 0;
}

/*
 * While we synced, another process has retired the journal.  It has either
 * applied our record or undone it, and history shows which.
 */
static int
learn_fate(struct committer *k, struct slice notes, struct error *err)
{
	struct slice last = notes;
	struct note note;
	int result;

	while (note_next(&notes, &note) && note.kind != JOURNAL_HISTORY)
		last = notes;
	if ((result = redo_is_applied(last, &k->targets, NULL, err)) == 0)
		return error_set(err, ERROR_SYSTEM,
		    "a commit was undone with another that could not be finished");
	return result == 1 ? 0 : -1;
}

/* Undo what was not applied.  If that fails too, the next turn redoes it. */
static int
give_up(struct committer *k, const struct turn *turn)
{
	struct error ignored;

	if (look(k, &ignored) == 1)
		(void)checkpoint(turn, &k->file, k->header, CHECKPOINT_UNDO,
		    &ignored);
	k->header.state = JOURNAL_NONE;
	k->trusting = false;
	return -1;
}

/* From a step, in place of 0: another process has applied our record. */
#define SEEN_TO 1

/* Most records are applied by others, so first ask without waiting for LOCK. */
static bool
is_applied(const struct committer *k)
{
	struct journal_header first = k->header, second = k->header;
	struct error ignored; /* we will ask again, holding LOCK */

	/* Twice, since a write may tear a read. */
	return journalfile_header(&k->file, &first, &ignored) == 0 &&
	    first.serial == k->header.serial && first.start >= k->end &&
	    journalfile_header(&k->file, &second, &ignored) == 0 &&
	    second.serial == first.serial && second.start >= first.start;
}

static int
sync_unlocked(struct committer *k, struct turn *turn, struct slice notes,
    int *synced, struct error *err)
{
	const uint64_t start = k->header.start;
	int same;

	lock_let_go(&turn->lock);
	*synced = file_sync(&k->file, err);
	if (*synced == 0 && is_applied(k)) {
		k->lock = turn->lock;
		turn->lock = (struct file){ 0 };
		return SEEN_TO;
	}
	if (lock_again(&turn->lock, true, err) == -1 ||
	    (same = look(k, err)) == -1)
		return -1;
	if (!same) {
		/* The journal has been begun anew, so what we have cached is
		 * stale. */
		k->header.state = JOURNAL_NONE;
		return learn_fate(k, notes, err) == -1 ? -1 : SEEN_TO;
	}
	/*
	 * If our sync failed, another's may have passed without our record, and
	 * would hide those after it from a replay.  Giving up checkpoints them.
	 */
	if (k->header.start >= k->end && *synced == 0)
		return SEEN_TO;
	if (k->header.start != start || !active_is_current(turn->active)) {
		active_free(turn->active);
		turn->active = NULL;
	}
	return 0;
}

int
committer_commit(struct committer *k, struct turn *turn, struct error *err)
{
	const size_t length = k->record.len - k->notes_at;
	struct slice notes = { 0 };
	uint64_t ours = k->end;
	int synced, result;

	k->crowded = k->header.state == JOURNAL_REDO &&
	    (!k->follows || k->pending.len > 0);
	if (length > 0) {
		if (write_record(k, err) == -1)
			return give_up(k, turn);
		notes = (struct slice){ k->record.p + k->notes_at, length };
		ours = k->end - k->record.len;
	}
	if (!k->crowded || length == 0)
		synced = file_sync(&k->file, err);
	else if ((result = sync_unlocked(k, turn, notes, &synced, err)) != 0)
		return result == SEEN_TO ? 0 : -1;
	if (synced == -1 || apply(k, turn, ours, notes, err) == -1)
		return give_up(k, turn);
	if (length > 0) {
		k->left_at = k->end;
		k->active = turn->active;
		turn->active = NULL;
	}
	return 0;
}
