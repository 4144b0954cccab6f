/*
 * newsconvert - move a site's articles to the other store.  See newsconvert(8).
 *
 * They go in the order of history, a round at a time: a commit to the new
 * store, then a removal from the old.  So each is always in one store or in
 * both, and a run that is cut short can be finished, or turned back.
 */
#include <inttypes.h>
#include <stdlib.h>

#include <sysexits.h>
#include <unistd.h>

#include "news/audit/audit.h"
#include "news/base/progress.h"
#include "news/cli/program.h"
#include "news/commit/commit.h"
#include "news/commit/turn.h"
#include "news/format/queueline.h"
#include "news/history/history.h"
#include "news/removal/cancel.h"
#include "news/site/statefile.h"
#include "news/store/repairing.h"

/* So much is in both stores at once. */
#define ROUND_SIZE (8 * MIB)
/* What a link costs on disk at the least. */
#define LINK_WEIGHT 512

static const char help[] =
    "usage: newsconvert [-v] files|packs\n"
    "\n"
    "Move the site's articles to this store, in place, and set it in news.conf.\n"
    "After an interruption, run it again.\n"
    "\n"
    "  -v  sum up what was done\n";

static const struct state_format format = { "tidings-converting", 1,
	STATE_TRUTH, "`tidings-converting 1' and a store's name" };

struct links {
	struct link *v;
	size_t count, room;
};

struct conversion {
	struct turn *turn; /* its site has the new store */
	struct store *from, *to;
	bool resumed;
	uint64_t length, moved; /* of history; articles */

	/* The round in hand. */
	struct commit *commit;
	struct links leaving;
	size_t weight;
	struct arena arena;

	/* The article in hand. */
	struct buf text, other, fields;
	struct stored stored;
	struct placing *places;
	size_t place_count, place_room;
};

static void
add_article(struct conversion *c)
{
	if (c->place_count == 0)
		return;
	c->fields.len = 0;
	(void)store_describe(&c->fields, c->turn->site,
	    (struct link){ c->places[0].group->name, c->places[0].number },
	    buf_slice(&c->text));
	commit_article(c->commit, c->places, c->place_count,
	    (struct new_article){ .head = buf_slice(&c->text),
		.body = slice_of(""),
		.overview = buf_slice(&c->fields),
		.arrival = c->stored.arrival,
		.moved = true });
	c->weight += c->text.len;
	c->place_count = 0;
	c->moved++;
}

/* The group need not be in active, and its marks there must not move. */
static int
add_place(struct conversion *c, struct link link, struct error *err)
{
	struct placing p = { arena_alloc(&c->arena, sizeof *p.group),
		link.number };
	struct link_name n;

	*p.group = (struct group){ .name = link.group, .high = NUMBER_MAX };
	if (commit_prepare_group(c->commit, link.group, err) == 0 &&
	    commit_choose(c->commit, &p, err) == 0) {
		c->places = mem_grow(c->places, c->place_count, &c->place_room,
		    sizeof p);
		c->places[c->place_count++] = p;
		return 0;
	}
	if (err->kind != ERROR_DATA)
		return -1;
	return error_set(err, ERROR_DATA,
	    "the new store can have no article named %s; run newsconvert the other way to go back, and expire it or what is in its way",
	    link_name(&n, link));
}

static int
move_link(struct conversion *c, struct link link, struct error *err)
{
	struct stored stored, there;
	int result =
	    store_examine(c->from, link, SIZE_MAX, &c->other, &stored, err);

	if (result != 0)
		return result;
	link.group = arena_copy(&c->arena, link.group);
	c->leaving.v = mem_grow(c->leaving.v, c->leaving.count,
	    &c->leaving.room, sizeof link);
	c->leaving.v[c->leaving.count++] = link;
	c->weight += LINK_WEIGHT;
	if (c->resumed &&
	    (result = store_stat(c->to, link, &there, err)) != FILE_ABSENT)
		return result;
	/* A repair may have joined two filings of one ID in one line. */
	if (c->place_count == 0 ||
	    !slice_equal(buf_slice(&c->text), buf_slice(&c->other))) {
		add_article(c);
		c->text.len = 0;
		buf_add(&c->text, buf_slice(&c->other));
		c->stored = stored;
	}
	return add_place(c, link, err);
}

static int
end_round(struct conversion *c, int result, struct error *err)
{
	if (result == 0 && c->commit != NULL)
		result = commit_finish(c->commit, err);
	commit_free(c->commit);
	if (result == 0 && c->leaving.count > 0)
		result = store_repairing(c->from)->discard(c->from,
		    c->leaving.v, c->leaving.count, err);
	arena_free(&c->arena);
	c->commit = NULL;
	c->leaving.count = c->weight = 0;
	return result;
}

static int
move_line(void *context, struct slice line, uint64_t offset, struct error *err)
{
	struct conversion *c = context;
	struct histline h;
	struct histlink l;

	progress_show("moving articles", offset, c->length);
	if (!histline_parse(line, &h))
		return 0;
	if (c->commit == NULL &&
	    (c->commit = commit_begin(c->turn, true, err)) == NULL)
		return -1;
	while (histline_next(&h.links, &l))
		if (l.state == LINK_LIVE && move_link(c, l.link, err) == -1)
			return -1;
	add_article(c);
	return c->weight < ROUND_SIZE ? 0 : end_round(c, 0, err);
}

