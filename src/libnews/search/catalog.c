/*
 * catalog.c - keeping a reader's picture of the site up to date.
 *
 * Articles that the kept index lacks go into a private one of the same form.
 * Those that it should no longer have are noted, and counted there as -1.
 */
#include <stdlib.h>

#include "news/base/os.h"
#include "news/format/pattern.h"
#include "news/search/wordindex.h"
#include "reading.h"
#include "writing.h"

/*
 * A request with a time limit does not try to make up for more history than the
 * first, or to compare more than the second.
 */
#define MOST_LAG (2 * MIB)
#define MOST_COMPARED (100 * MIB)

/* Counts are kept by group, and cannot tell where else an article is. */
static bool
has_poison(struct slice patterns)
{
	return slice_starts(patterns, "~") && slice_has(patterns, '@');
}

struct catalog *
catalog_open(const struct site *site, struct scope scope, struct error *err)
{
	struct view *view;
	struct catalog *c;

	if (scope.groups != NULL && has_poison(slice_of(scope.groups))) {
		error_set(err, ERROR_SETTINGS,
		    "%s: @ cannot be used here; ! hides a group, but not what is cross-posted from it",
		    scope.groups);
		return NULL;
	}
	if ((view = view_open(site, STORE_ANY_ORDER, err)) == NULL)
		return NULL;
	c = mem_alloc(1, sizeof *c);
	*c = (struct catalog){ .site = site, .scope = scope, .view = view };
	return c;
}

static void
close_part(struct catalog *c, enum part part)
{
	db_close(c->parts[part]);
	c->parts[part] = NULL;
}

static void
forget_recent(struct catalog *c)
{
	close_part(c, PART_RECENT);
	c->gone.count = 0;
	c->position = (struct position){ 0 };
}

void
catalog_close(struct catalog *c)
{
	if (c == NULL)
		return;
	close_part(c, PART_KEPT);
	close_part(c, PART_RECENT);
	view_close(c->view);
	takedowns_free(&c->takedowns);
	arena_free(&c->arena);
	buf_free(&c->text);
	buf_free(&c->value);
	buf_free(&c->kept);
	free(c->gone.v);
	free(c);
}

/* Begin a transaction on the kept index, if there is one. */
static int
begin_kept(struct catalog *c, struct error *err)
{
	struct db **kept = &c->parts[PART_KEPT];
	int64_t version;
	int result;

	if (*kept != NULL && db_has_moved(*kept)) {
		close_part(c, PART_KEPT);
		forget_recent(c);
	}
	if (*kept == NULL) {
		if ((result = db_open(kept, c->site, DB_READING, err)) != 0)
			return result == -1 ? -1 : 0;
		c->version = -1;
	}
	if (db_run(*kept, "BEGIN", NO_ARGUMENTS, err) == -1 ||
	    db_number(*kept, "PRAGMA data_version", &version, err) == -1)
		return -1;
	if (version == c->version)
		return 0;
	forget_recent(c);
	c->version = version;
	return position_load(*kept, &c->position, err);
}

static int
begin_recent(struct catalog *c, struct error *err)
{
	struct db **recent = &c->parts[PART_RECENT];

	if (*recent == NULL && db_open(recent, c->site, DB_PRIVATE, err) == -1)
		return -1;
	return db_script(*recent, "BEGIN", err);
}

static void
start_clock(struct catalog *c)
{
	c->deadline = c->scope.millis > 0 ? os_millis() + c->scope.millis : 0;
}

static int
note_gone(struct catalog *c, const struct lag *lag, struct error *err)
{
	struct db *recent = c->parts[PART_RECENT];
	int result = 0;

	/* The comparison has a limit of its own, and serves later requests too.
	 */
	start_clock(c);
	for (size_t i = 0; i < lag->cards.count && result != -1; i++) {
		const int64_t serial = lag->cards.v[i].serial;
		struct card card;

		if (lag->cards.v[i].flag)
			continue;
		result = card_get(c->parts[PART_KEPT], serial, &card, &c->arena,
		    err);
		if (result == 0 &&
		    (catalog_check_time(c, err) == -1 ||
			card_count(recent, &card, -1, err) == -1 ||
			db_run(recent, "INSERT INTO gone VALUES (?, 0)",
			    ARGUMENTS(NUMBER(serial)), err) == -1))
			result = -1;
		arena_free(&c->arena);
	}
	return result == -1 ? -1 :
			      serials_load(&c->gone, recent,
				  "SELECT serial, serial FROM gone", err);
}

