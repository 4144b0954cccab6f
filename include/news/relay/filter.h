/*
 * filter.h - the admin's own judge of articles.
 *
 * It is a long-lived child, or one process for the site behind a socket.  It is
 * sent each article after a line "#! rnews N", and answers with a line:
 * "accept", or "refuse" and a reason.  Never consult it within a turn.
 */
#ifndef NEWS_FILTER_H
#define NEWS_FILTER_H

#include <sys/socket.h>
#include <sys/un.h>

#include "news/base/buf.h"
#include "news/base/child.h"
#include "news/base/error.h"
#include "news/base/slice.h"
#include "news/site/site.h"

#define FILTER_REFUSED 1

/* Zeroed but for site, it is ready; the child starts when first needed. */
struct filter {
	const struct site *site;
	struct child child;
	struct buf line;
	struct buf sender; /* lines of NAME=value */
};

static inline bool
filter_is_set(const struct conf *conf)
{
	return conf->filter[0] != '\0' || conf->filter_socket[0] != '\0';
}

/*
 * Say who sends the articles that follow; peer may be NULL.  A child has that
 * in its environment, so another sender gets another child.
 */
void filter_tell_peer(struct filter *f, const char *peer);
void filter_tell_poster(struct filter *f, struct slice person,
    struct slice address);

/*
 * Returns 0 to accept, as always when no filter is set; FILTER_REFUSED, with
 * the reason in err; or -1 if the filter died, hung or talked nonsense.
 */
int filter_judge(struct filter *f, struct slice article, struct error *err);
void filter_close(struct filter *f);

/* For whoever serves filter-socket. */

/* Make a socket that does not block, and set its address.  Returns it, or -1.
 */
int filter_socket(const struct site *site, struct sockaddr_un *address,
    struct error *err);
/*
 * As filter_judge(), but always by the child, and leaving its answer in
 * f->line.  If sender is not empty, the child gets that before the count.
 */
int filter_ask_child(struct filter *f, struct slice sender,
    struct slice article, struct error *err);

#endif
