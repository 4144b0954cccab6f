/* expire - remove and archive old articles.  See expire(8), and expiry.h. */
#include <string.h>
#include <sysexits.h>
#include <time.h>
#include <unistd.h>

#include "expiry.h"
#include "lift.h"
#include "news/cli/program.h"
#include "news/history/index.h"
#include "news/removal/cancel.h"
#include "news/removal/removal.h"
#include "news/removal/wordfiles.h"
#include "takedown.h"

static const char help[] =
    "usage: expire [-t] [-c] [-v] [-C] [-a dir] [-n time] [explist]\n"
    "       expire [-v] [-a dir] -x message-id\n"
    "       expire [-t] [-v] [-a dir] -x - < message-ids\n"
    "       expire [-v] -u message-id | -\n"
    "       expire -z\n"
    "\n"
    "Remove and archive old articles, by default by NEWSCTL/explist.\n"
    "  -t       only list what would go\n"
    "  -c       only check the rules\n"
    "  -v       sum up articles and bytes by rule\n"
    "  -C       compact history, however little of it is dead\n"
    "  -a dir   the archive for rules that say @\n"
    "  -n time  pretend that it is this time, in seconds since 1970\n"
    "  -x id    take down this one article instead; with -, those named on stdin\n"
    "  -u id    undo a takedown, so that the article can be filed or restored\n"
    "  -z       only compress the packs, however new they are\n";

struct options {
	struct expiry_options expiry;
	bool check_only, compress_only;
	const char *archive;
	const char *take_down;
	bool undo;	    /* that takedown */
	struct id_list ids; /* that it names */
	const char *rules;  /* NULL for the site's own */
};

static struct options
read_options(int argc, char **argv)
{
	struct options o = { .expiry.now = time(NULL) };
	unsigned take_downs = 0;
	uint64_t now;
	int c;

	while ((c = getopt(argc, argv, "a:cCn:tu:vx:z")) != -1) {
		o.undo |= c == 'u';
		if (c == 'a')
			o.archive = optarg;
		else if (c == 'c')
			o.check_only = true;
		else if (c == 'C')
			o.expiry.must_compact = true;
		else if (c == 'n' &&
		    slice_number(slice_of(optarg), INT64_MAX / 4, &now))
			o.expiry.now = (int64_t)now;
		else if (c == 't')
			o.expiry.dry_run = true;
		else if (c == 'v')
			o.expiry.verbose = true;
		else if (c == 'z' && argc == 2 && strcmp(argv[1], "-z") == 0)
			o.compress_only = true;
		else if ((c == 'x' || c == 'u') && take_downs++ == 0)
			o.take_down = optarg;
		else
			program_usage();
	}
	if (argc - optind > (o.take_down == NULL) ||
	    (o.take_down != NULL &&
		(o.check_only ||
		    (o.expiry.dry_run &&
			(o.undo || strcmp(o.take_down, "-") != 0)))))
		program_usage();
	o.rules = optind < argc ? argv[optind] : NULL;
	return o;
}

static int
read_rules(struct rules *rules, const struct site *site,
    const struct options *o, struct error *err)
{
	const int result = rules_read(rules, site, o->rules, o->archive, err);

	if (result == -1)
		return -1;
	if (result == FILE_ABSENT && (o->expiry.verbose || o->check_only))
		program_print("there is no %s, so everything is kept",
		    rules->path);
	if (o->check_only || o->expiry.dry_run)
		rules_check_order(rules);
	return rules_check_archives(rules, o->check_only, err);
}

static int
change_site(const struct site *site, struct rules *rules,
    const struct options *o, int *status, struct error *err)
{
	struct expire_lock *lock = expire_lock_take(site, true, err);
	int result = 0;

	if (lock == NULL)
		return -1;
	if (o->compress_only)
		result = removal_tidy(lock,
		    (struct tidy_rule){ .cold_before = INT64_MAX }, err);
	else if (o->take_down == NULL)
		result = expiry_run(lock, rules, o->expiry, status, err);
	else if (o->undo)
		result = *status =
		    lift_takedowns(lock, &o->ids, o->expiry.verbose, err);
	else
		*status = take_down(lock,
		    (struct copy_search){ .site = site,
			.ids = &o->ids,
			.archive = o->archive,
			.dry_run = o->expiry.dry_run,
			.verbose = o->expiry.verbose });
	if (result != -1 && o->take_down == NULL && !o->expiry.dry_run)
		result = index_merge(lock, err);
	/* Cancels that came while we held the lock have been left to us. */
	if (result != -1 && !o->expiry.dry_run)
		return cancel_settle(lock, err);
	expire_lock_release(lock);
	return result;
}

int
main(int argc, char **argv)
{
	struct rules rules = { 0 };
	int status = EX_OK, result;
	struct options o;
	struct error err;
	struct site site;
	bool removes;

	program_start("expire", help, argc, argv);
	o = read_options(argc, argv);
	result = o.check_only ? site_open(&site, &err) :
				site_open_as_owner(&site, &err);
	removes = result == 0 && !o.check_only && !o.expiry.dry_run &&
	    !o.undo && !o.compress_only;
	if (result == 0 && o.take_down == NULL && !o.compress_only)
		result = read_rules(&rules, &site, &o, &err);
	/* Before any lock is taken, since the input may be slow to come. */
	if (result == 0 && o.take_down != NULL)
		result = id_list_read(&o.ids, o.take_down, &err);
	if (result == 0 && !o.check_only)
		result = change_site(&site, &rules, &o, &status, &err);
	if (result == -1)
		status =
		    program_report(o.check_only || o.expiry.dry_run ? NULL :
								      &site,
			&err);
	/* Even after a failure, since some articles may have gone. */
	result = removes ? wordfiles_erase(&site, &err) : 0;
	if (result == WORDS_REMOVED)
		program_warn(
		    "the word index is removed, for newsindex to make again: %s",
		    err.text);
	else if (result == -1)
		status = program_report(&site, &err);
	rules_free(&rules);
	id_list_free(&o.ids);
	site_close(&site);
	return program_finish(status);
}
