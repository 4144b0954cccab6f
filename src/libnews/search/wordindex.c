/*
 * wordindex.c - bringing the index up to date.
 *
 * All is done in SQLite's transactions, so a kill loses only the latest.  A run
 * that ends well gives WORDS_LOCK the time of the index.  If the two differ,
 * something else has written to the index or has met damage, and it is checked.
 */
#include "news/search/wordindex.h"

#include "card.h"
#include "news/base/os.h"
#include "writing.h"

static int
drop_the_gone(struct db *db, struct lag *lag, struct indexing *job,
    struct error *err)
{
	if (lag_compare(lag, db, err) == -1)
		return -1;
	for (size_t i = 0; i < lag->cards.count; i++)
		if (!lag->cards.v[i].flag) {
			if (card_remove(db, lag->cards.v[i].serial, err) == -1)
				return -1;
			job->dropped++;
		}
	return 0;
}

static int
catch_up(struct db *db, struct lag *lag, struct indexing *job,
    struct error *err)
{
	struct filling f = { .stretch = job->stretch };
	int follows = 0, erased = 0;
	struct position position;

	if (position_load(db, &position, err) == -1 ||
	    (!job->erase && (follows = lag_follows(lag, position, err)) == -1))
		return -1;
	if (follows && lag->from == lag->length)
		return 0;
	if (db_script(db, "BEGIN", err) == -1 ||
	    (!follows && drop_the_gone(db, lag, job, err) == -1) ||
	    (job->erase &&
		(erased = erase_stretches(db, lag->site, err)) == -1) ||
	    (erased && lag_compare(lag, db, err) == -1) ||
	    fill_index(db, lag, &f, err) == -1)
		return -1;
	job->added = f.added;
	job->unread = f.unread;
	return 0;
}

/* An article that was removed while we worked is not lost. */
static int
excuse_unread(const struct lag *before, struct view *view, struct indexing *job,
    struct error *err)
{
	struct lag now;
	const int result = lag_begin(&now, before->site, view, err);

	if (now.stamp != before->stamp || store_is_removing(before->site))
		job->unread = 0;
	lag_free(&now);
	return result;
}

static int
update(const struct site *site, bool check, struct indexing *job,
    struct error *err)
{
	struct view *view = view_open(site, STORE_ANY_ORDER, err);
	struct lag lag = { 0 };
	struct db *db = NULL;
	int result = 0;

	if (view == NULL || db_open(&db, site, DB_WRITING, err) == -1 ||
	    (check && db_verify(db, err) == -1) ||
	    lag_begin(&lag, site, view, err) == -1 ||
	    catch_up(db, &lag, job, err) == -1 || db_empty_log(db, err) == -1 ||
	    excuse_unread(&lag, view, job, err) == -1)
		result = -1;
	lag_free(&lag);
	db_close(db);
	view_close(view);
	return result;
}

static int
note_success(const struct site *site, const struct file *lock,
    struct error *err)
{
	struct timespec times[2];
	struct stat st;

	if (dir_stat(&site->arts, WORDS_FILE, &st, err) == -1)
		return -1;
	times[0] = times[1] =
	    (struct timespec){ .tv_sec = (time_t)(os_mtime(&st) / 1000000000),
		    .tv_nsec = (long)(os_mtime(&st) % 1000000000) };
	return futimens(lock->fd, times) == -1 ?
	    error_sys(err, "set the time of %s", lock->path) :
	    0;
}

static int
update_or_remake(const struct site *site, const struct file *lock,
    struct indexing *job, struct error *err)
{
	struct stat index, noted;
	int result = dir_stat(&site->arts, WORDS_FILE, &index, err);

	/* A log may be left of an index that was deleted. */
	if (result == -1 || file_stat(lock, &noted, err) == -1 ||
	    (result == FILE_ABSENT && wordfiles_remove(site, err) == -1))
		return -1;
	result = update(site,
	    job->erase || os_mtime(&index) != os_mtime(&noted), job, err);
	if (result == -1 && err->cause == DB_DAMAGED) {
		job->remade = true;
		job->dropped = 0;
		result = wordfiles_remove(site, err) == -1 ?
		    -1 :
		    update(site, false, job, err);
	}
	return result == -1 ? -1 : note_success(site, lock, err);
}

int
wordindex_update(const struct site *site, struct indexing *job,
    struct error *err)
{
	struct file lock = { 0 };
	struct dir dir = { 0 };
	int result = dir_provide(&dir, &site->arts, WORDS_DIR, 0777, err);

	if (result == 0)
		result = lock_take(&lock, &site->arts, WORDS_LOCK, true, err);
	if (result == 0)
		result = update_or_remake(site, &lock, job, err);
	lock_release(&lock);
	dir_close(&dir);
	return result;
}
