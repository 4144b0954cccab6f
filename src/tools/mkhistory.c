/* mkhistory.c - rebuild history, its index and overview from the spool. */
#include <inttypes.h>
#include <sysexits.h>
#include <unistd.h>

#include "news/audit/audit.h"
#include "news/cli/program.h"
#include "news/commit/turn.h"
#include "news/history/index.h"
#include "news/removal/cancel.h"
#include "news/removal/oldlists.h"
#include "news/site/clock.h"
#include "news/site/lock.h"

static const char help[] =
    "usage: mkhistory [-iv]\n"
    "\n"
    "Rebuild history, its index and every overview from the spool, keeping\n"
    "what the old history knew.\n"
    "\n"
    "  -i  rebuild the index alone, from history as it is\n"
    "  -v  sum up what was done\n";

static void
print_count(uint64_t count, const char *what)
{
	if (count > 0)
		program_print("%s: %" PRIu64, what, count);
}

static void
sum_up(const struct audit_tally *t)
{
	program_print("files read: %" PRIu64, t->files);
	program_print("history lines: %" PRIu64 " (before: %" PRIu64 ")",
	    t->lines_written, t->lines);
	program_print("overviews written: %" PRIu64, t->overviews);
	print_count(t->damage[DAMAGE_STRAY_FILE], "files adopted");
	print_count(t->damage[DAMAGE_MISSING_FILE] +
		t->damage[DAMAGE_WRONG_FILE],
	    "links marked expired");
	print_count(t->restored, "files restored from another link");
	print_count(t->set_aside, "files kept in in.coming/bad");
	print_count(t->forgotten, "articles forgotten");
	print_count(t->damage[DAMAGE_GARBLED_LINE] +
		t->damage[DAMAGE_REPEATED_ID] + t->forgotten,
	    "lines moved to " AUDIT_REJECTS);
	print_count(t->damage[DAMAGE_HIGH_MARK], "high marks raised");
}

static int
rebuild_all(const struct expire_lock *lock, struct turn *turn, bool verbose,
    struct error *err)
{
	struct active *active = turn_active(turn, err);
	struct audit *audit = active != NULL ?
	    audit_run(turn->site, active, NULL, NULL, err) :
	    NULL;
	int result =
	    audit != NULL ? audit_repair(audit, lock, turn, true, err) : -1;

	if (result == 0 && verbose)
		sum_up(audit_tally(audit));
	audit_free(audit);
	return result;
}

/*
 * Filing need not wait while a sound site is read.  Returns 1 if the site may
 * be damaged, and so needs rebuild_all().
 */
static int
renew_if_sound(const struct expire_lock *lock, bool verbose, struct error *err)
{
	struct audit *audit;
	int result;

	/* Undoing a restore brings back lines of history that we would miss. */
	if (turn_finish_pending(lock->site, err) == -1)
		return -1;
	audit = audit_unlocked(lock->site);
	result = audit != NULL ? audit_renew(audit, lock, err) : 1;
	if (result == 0 && verbose)
		sum_up(audit_tally(audit));
	audit_free(audit);
	return result;
}

static int
rebuild_index(const struct turn *turn, bool verbose, struct error *err)
{
	struct index *index = index_new(turn->site);
	int result = index_rebuild(index, turn, err);

	index_free(index);
	if (result == 0 && verbose)
		program_print("index rebuilt");
	return result;
}

static int
rebuild(const struct site *site, bool index_only, bool verbose,
    struct error *err)
{
	struct expire_lock *lock = expire_lock_take(site, true, err);
	struct turn *turn = NULL;
	struct error ignored; /* it may fail for the damage that we mend */
	int result = -1;

	if (lock != NULL && !index_only)
		(void)oldlists_move(site, &ignored);
	if (lock != NULL)
		result = index_only ? 1 : renew_if_sound(lock, verbose, err);
	if (result == 1 && (turn = turn_begin(site, err)) == NULL)
		result = -1;
	else if (result == 1)
		result = index_only ? rebuild_index(turn, verbose, err) :
				      rebuild_all(lock, turn, verbose, err);
	turn_finish(turn, result, err);
	return cancel_release(lock, result, err);
}

int
main(int argc, char *argv[])
{
	bool index_only = false, verbose = false;
	int option, status = EX_OK;
	struct error err;
	struct site site;

	program_start("mkhistory", help, argc, argv);
	while ((option = getopt(argc, argv, "iv")) != -1)
		if (option == 'i')
			index_only = true;
		else if (option == 'v')
			verbose = true;
		else
			program_usage();
	if (optind < argc)
		program_usage();

	if (site_open_as_owner(&site, &err) == -1 ||
	    (!index_only && clock_check(&site, &err) == -1) ||
	    rebuild(&site, index_only, verbose, &err) == -1)
		status = program_report(&site, &err);
	site_close(&site);
	return program_finish(status);
}
