/* download.c - what is not a page: a source, a mailbox, an attachment. */
#include "conceal.h"
#include "markup.h"
#include "news/base/os.h"
#include "news/format/mbox.h"

#define MOST_MAILBOX_BYTES (32 * MIB)
#define MOST_NAME_BYTES 200

int
page_raw(struct request *r, struct error *err)
{
	struct slice article;
	struct summary s;
	int result;

	if ((result = find_article(r, &s, NULL, err)) != 0 ||
	    (result = catalog_read(r->catalog, &s, &article, err)) != 0)
		return result;
	conceal_groups(&r->out, article, slice_of(r->groups));
	r->type = is_utf8(buf_slice(&r->out)) ?
	    "text/plain; charset=utf-8" :
	    "text/plain; charset=iso-8859-1";
	r->unlisted = true;
	return 0;
}

static int
add_to_mailbox(struct request *r, const struct summary *s, struct error *err)
{
	struct slice article;
	const int result = catalog_read(r->catalog, s, &article, err);
	struct buf open = { 0 };

	if (result != 0)
		return result;
	conceal_groups(&open, article, slice_of(r->groups));
	mbox_add(&r->out, buf_slice(&open), s->place.date);
	buf_free(&open);
	return 0;
}

/* A mailbox cannot say that it lacks something, so it is whole or refused. */
int
page_mailbox(struct request *r, struct error *err)
{
	struct summary s;
	struct thread t;
	const int result = find_article(r, &s, &t, err);

	if (result != 0)
		return result;
	if (r->behind)
		return error_set(err, ERROR_SYSTEM,
		    "the word index is far behind; run newsindex");
	for (size_t i = 0; i < t.count; i++) {
		if (t.cut || r->out.len > MOST_MAILBOX_BYTES ||
		    os_millis() > r->deadline) {
			say(r, STATUS_FORBIDDEN, "Too large",
			    "This thread is too large to be sent as one mailbox.");
			return 0;
		}
		if (t.v[i].article != NULL &&
		    add_to_mailbox(r, t.v[i].article, err) == -1)
			return -1;
	}
	r->type = "application/mbox";
	r->unlisted = true;
	buf_add_string(&r->file_name, "thread.mbox");
	return 0;
}

/* The sender chose the name, so it must not be a path or a hidden file. */
static void
add_file_name(struct buf *b, struct slice name)
{
	name = whole_characters(name, MOST_NAME_BYTES);
	for (size_t i = 0; i < name.len; i++) {
		const char c = name.p[i];
		const bool unsafe = is_control(c) || c == '/' || c == '\\' ||
		    (c == '.' && i == 0);

		buf_add_char(b, (char)(unsafe ? '_' : c));
	}
}

int
page_attachment(struct request *r, struct error *err)
{
	const struct attachment *a;
	struct summary s;
	int result;

	if ((result = find_article(r, &s, NULL, err)) != 0 ||
	    (result = read_text(r, &s, err)) != 0)
		return result;
	if (r->route.number > r->text->count)
		return FILE_ABSENT;
	a = &r->text->attachments[r->route.number - 1];
	/* Under the type that it claims, a browser might run it. */
	r->type = "application/octet-stream";
	r->unlisted = true;
	add_file_name(&r->file_name,
	    a->name.len > 0 ? a->name : slice_of("attachment"));
	buf_add(&r->out, a->data);
	return 0;
}
