/* cancelline.c - a cancel as a line, and who may cancel what. */
#include "cancelline.h"

#include "news/format/canlock.h"
#include "news/format/names.h"

#define FORMAT_VERSION "1"
#define PROVEN "proven"

const char *
cancel_format(struct buf *b, const struct site *site, const struct article *a,
    struct slice target)
{
	const struct slice id = a->value[HEADER_MESSAGE_ID];
	const enum cancel_policy policy = site->conf.cancels;

	if (!msgid_valid(target) || msgid_equal(target, id))
		return "it names no other article";
	if (policy == CANCELS_NONE)
		return "this site obeys none";
	if (policy == CANCELS_KEY && !canlock_available())
		return "this build lacks libcanlock, and can check no Cancel-Key";
	if (policy == CANCELS_KEY && a->value[HEADER_CANCEL_KEY].len == 0)
		return "it has no Cancel-Key";
	buf_printf(b, FORMAT_VERSION " %.*s %.*s ", SLICE_ARGS(target),
	    SLICE_ARGS(id));
	canlock_items(b, a->value[HEADER_CANCEL_KEY]);
	buf_add_char(b, '\n');
	return NULL;
}

void
cancel_format_proven(struct buf *b, const struct cancel *c)
{
	buf_printf(b, FORMAT_VERSION " %.*s %.*s " PROVEN "\n",
	    SLICE_ARGS(c->target), SLICE_ARGS(c->by));
}

bool
cancel_parse(struct slice line, struct cancel *c)
{
	if (!slice_is(slice_word(&line), FORMAT_VERSION))
		return false;
	c->target = slice_word(&line);
	c->by = slice_word(&line);
	c->keys = slice_trim(line);
	return msgid_valid(c->target) && msgid_valid(c->by);
}

bool
cancel_allowed(const struct site *site, const struct cancel *c,
    struct slice locks)
{
	return site->conf.cancels == CANCELS_ALL ||
	    (site->conf.cancels == CANCELS_KEY &&
		(slice_is(c->keys, PROVEN) || canlock_opens(c->keys, locks)));
}
