/*
 * arrivals.h - a list of articles that have been read, and their verdicts.
 *
 * A list holds a few megabytes, or one larger article.  That bounds memory,
 * whatever the size of the input.
 */
#ifndef NEWS_ARRIVALS_H
#define NEWS_ARRIVALS_H

#include <stdbool.h>
#include <stddef.h>

#include "news/base/buf.h"
#include "news/base/mem.h"
#include "news/format/article.h"
#include "news/relay/relay.h"

#define ARRIVALS_BYTES (6 * MIB)
/* So much of an oversize article is enough to name it in the log. */
#define ARRIVAL_START_BYTES (16 * KIB)

enum arrival_kind {
	ARRIVAL_WHOLE,
	ARRIVAL_START, /* of an oversize article; it is logged, but not kept */
	ARRIVAL_DAMAGE /* no article: the reason is logged as bad input */
};

struct arrival {
	enum arrival_kind kind;
	struct article article; /* may be malformed, if it is refused */
	struct finding finding;
	enum verdict verdict;
	const char *reason; /* why it is refused; NULL if it is not */
};

/* Zeroed, it is empty. */
struct arrivals {
	struct arrival *v;
	size_t count, room;
	struct buf text;
	struct arena reasons;
};

/*
 * Is there room for an article of len bytes?  An empty list has room for any.
 */
bool arrivals_fit(const struct arrivals *list, size_t len);
/* Add a copy of text, not yet parsed.  Text in the list never moves. */
struct arrival *arrivals_add(struct arrivals *list, struct slice text);
/* Add what is not a whole article, already refused.  text may be empty. */
void arrivals_add_refused(struct arrivals *list, enum arrival_kind kind,
    struct slice text, const char *reason);
/* Refuse one of the list, with a copy of the reason. */
void arrivals_refuse(struct arrivals *list, struct arrival *a,
    enum verdict verdict, const char *reason);

/* Does it belong in in.coming/bad? */
static inline bool
arrival_is_unfit(const struct arrival *a)
{
	return a->kind == ARRIVAL_WHOLE && a->verdict == VERDICT_UNFIT;
}

/* Empty the list, but keep its memory for the next articles. */
void arrivals_clear(struct arrivals *list);
void arrivals_free(struct arrivals *list);

#endif
