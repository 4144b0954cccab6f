/* copy.c - fetching the articles that are chosen, and filing them as they are.
 */
#include <stdlib.h>
#include <time.h>

#include "news/format/settings.h"
#include "replica.h"

/* A commit touches nearly every busy group, so it had better be large. */
#define COMMIT_BYTES (20 * MIB)
/* What an article costs in core beyond its text. */
#define OVERHEAD 1024
/* The store writes so many while the next are decided. */
#define WRITE_EVERY 500

void
copy_forget(struct replica *r)
{
	free(r->copies);
	r->copies = NULL;
	r->copy_count = r->copy_room = 0;
	r->copy_bytes = 0;
	arena_free(&r->texts);
}

int
copy_add(struct replica *r, const struct listed_article *a, struct slice links,
    struct error *err)
{
	r->copies = mem_grow(r->copies, r->copy_count, &r->copy_room,
	    sizeof *r->copies);
	r->copies[r->copy_count++] =
	    (struct copy){ .id = arena_copy(&r->texts, a->id),
		    .links = arena_copy(&r->texts, links) };
	r->copy_bytes += a->size + OVERHEAD;
	return r->copy_bytes < COMMIT_BYTES ? 0 : copy_flush(r, err);
}

static int
hear_article(struct replica *r, struct copy *c, struct buf *text,
    struct error *err)
{
	const uint64_t most = r->site->conf.max_article;
	const int code = client_reply(&r->client, err);
	struct error ignored; /* what the primary holds, we hold */
	enum wire_result result;

	if (code == -1 || code == 430)
		return code == -1 ? -1 : 0;
	if (code != 220 && code != 292)
		return client_unexpected(&r->client, c->id.p, err);
	text->len = 0;
	/* The primary's limit came before its own Path and Xref. */
	result = client_block(&r->client, most + r->site->conf.max_header, text,
	    err);
	if (result == WIRE_TOO_LONG)
		return settings_refuse(err,
		    "%s is too large; raise max-article to the primary's",
		    c->id.p);
	if (result != WIRE_OK)
		return -1;
	/* XCOPY adds a newline. */
	text->len -= code == 292 && text->len > 0;
	(void)article_parse(&c->article, arena_copy(&r->texts, buf_slice(text)),
	    SIZE_MAX, &ignored);
	c->article.lines = article_lines(&c->article);
	if (!msgid_equal(c->article.value[HEADER_MESSAGE_ID], c->id))
		return error_set(err, ERROR_SYSTEM,
		    "%s: another article came in place of %s", r->primary.name,
		    c->id.p);
	if (r->texts.used > 8 * COMMIT_BYTES + 2 * most)
		return error_set(err, ERROR_SYSTEM,
		    "%s: its articles are far larger than its overview says",
		    r->primary.name);
	return 0;
}

static int
fetch_copies(struct replica *r, struct error *err)
{
	struct buf text = { 0 };
	int result = 0;

	for (size_t i = 0; i < r->copy_count; i++) {
		struct slice links = r->copies[i].links;
		const struct slice first = slice_word(&links);

		if (r->extended)
			wire_printf(&r->client.wire, "XCOPY %s %.*s",
			    r->copies[i].id.p, SLICE_ARGS(first));
		else
			wire_printf(&r->client.wire, "ARTICLE %s",
			    r->copies[i].id.p);
	}
	for (size_t i = 0; i < r->copy_count && result == 0; i++)
		result = hear_article(r, &r->copies[i], &text, err);
	buf_free(&text);
	return result;
}

static int
offer(struct replica *r, struct relay *relay, const struct copy *c,
    struct error *err)
{
	const struct origin origin = { .sender = r->primary.host,
		.taken = time(NULL),
		.links = c->links };
	enum verdict verdict;

	if (relay_offer(relay, &c->article, NULL, &origin, &verdict, err) == -1)
		return -1;
	if (verdict == VERDICT_UNFIT) {
		err->kind = ERROR_SETTINGS;
		return error_wrap(err, "%s cannot be copied", c->id.p);
	}
	if (verdict != VERDICT_FILED)
		return 0;
	r->copied++;
	r->record.id.len = 0;
	buf_add(&r->record.id, c->id);
	r->record.date = c->article.date > 0 ? (uint64_t)c->article.date : 0;
	return 0;
}

static int
file_copies(struct replica *r, struct error *err)
{
	struct relay *relay = relay_open(r->site,
	    (struct relay_options){
		.source = r->primary.host, .replica = true },
	    err);
	int result = relay != NULL ? 0 : -1;

	for (size_t i = 0; i < r->copy_count && result == 0; i++) {
		if (r->copies[i].article.text.len > 0)
			result = offer(r, relay, &r->copies[i], err);
		if (result == 0 && (i + 1) % WRITE_EVERY == 0)
			result = relay_start_write(relay, err);
	}
	if (result == 0)
		result = relay_commit(relay, err);
	relay_close(relay);
	return result;
}

/* Cancels are obeyed first: once one is filed, it is not looked at again. */
int
copy_flush(struct replica *r, struct error *err)
{
	if (r->copy_count > 0 &&
	    (fetch_copies(r, err) == -1 ||
		(!r->extended && withdraw_cancelled(r, err) == -1) ||
		file_copies(r, err) == -1))
		return -1;
	copy_forget(r);
	return 0;
}
