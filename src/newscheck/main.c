/* main.c - newscheck: check a site, and repair it. */
#include <errno.h>
#include <inttypes.h>
#include <sysexits.h>
#include <unistd.h>

#include "news/cli/program.h"
#include "news/commit/journal.h"
#include "news/commit/turn.h"
#include "news/removal/cancel.h"
#include "news/removal/oldlists.h"
#include "news/site/lock.h"
#include "news/site/log.h"
#include "news/store/store.h"
#include "newscheck.h"

#define EXIT_DAMAGE 1

static const char help[] =
    "usage: newscheck [-rv]\n"
    "\n"
    "Check the site's settings, and its spool, history, index, overview, active\n"
    "file and queues against each other.  Exits 1 if there is damage; warnings\n"
    "alone give 0.\n"
    "\n"
    "  -r  repair what can be repaired; no readable article is deleted\n"
    "  -v  list every finding, however many are alike, and sum up\n";

static int
check_parts(struct check *c, struct active *active, bool whole,
    struct error *err)
{
	uint64_t before;

	if (check_settings(c, active, err) == -1 ||
	    check_feeds(c, active, err) == -1 || check_debris(c, err) == -1)
		return -1;
	if (!whole || active == NULL)
		return 0;
	before = c->damaged;
	if (check_store(c, active, err) == -1 || check_index(c, err) == -1 ||
	    (!c->sound_queues && check_queues(c, err) == -1))
		return -1;
	/* For newsstat -m.  Bad settings are left out: -r does not mend them.
	 */
	if (c->damaged > before)
		store_log_damage(&c->site, "newscheck found %" PRIu64 " in all",
		    c->damaged - before);
	return 0;
}

/* Every line is read, even if the index vouches for them. */
static struct active *
read_active(struct check *c, struct error *err)
{
	struct active *active = active_load(&c->site.ctl, err);
	const int stale = active != NULL ? active_verify(active, err) : -1;

	if (stale == -1) {
		active_free(active);
		return NULL;
	}
	if (stale == 1) {
		found_warning(c,
		    "%s/%s: it is missing, stale or damaged, so programs read the whole of active; the next that writes makes it again, as does newscheck -r",
		    c->site.ctl.path, ACTIVE_INDEX_FILE);
		if (c->repair)
			(void)active_reindex(active);
	}
	return active;
}

/* whole says that no commit is half done, so the articles can be judged. */
static int
check_all(struct check *c, bool whole, struct error *err)
{
	struct active *active = read_active(c, err);
	int result = 0;

	if (active == NULL && err->cause == ENOENT)
		found_damage(c,
		    "%s/active: it is missing; restore it, or make an empty one and add the groups with newsgroup",
		    c->site.ctl.path);
	else if (active == NULL)
		result = settings_sound(c, -1, err);
	if (result != -1)
		result = check_parts(c, active, whole, err);
	active_free(active);
	return result;
}

/* Where no lock exists or can be written, no writer is at work: make none. */
static int
lock_gently(struct file *lock, const struct dir *ctl, const char *name,
    struct error *err)
{
	struct stat st;
	int result = dir_stat(ctl, name, &st, err);

	if (result == 0)
		result = lock_take(lock, ctl, name, true, err);
	return result == -1 && err->cause != EROFS ? -1 : 0;
}

static int
look(struct check *c, struct error *err)
{
	const struct dir *ctl = &c->site.ctl;
	struct file expire_lock = { 0 }, site_lock = { 0 };
	struct error ignored; /* the warning is enough */
	enum journal_state state = JOURNAL_NONE;
	struct turn *turn = NULL;
	bool pending;
	int result;

	if (lock_gently(&expire_lock, ctl, LOCK_EXPIRE, err) == -1)
		return -1;
	check_unlocked(c);
	if ((result = lock_gently(&site_lock, ctl, LOCK_SITE, err)) == 0)
		result = journal_state(&c->site, &state, err);
	/* A server's small commits are no damage, and a checkpoint changes no
	 * verdict. */
	if (result == 0 && state == JOURNAL_REDO) {
		lock_release(&site_lock);
		if ((turn = turn_begin_filing(&c->site, &ignored)) == NULL)
			result = lock_gently(&site_lock, ctl, LOCK_SITE, err);
	}
	pending =
	    state == JOURNAL_UNDO || (state == JOURNAL_REDO && turn == NULL);
	if (pending)
		found_warning(c,
		    "%s/journal: a commit did not finish, so the articles were not checked; the next program that writes will finish or undo it, as will newscheck -r",
		    ctl->path);
	if (result == 0)
		result = check_all(c, !pending, err);
	turn_end(turn);
	lock_release(&site_lock);
	lock_release(&expire_lock);
	return result;
}

static int
repair(struct check *c, struct error *err)
{
	int result = -1;

	if ((c->lock = expire_lock_take(&c->site, true, err)) == NULL)
		return -1;
	/* It may fail for the damage that we mend; filing tries again. */
	(void)oldlists_move(&c->site, err);
	check_unlocked(c);
	if ((c->turn = turn_begin(&c->site, err)) != NULL)
		result = check_all(c, true, err);
	turn_finish(c->turn, result, err);
	if (result == 0 && c->damaged == 0)
		return cancel_settle(c->lock, err);
	expire_lock_release(c->lock);
	return result;
}

/* End newsstat's reports of the damage that errlog, or a copy of it, has. */
static void
log_repaired(const struct site *site)
{
	struct names names = { 0 };
	struct error err;
	bool logged = false;
	int result = dir_list(&site->ctl, ".", &names, &err);

	for (size_t i = 0; i < names.count; i++)
		logged |= slice_starts(slice_of(names.v[i]), LOG_ERRORS);
	if (result != -1 && logged)
		result =
		    log_line(site, LOG_BATCHES, slice_of(LOG_REPAIRED), &err);
	/* The repair stands, even if the disk has no room to tell of it. */
	if (result == -1)
		program_warn("%s", err.text);
	names_free(&names);
}

static int
run(struct check *c)
{
	struct error err;
	int result = site_open_as_owner(&c->site, &err);

	if (result == 0) {
		check_commands(c);
		result = c->repair ? repair(c, &err) : look(c, &err);
	}
	if (settings_sound(c, result, &err) == -1)
		return program_report(c->repair ? &c->site : NULL, &err);
	if (c->repair && c->damaged == 0)
		log_repaired(&c->site);
	if (c->verbose || c->damaged > 0 || c->repaired > 0)
		program_print("in all: %" PRIu64 " damaged, %" PRIu64
			      " repaired, %" PRIu64 " to note",
		    c->damaged + c->repaired, c->repaired, c->warnings);
	return c->damaged > 0 ? EXIT_DAMAGE : EX_OK;
}

int
main(int argc, char *argv[])
{
	struct check c = { 0 };
	int option, status;

	program_start("newscheck", help, argc, argv);
	while ((option = getopt(argc, argv, "rv")) != -1)
		if (option == 'r')
			c.repair = true;
		else if (option == 'v')
			c.verbose = true;
		else
			program_usage();
	if (optind < argc)
		program_usage();
	status = run(&c);
	audit_free(c.sound_store);
	site_close(&c.site);
	return program_finish(status);
}
