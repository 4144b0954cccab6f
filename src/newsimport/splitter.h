/* splitter.h - what the readers of the several forms share. */
#ifndef NEWSIMPORT_SPLITTER_H
#define NEWSIMPORT_SPLITTER_H

#include "news/format/repair/opening.h"
#include "split.h"

struct splitter {
	struct stream *stream;
	const struct split_job *job;
	uint64_t line; /* of the stream's next byte, from 1 */
	struct found found;
};

/* Use up n bytes of the stream's view, which are no part of an article. */
void splitter_skip(struct splitter *sp, size_t n);
/* Start an article here, passing over its opening if that is not NULL. */
void splitter_begin(struct splitter *sp, const struct opening *opening);
void splitter_add(struct splitter *sp, struct slice text);
/* As stream_line(). */
int splitter_line(struct splitter *sp, struct slice *line, struct error *err);
/* Drop the empty line that ends the article, if one does. */
void splitter_trim(struct splitter *sp);
/* The article is not all there, and is good only for the rejects. */
void splitter_cut_short(struct splitter *sp);
int splitter_visit(struct splitter *sp, struct error *err);

static inline bool
is_empty_line(struct slice line)
{
	while (slice_starts(line, "\r"))
		line = slice_from(line, 1);
	return slice_is(line, "\n");
}

/* Read an mbox, a newsreader's saves or plain articles, from `first' on. */
int split_saved(struct splitter *sp, const struct opening *first,
    struct error *err);

/* The forms whose articles are set apart by control characters. */
#define MMDF_DELIMITER "\1\1\1\1"
#define BABYL_HEADING "BABYL OPTIONS:"
int split_mmdf(struct splitter *sp, struct error *err);
int split_babyl(struct splitter *sp, struct error *err);

#endif