/* Returns 0, CATALOG_BEHIND or -1. */
static int
catch_up(struct catalog *c, struct lag *lag, struct error *err)
{
	const bool limited = c->scope.millis > 0;
	struct filling f = { .first_stretch = PRIVATE_STRETCH,
		.stretch = STRETCH_MOST };
	int follows, result;

	if (limited && lag->length > c->position.covered + MOST_LAG)
		return CATALOG_BEHIND;
	if ((follows = lag_follows(lag, c->position, err)) == -1)
		return -1;
	if (follows && lag->from == lag->length)
		return 0;
	if (!follows && limited && lag->length > MOST_COMPARED)
		return CATALOG_BEHIND;
	if (!follows)
		forget_recent(c);
	if (begin_recent(c, err) == -1 ||
	    (!follows &&
		(lag_compare(lag, c->parts[PART_KEPT], err) == -1 ||
		    note_gone(c, lag, err) == -1)))
		return -1;
	f.deadline = limited ? os_millis() + c->scope.millis / 3 + 1 : 0;
	result = fill_index(c->parts[PART_RECENT], lag, &f, err);
	c->position = f.position;
	return result == 1 ? CATALOG_BEHIND : result;
}

int
catalog_begin(struct catalog *c, struct error *err)
{
	struct lag lag = { 0 };
	int result = -1;

	arena_free(&c->arena);
	c->kept.len = 0;
	start_clock(c);
	view_new_requests(c->view);
	if (begin_kept(c, err) == 0 &&
	    lag_begin(&lag, c->site, c->view, err) == 0 &&
	    (c->active = view_active(c->view, err)) != NULL)
		result = catch_up(c, &lag, err);
	lag_free(&lag);
	if (result == -1) {
		close_part(c, PART_KEPT);
		forget_recent(c);
	}
	return catalog_result(c, result, err);
}

void
catalog_end(struct catalog *c)
{
	struct error ignored; /* the next request opens it afresh */

	if (c->parts[PART_KEPT] != NULL &&
	    db_end_reading(c->parts[PART_KEPT], &ignored) == -1) {
		close_part(c, PART_KEPT);
		forget_recent(c);
	}
}

void
catalog_shrink(struct catalog *c)
{
	view_close_files(c->view);
	buf_free(&c->text);
}

int
catalog_check_time(const struct catalog *c, struct error *err)
{
	if (c->deadline == 0 || os_millis() < c->deadline)
		return 0;
	error_set(err, ERROR_SYSTEM,
	    "the answer would take more than %u milliseconds", c->scope.millis);
	err->cause = CATALOG_TOO_SLOW;
	return -1;
}

/* See wordindex.c.  If we may not do this, the next expire has it checked. */
int
catalog_result(const struct catalog *c, int result, struct error *err)
{
	if (result == -1 && err->cause == DB_DAMAGED)
		(void)utimensat(c->site->arts.fd, WORDS_LOCK,
		    (const struct timespec[2]){ { 0 } }, 0);
	return result;
}

void *
catalog_keep(struct catalog *c, void *array, size_t count, size_t size)
{
	void *kept = count > 0 ?
	    memcpy(arena_alloc(&c->arena, count * size), array, count * size) :
	    NULL;

	free(array);
	return kept;
}

/* A control message names groups of its own, and junk may be anything. */
bool
catalog_has_group(const struct catalog *c, struct slice group)
{
	if (c->scope.public &&
	    (slice_is(group, "junk") || slice_is(group, "control") ||
		slice_starts(group, "control.")))
		return false;
	return (c->scope.groups == NULL ||
		   pattern_match(slice_of(c->scope.groups), group)) &&
	    (!c->scope.public || active_find(c->active, group) != NULL);
}
