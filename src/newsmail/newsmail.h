/* newsmail.h - what the parts of newsmail share. */
#ifndef NEWSMAIL_H
#define NEWSMAIL_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/slice.h"
#include "news/format/article.h"
#include "news/format/repair/found.h"
#include "news/site/site.h"

/* What the site, and never the mail, says of an article. */
struct gating {
	struct buf groups, path;
	const char *approver; /* or NULL */
	const char *site;
	int64_t now;
	bool again; /* its ID is taken, by a copy that these groups missed */
};

/* convert.c: it does no I/O. */

/* Set found.text to the input, and zero the rest. */
struct mail {
	struct found found;
	struct article article; /* points into that */
	bool from_mailer;	/* its From line has a bounce's sender */
};

/* Take off any From line, and mend the rest as an archive's article. */
int mail_mend(struct mail *m, size_t max_size, int64_t now, struct error *err);
/* What kind of automatic mail a mended one is, or NULL. */
const char *mail_automatic(const struct mail *m);
/* The ID under which a mended mail is known here. */
struct slice mail_id(const struct mail *m);
/* Add the article for a mended mail to b. */
void mail_convert(struct buf *b, const struct mail *m, const struct gating *g);

/* lists.c */

/* The site's groups, and its feeds that are mailing lists. */
struct lists;

struct lists *lists_load(const struct site *site, struct error *err);
void lists_free(struct lists *l);
/*
 * Fill in g's groups and path for a mail that came for this name.  Returns 0,
 * or the exit code of a bounce, with the reason in err.
 */
int lists_place(struct gating *g, const struct lists *l, struct slice name,
    struct slice head, struct error *err);
/*
 * Then: is this ID filed, but only in groups that have nothing to do with that
 * group's lists?  If so, make g fit that group alone.  Returns 1, 0 or -1.
 */
int lists_place_again(struct gating *g, const struct lists *l,
    const struct site *site, struct slice id, struct error *err);

#endif
