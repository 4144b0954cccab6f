/*
 * A digest of what a run did to the disk, so that a sweep need recover only
 * once from each state.  It leaves out what differs between two runs that do
 * the same: the order of the threads, the logs, and times, serial numbers and
 * check sums, which are all long numbers or lie in binary files.
 */
#include "faulty.h"

#ifdef HAVE_NOTIFY

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "news/base/table.h"

#define LONG_NUMBER 6 /* digits */
#define PACK_DIGITS 16

static void
add_steady(struct buf *to, struct slice text)
{
	while (text.len > 0) {
		size_t len = 0;

		while (len < text.len && isxdigit((unsigned char)text.p[len]))
			len++;
		/*
		 * Marks and offsets are long only by their padding.  The
		 * second half of a pack's name is random.
		 */
		if (len < LONG_NUMBER || slice_starts(text, "0000"))
			buf_add(to,
			    slice_head(text,
				len == PACK_DIGITS ? len / 2 : len));
		buf_add(to, slice_head(slice_from(text, len), 1));
		text = slice_from(text, len + 1);
	}
}

void
digest_add(struct run *r, const struct call *c, size_t done)
{
	const size_t len = strlen(c->path);
	struct buf text = { 0 };

	if (len > 3 && strcmp(c->path + len - 3, "log") == 0 &&
	    strstr(c->path, "/ctl/") != NULL)
		return;
	buf_add_string(&text, c->name);
	add_steady(&text, slice_of(c->path));
	add_steady(&text, slice_of(c->source));
	if (c->type->number == SYS_ftruncate)
		buf_printf(&text, " %" PRIu64, argument(c, 1));
	if (c->type->number == SYS_pwrite64)
		buf_printf(&text, " %" PRIu64, argument(c, 3));
	if (done > 0 && memchr(c->data.p, '\0', done) != NULL)
		buf_printf(&text, " %zu", done);
	else
		add_steady(&text, slice_head(buf_slice(&c->data), done));
	r->digest += hash_slice((struct hash_key){ 0 }, buf_slice(&text));
	buf_free(&text);
}

#endif
