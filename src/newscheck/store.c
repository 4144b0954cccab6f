/*
 * store.c - reporting and repairing damage to the articles and their records.
 */
#include <inttypes.h>

#include "news/audit/audit.h"
#include "news/cli/program.h"
#include "news/history/history.h"
#include "news/history/index.h"
#include "newscheck.h"

/* Without -v, no more than this many findings of one kind are listed. */
#define MOST_LISTED 20

/* Each completes "newscheck -r ...". */
static const char *const remedies[DAMAGE_COUNT] = {
	[DAMAGE_STORE] =
	    "mends the file, and forgets any article that was lost so that it can come again",
	[DAMAGE_GARBLED_LINE] = ("moves it to " AUDIT_REJECTS),
	[DAMAGE_REPEATED_ID] = "merges the two",
	[DAMAGE_MISSING_FILE] = "marks the link as expired",
	[DAMAGE_WRONG_FILE] = "marks the link as expired",
	[DAMAGE_REPEATED_LINK] = "lists it once",
	[DAMAGE_BROKEN_FILE] =
	    "restores it from another link, or else forgets it so that it can come again",
	[DAMAGE_WRONG_SIZE] = "records its size",
	[DAMAGE_STRAY_FILE] = "adopts the file",
	[DAMAGE_CANCELLED_FILE] = "moves the file to in.coming/bad",
	[DAMAGE_OVERVIEW] = "rebuilds this overview",
	[DAMAGE_HIGH_MARK] = "raises the mark",
	[DAMAGE_LOW_MARK] = "lowers the mark",
};

struct listing {
	struct check *check;
	uint64_t seen[DAMAGE_COUNT];
	uint64_t unlisted;
};

static void
list_damage(void *context, enum damage kind, const char *text)
{
	struct listing *l = context;

	if (l->seen[kind]++ < MOST_LISTED || l->check->verbose)
		found_damage(l->check, "%s; newscheck -r %s", text,
		    remedies[kind]);
	else
		l->unlisted++;
}

static struct audit *
audit_aloud(struct check *c, struct active *active, struct error *err)
{
	struct listing l = { .check = c };
	struct audit *a = audit_run(&c->site, active, list_damage, &l, err);

	c->damaged += l.unlisted;
	if (l.unlisted > 0)
		program_print("and %" PRIu64
			      " more like these; newscheck -v lists all",
		    l.unlisted);
	return a;
}

void
check_unlocked(struct check *c)
{
	struct index_verdict v;
	struct error ignored; /* check_index() will meet it again */

	c->sound_store = audit_unlocked(&c->site);
	c->sound_index = c->sound_store != NULL &&
	    index_verify(&c->site, &v, &ignored) == 0 && v.trusted &&
	    v.missed == 0;
	c->sound_queues = c->sound_store != NULL && queues_are_sound(c);
}

int
check_store(struct check *c, struct active *active, struct error *err)
{
	const uint64_t before = c->damaged;
	struct audit *a = c->sound_store;
	int result = a != NULL ? audit_still_holds(a, err) : 0;

	if (result == -1)
		return -1;
	c->sound_store = NULL;
	if (result == 0) {
		audit_free(a);
		c->sound_index = c->sound_queues = false;
		a = audit_aloud(c, active, err);
	}
	if (a == NULL)
		return -1;
	if (c->verbose)
		program_print("checked %" PRIu64 " history lines and %" PRIu64
			      " files",
		    audit_tally(a)->lines, audit_tally(a)->files);
	if (!c->repair || !audit_found_damage(a)) {
		audit_free(a);
		return 0;
	}
	result = audit_repair(a, c->lock, c->turn, false, err);
	audit_free(a);
	if (result == -1)
		return -1;
	/* The exit status rests on a second look, not on the repair's word. */
	c->repaired += c->damaged - before;
	c->damaged = before;
	a = audit_aloud(c, active, err);
	result = a != NULL ? 0 : -1;
	audit_free(a);
	return result;
}

static int
count_line(void *context, struct slice line, uint64_t offset, struct error *err)
{
	(void)line;
	(void)offset;
	(void)err;
	++*(uint64_t *)context;
	return 0;
}

/* Returns 1 if the index should be rebuilt, 0 if not, or -1. */
static int
judge_index(struct check *c, struct error *err)
{
	const char *ctl = c->site.ctl.path;
	struct index_verdict v;
	uint64_t length, line = 1;

	if (history_length(&c->site, &length, err) == -1 ||
	    index_verify(&c->site, &v, err) == -1)
		return -1;
	if (!v.trusted && length > 0) {
		found_warning(c,
		    "%s/history.db: the index is missing, stale or damaged; the next program that needs it rebuilds it, as does newscheck -r",
		    ctl);
		return 1;
	}
	if (v.missed == 0)
		return 0;
	if (history_each(&c->site, 0, v.first_missed, count_line, &line, err) ==
	    -1)
		return -1;
	found_damage(c,
	    "%s/history:%" PRIu64
	    ": the index does not find this line (%" PRIu64
	    " in all); newscheck -r rebuilds the index",
	    ctl, line, v.missed);
	return 1;
}

int
check_index(struct check *c, struct error *err)
{
	const uint64_t before = c->damaged;
	struct index *index = index_new(&c->site);
	int result = c->sound_index ? 0 : judge_index(c, err);

	if (result == 1 && c->repair &&
	    (result = index_rebuild(index, c->turn, err)) == 0) {
		c->repaired += c->damaged - before;
		c->damaged = before;
	}
	index_free(index);
	return result == -1 ? -1 : 0;
}
