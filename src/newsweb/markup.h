/* markup.h - the frame of a page, and the pieces that several pages have. */
#ifndef NEWSWEB_MARKUP_H
#define NEWSWEB_MARKUP_H

#include "news/format/date.h"
#include "newsweb.h"

#define BETWEEN " \xc2\xb7 "

/* Start the reply afresh.  The title may be anyone's text. */
void begin_page(struct request *r, struct slice title);
void end_page(struct request *r);
/* A whole page that only says something.  The two strings are HTML. */
void say(struct request *r, enum status status, const char *title,
    const char *text);
/* It is the same whether a thing is closed or does not exist. */
void say_not_found(struct request *r);
void say_busy(struct request *r);

/* Close a list's page with links to its start, and to what follows. */
void add_paging(struct request *r, struct slice address,
    const struct page *page);

/* At most so many bytes of UTF-8, ending with a whole character. */
struct slice whole_characters(struct slice text, size_t most);
/* Add a line of anyone's text, cut if it is long, without mail addresses. */
void add_line(struct buf *b, struct slice text);
struct slice subject_of(const struct summary *s);
struct slice author_of(const struct summary *s);
/* "1 article" or "1,200 articles". */
void add_count(struct buf *b, uint64_t count, const char *noun);

/* As RFC 3339 has it. */
void add_timestamp(struct buf *b, int64_t when);
void add_date(struct buf *b, int64_t when, bool with_time);

/* Open a link to an article.  rest follows its address, as "/raw" may. */
void open_link(struct buf *b, const struct summary *s, const char *rest);
void add_group_link(struct buf *b, struct slice group);
/* Links to all of an article's groups. */
void add_groups(struct buf *b, const struct summary *s);

#endif