/* Overview may be out of order, and is mended; other damage is the admin's. */
static int
check(const struct expire_lock *lock, struct turn *turn, const char *advice,
    struct error *err)
{
	struct active *active = turn_active(turn, err);
	struct audit *a = active != NULL ?
	    audit_run(turn->site, active, NULL, NULL, err) :
	    NULL;
	int result = a != NULL ? 0 : -1;

	for (enum damage kind = 0; kind < DAMAGE_COUNT && result == 0; kind++)
		if (kind != DAMAGE_OVERVIEW && kind != DAMAGE_HIGH_MARK &&
		    kind != DAMAGE_LOW_MARK && audit_tally(a)->damage[kind] > 0)
			result = error_set(err, ERROR_SYSTEM,
			    "the store and history disagree; %s", advice);
	if (result == 0 && audit_found_damage(a))
		result = audit_repair(a, lock, turn, false, err);
	audit_free(a);
	return result;
}

static int
make_groups(struct conversion *c, struct error *err)
{
	const struct active *active = turn_active(c->turn, err);
	struct error ignored; /* as after newsgroup, an article would make it */
	const struct group *g;

	for (size_t at = 0;
	     active != NULL && (g = active_next(active, &at)) != NULL;)
		if (g->flag != GROUP_ALIAS)
			(void)store_make_group(c->to, g->name, &ignored);
	return active != NULL ? 0 : -1;
}

static int
move_all(struct conversion *c, const struct site *old, struct error *err)
{
	const struct site *site = c->turn->site;
	int result = -1;

	if ((c->from = store_open(old, STORE_IN_ORDER, err)) != NULL &&
	    (c->to = store_open(site, STORE_ANY_ORDER, err)) != NULL &&
	    history_length(site, &c->length, err) == 0)
		result = history_each(site, 0, c->length, move_line, c, err);
	return end_round(c, result, err);
}

/* Which store was last written to?  Returns 1 if a conversion was, 0 or -1. */
static int
find_store(struct site *site, struct error *err)
{
	struct settings_file f;
	int result = state_load(&f, &format, &site->ctl, STORE_CONVERTING, err);

	if (result == FILE_ABSENT)
		result = store_on_disk(site, &site->conf.store, err);
	else if (result == 0)
		result = conf_store_parse(slice_trim(buf_slice(&f.text)),
			     &site->conf.store) ?
		    1 :
		    settings_refuse(err, "%s is of an unknown format", f.path);
	settings_file_free(&f);
	return result;
}

static int
convert(struct conversion *c, struct site *site, const struct expire_lock *lock,
    enum store_choice wanted, struct error *err)
{
	const int resumed = find_store(site, err);
	struct site old = *site;

	/*
	 * The turn undoes a pending commit, in the store that it was made to.
	 */
	if (resumed == -1 || (c->turn = turn_begin(site, err)) == NULL)
		return -1;
	c->resumed = resumed;
	if (resumed || site->conf.store != wanted) {
		if (!resumed &&
		    check(lock, c->turn, "run newscheck -r first", err) == -1)
			return -1;
		old.conf.store =
		    wanted == STORE_PACKS ? STORE_FILES : STORE_PACKS;
		site->conf.store = wanted;
		if (state_replace(&format, &site->ctl, STORE_CONVERTING, err,
			" %s\n", conf_store_name(site->conf.store)) == -1 ||
		    move_all(c, &old, err) == -1 ||
		    check(lock, c->turn,
			"remove " STORE_CONVERTING
			" from NEWSCTL, set store in news.conf, and run newscheck",
			err) == -1 ||
		    store_dismantle(c->from, c->turn, err) == -1 ||
		    make_groups(c, err) == -1)
			return -1;
	}
	if (conf_set_store(&site->ctl, wanted, err) == -1 ||
	    dir_remove(&site->ctl, STORE_CONVERTING, err) == -1)
		return -1;
	return site_sync_names(site, err);
}

static int
run(struct site *site, enum store_choice wanted, bool verbose,
    struct error *err)
{
	struct expire_lock *lock = expire_lock_take(site, true, err);
	struct conversion c = { 0 };
	int result;

	site->converting = true;
	result = lock != NULL ? convert(&c, site, lock, wanted, err) : -1;
	store_close(c.from);
	store_close(c.to);
	turn_finish(c.turn, result, err);
	free(c.leaving.v);
	free(c.places);
	buf_free(&c.text);
	buf_free(&c.other);
	buf_free(&c.fields);
	if (result == 0 && verbose)
		program_print("%" PRIu64 " article%s moved; the store is %s",
		    c.moved, plural(c.moved), conf_store_name(wanted));
	return cancel_release(lock, result, err);
}

int
main(int argc, char *argv[])
{
	enum store_choice wanted = STORE_FILES;
	int option, status = EX_OK;
	bool verbose = false;
	struct error err;
	struct site site;

	program_start("newsconvert", help, argc, argv);
	while ((option = getopt(argc, argv, "v")) != -1)
		if (option == 'v')
			verbose = true;
		else
			program_usage();
	if (argc - optind != 1 ||
	    !conf_store_parse(slice_of(argv[optind]), &wanted))
		program_usage();

	if (site_open_as_owner(&site, &err) == -1 ||
	    run(&site, wanted, verbose, &err) == -1)
		status = program_report(&site, &err);
	site_close(&site);
	return program_finish(status);
}
