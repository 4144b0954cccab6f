/* handover.c - giving a post that was made at a replica to its primary. */
#include "news/nntp/handover.h"

#include "news/format/article.h"
#include "news/nntp/block.h"
#include "news/nntp/client.h"
#include "refusal.h"

#define REFUSED 1

static int
judge_reply(struct client *c, struct error *err)
{
	const unsigned code = c->reply.code;
	const enum refusal refusal = refusal_read(c->reply.text);
	struct slice words = c->reply.text;

	if (code == 240)
		return 0;
	if ((code != 440 && code != 441) ||
	    (!slice_take(&words, "437 ") && refusal == REFUSAL_LATER))
		return client_unexpected(c, "a post", err);
	error_set(err, ERROR_DATA, "%.*s", SLICE_ARGS(words));
	err->cause = refusal == REFUSAL_DUPLICATE ? EEXIST : 0;
	return REFUSED;
}

static int
converse(struct client *c, const struct handover *h, struct error *err)
{
	struct slice text = h->proto;
	struct buf head = { 0 };
	int code = client_ask(c, err, "XPOST %.*s %.*s",
	    SLICE_ARGS(h->address.len > 0 ? h->address : slice_of("-")),
	    SLICE_ARGS(h->person));

	if (code == 500 && h->objection != NULL) {
		error_set(err, ERROR_DATA, "%s", h->objection);
		return REFUSED;
	}
	if (code == 500) {
		text = h->injected;
		article_proto_head(&head, &text);
		code = client_ask(c, err, "POST");
	}
	if (code == 340) {
		block_add(&c->wire.output, buf_slice(&head));
		block_add(&c->wire.output, text);
		block_end(&c->wire.output);
		code = client_reply(c, err);
	}
	buf_free(&head);
	return code == -1 ? -1 : judge_reply(c, err);
}

int
handover_post(const struct site *site, struct handover *h, struct error *err)
{
	struct remote primary = { .no_deflate = true };
	struct client c = { .site = site, .remote = &primary, .reader = true };
	int result = -1;

	if (remote_parse(&primary, slice_of(site->conf.primary), err) == 0 &&
	    client_dial(&c, err) == 0)
		result = converse(&c, h, err);
	h->held =
	    result == 0 && slice_ends(c.reply.text, "> Held for the moderator");
	client_hang_up(&c);
	return result;
}
