/*
 * search BATCH - print each article as a line, for a scan that uses no index.
 *
 * Tabs part its ID, its Xref, and the words of its subject, author and text.
 */
#include <stdlib.h>

#include "news/base/file.h"
#include "news/format/article.h"
#include "news/search/text.h"
#include "news/search/words.h"

static void
add_article(struct buf *out, struct slice article)
{
	static const char *const names[] = { "Subject", "From" };
	struct buf value = { 0 };
	struct text t = { 0 };

	buf_add(out, header_find(article, "Message-ID"));
	buf_add_char(out, '\t');
	header_unfold(out, header_find(article, "Xref"));
	for (size_t i = 0; i < COUNT_OF(names); i++) {
		value.len = 0;
		text_header(&value, article, names[i]);
		buf_add_string(out, "\t ");
		words_fold(out, buf_slice(&value));
	}
	text_decode(&t, article);
	buf_add_string(out, "\t ");
	words_fold(out, buf_slice(&t.body));
	for (size_t i = 0; i < t.count; i++)
		words_fold(out, t.attachments[i].name);
	buf_add_char(out, '\n');
	text_free(&t);
	buf_free(&value);
}

int
main(int argc, char *argv[])
{
	struct buf batch = { 0 }, out = { 0 };
	struct slice rest;
	struct error err;
	uint64_t size;

	if (argc != 2 || file_load(NULL, argv[1], &batch, &err) != 0)
		error_fatal("usage: search BATCH");
	for (rest = buf_slice(&batch); slice_take(&rest, "#! rnews ") &&
	     slice_number(slice_cut(&rest, '\n'), rest.len, &size);
	     rest = slice_from(rest, (size_t)size))
		add_article(&out, slice_head(rest, (size_t)size));
	if (rest.len > 0 || file_drain(&file_stdout, &out, 0, &err) == -1)
		error_fatal("cannot copy the batch");
	buf_free(&batch);
	buf_free(&out);
	return EXIT_SUCCESS;
}
