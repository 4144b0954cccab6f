/*
 * ruleset.h - NEWSCTL/rules: what is refused or held.  See rules(5).
 *
 * An article is judged in two steps.  ruleset_examine() reads its text, and
 * takes no lock.  ruleset_decide() adds the counts, which are exact only within
 * a turn.  Another thread than the one that examines may decide.
 */
#ifndef NEWS_RULESET_H
#define NEWS_RULESET_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/mem.h"
#include "news/format/article.h"
#include "news/rules/expression.h"
#include "news/site/site.h"

#define RULES_FILE "rules"

enum rule_action {
	RULE_ACCEPT,
	RULE_REFUSE,
	RULE_HOLD
};

enum rule_test {
	TEST_ALWAYS,
	TEST_BINARY,
	TEST_BODY,
	TEST_COPIES,
	TEST_CROSSPOSTS,
	TEST_HEADER,
	TEST_NEW_POSTER,
	TEST_SIZE,
	TEST_UNAPPROVED
};

struct rule_line {
	unsigned number;
	enum rule_action action;
	struct slice patterns;
	enum rule_test test;
	uint64_t limit;
	struct slice field;
	enum header header; /* that field, or HEADER_COUNT */
	struct expression *expression;
	const char *reason; /* for the log and the poster */
};

/* Zeroed, it takes everything. */
struct ruleset {
	struct rule_line *v;
	size_t count, room;
	bool counts_copies, counts_posts;
	struct arena strings;
	struct buf unfolded, decoded;
};

/* Free the set even after a failure.  An absent file is an empty set. */
int ruleset_parse(struct ruleset *set, const char *name, struct slice text,
    struct error *err);
int ruleset_load(struct ruleset *set, const struct site *site,
    struct error *err);
void ruleset_free(struct ruleset *set);

/* What the text alone shows.  Zeroed, no rule applies to the article. */
struct finding {
	const struct ruleset *set;
	const struct rule_line *line; /* the first that fits, counts aside */
	uint64_t body;		      /* its hash, if copies of it count */
	bool refused;		      /* whatever the counts are */
	bool awaits_approval;	      /* it is held in place of being mailed */
	/* The caller sets these for a post made here. */
	bool has_poster;
	uint64_t passed; /* of that poster's posts */
};

/* For a post made here that lacks approval, name its moderated groups. */
struct finding ruleset_examine(struct ruleset *set, const struct article *a,
    struct slice moderated);
/* The line that refuses or holds it, or NULL.  copies includes this one. */
const struct rule_line *ruleset_decide(const struct finding *f,
    const struct article *a, uint64_t copies);

/*
 * The line that refuses an article, judged by its line in this group's overview
 * alone.  NULL if the whole article might be taken or held.
 */
const struct rule_line *ruleset_refuses_overview(struct ruleset *set,
    struct slice group, struct slice overview);

#endif
