/*
 * escapes.h - the names of groups, on a file system that ignores case.
 *
 * There alt.Foo and alt.foo would share their files.  So in a file's name each
 * capital, and each byte beyond ASCII, becomes a comma and two hexadecimal
 * digits: alt/,46oo.  No group has a comma.  ESCAPES_FILE says that a spool is
 * named so, wherever it is moved to.  History and queues never are.
 */
#ifndef NEWS_ESCAPES_H
#define NEWS_ESCAPES_H

#include "news/format/queueline.h"
#include "news/site/site.h"

/* In NEWSARTS, and empty.  The 1 is the version of the format. */
#define ESCAPES_FILE "escapes.1"

/*
 * Set site->escaped.  A new spool gets ESCAPES_FILE if it needs it; one that
 * needs it and was used without is refused.
 */
int escapes_choose(struct site *site, struct error *err);

/*
 * A group, or a name within the spool, as the site has it on disk: the name
 * itself, or a string in n, where the name may be too.  One that outgrows n
 * gives one that is too long for a file.  A second escaping changes nothing.
 */
struct slice escape_name(const struct site *site, struct slice name,
    struct link_name *n);
/* Add the reverse of that to b. */
void unescape_name(const struct site *site, struct slice name, struct buf *b);

#endif
