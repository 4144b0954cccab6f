/* wordfiles.c - having the word index erased, or else removing it. */
#include "news/removal/wordfiles.h"

#include <sysexits.h>

#include "news/base/child.h"
#include "news/base/mem.h"
#include "news/base/stop.h"
#include "news/site/lock.h"

int
wordfiles_remove(const struct site *site, struct error *err)
{
	static const char *const names[] = { WORDS_FILE, WORDS_FILE "-wal",
		WORDS_FILE "-shm", WORDS_FILE "-journal" };

	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (dir_remove(&site->arts, names[i], err) == -1)
			return -1;
	return site_sync(site, &site->arts, WORDS_FILE, CHANGE_NAME, err);
}

int
wordfiles_erase(const struct site *site, struct error *err)
{
	/* That code is about damaged articles, which it has told errlog of. */
	const struct command erase = {
		.argv = (const char *const[]){ "newsindex", "-e", NULL },
		.path = site->conf.path,
		.also_good = EX_DATAERR
	};
	struct file lock = { 0 };
	struct error why;
	struct stat st;
	int result = dir_stat(&site->arts, WORDS_DIR, &st, err);

	if (result != 0)
		return result == -1 ? -1 : 0;
	if (child_run_ours(erase, &why) == 0)
		return 0;
	if (stop_check(err) == -1 ||
	    lock_take(&lock, &site->arts, WORDS_LOCK, true, err) == -1 ||
	    (result = dir_stat(&site->arts, WORDS_FILE, &st, err)) == -1 ||
	    wordfiles_remove(site, err) == -1)
		result = error_wrap(err, "words may remain in the index");
	lock_release(&lock);
	if (result != 0)
		return result == -1 ? -1 : 0;
	*err = why;
	return WORDS_REMOVED;
}
