/*
 * relay.h - taking articles in: refuse or accept, file, and queue for the
 * feeds.
 *
 * The first offer begins a turn, and relay_commit() ends it; so commit before
 * waiting for anything.  No verdict is final until the commit has returned 0.
 */
#ifndef NEWS_RELAY_H
#define NEWS_RELAY_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/error.h"
#include "news/format/article.h"
#include "news/rules/ruleset.h"
#include "news/site/lock.h"
#include "news/site/site.h"

struct relay_options {
	const char *source; /* if not NULL, nothing is queued for this site */
	bool import; /* no cutoff, moderation check, feeds or control actions */
	bool
	    pulled; /* the server keeps its copy, so too old is only unwanted */
	bool moderator; /* for newsmod: no rule or age refuses it */
	bool create_groups;
	bool keep_numbers; /* from Xref */
	/* Copy articles as they are, to their origin's links.  It is the only
	 * way into a replica. */
	bool replica;
	/*
	 * Nobody waits for this run, as under cron, so try work that has hung
	 * or may: see commands.h and dropdir.h.
	 */
	bool unattended;
	bool stays; /* for commit after commit, as a server does: see
		       committer.h */
	/* If not NULL, an import files again what has expired. */
	const struct expire_lock *restore;
};

struct origin {
	const char *sender; /* as the transport names it, or NULL */
	int64_t taken; /* when we took the input: dates are judged by this */
	struct slice links;   /* for a replica, as in "a.b:7 c.d:9" */
	struct slice groups;  /* patterns that the sender is held to, if any */
	bool awaits_approval; /* as in the article's finding */
};

enum verdict {
	VERDICT_FILED,
	VERDICT_JUNKED, /* filed under junk */
	VERDICT_HELD,	/* by a rule, for newsmod */
	VERDICT_DUPLICATE,
	VERDICT_UNWANTED, /* refused by the site's policy */
	VERDICT_UNFIT, /* refused and not remembered: the caller must keep it */
	VERDICT_COUNT
};

/* Is the article in our hands now? */
static inline bool
verdict_takes(enum verdict v)
{
	return v == VERDICT_FILED || v == VERDICT_JUNKED || v == VERDICT_HELD;
}

struct relay;

struct relay *relay_open(const struct site *site, struct relay_options options,
    struct error *err);
/* Undoes what was not committed. */
void relay_close(struct relay *r);

/* The rules, as they were when it was opened.  An import has none. */
struct ruleset *relay_rules(struct relay *r);

/*
 * Judge a well-formed article, whose text must last through two writes or one
 * commit.  Returns 0, or -1 for local trouble.  With a refusal, err says why.
 * finding is by relay_rules(), or NULL to let none of them apply.
 * After any -1, all since the last commit has been undone.
 */
int relay_offer(struct relay *r, const struct article *a,
    const struct finding *finding, const struct origin *origin,
    enum verdict *verdict, struct error *err);
/* Has the admin taken it down?  Returns 1, 0 or -1. */
int relay_is_taken_down(struct relay *r, struct slice id, struct error *err);
/* Log the refusal of an article that was never offered.  a may be malformed. */
void relay_refuse(struct relay *r, const struct article *a,
    const struct origin *origin, const char *reason);

/* Log damage to the input itself. */
void relay_note_damage(struct relay *r, const struct origin *origin,
    const char *what);

/*
 * Begin to write the articles so far.  It first waits for the write before,
 * whose text may then be freed.
 */
int relay_start_write(struct relay *r, struct error *err);
int relay_commit(struct relay *r, struct error *err);
/*
 * After relay_commit() has failed: did it fail only after the commit point, in
 * writing the log or the index?  Then the verdicts are final all the same.
 */
bool relay_committed(const struct relay *r);
/* Undo all since the last commit, and end the turn. */
void relay_abandon(struct relay *r);

/*
 * Do what is left for later, by this run or a crashed one: act on
 * cancels, and run command feeds.  report is called for each failure; none
 * loses anything.
 */
void relay_follow_up(struct relay *r,
    int (*report)(const struct site *site, const struct error *err));

/* Between commits, when no more are expected: as committer_rest(). */
int relay_rest(struct relay *r, struct error *err);

/* How many links could not have the number that their Xref gave. */
uint64_t relay_renumbered(const struct relay *r);
/* This grows whenever what was offered has been committed or undone. */
uint64_t relay_turns(const struct relay *r);

#endif
