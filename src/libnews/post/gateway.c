/* gateway.c - an article as a mail to a list. */
#include "news/post/gateway.h"

#include "news/format/article.h"
#include "news/format/names.h"

/*
 * Only these are mailed.  Too many others are orders to a mailer or a list:
 * they name recipients, ask for receipts or approve.
 */
static const char mailed[] =
    "From Reply-To Subject Date Message-ID References In-Reply-To Organization "
    "Summary Keywords User-Agent Archive X-No-Archive MIME-Version Content-Type "
    "Content-Transfer-Encoding Content-Disposition Content-Language";

/* Take the next word of an address list; a quoted one counts as empty. */
static struct slice
take_word(struct slice *rest)
{
	struct slice word;
	size_t len = 0;

	header_skip_comments(rest);
	if (slice_take(rest, "\"")) {
		while (rest->len > 0 && !slice_take(rest, "\""))
			*rest = slice_from(*rest, rest->p[0] == '\\' ? 2 : 1);
		return slice_of("");
	}
	while (len < rest->len && !is_blank(rest->p[len]) &&
	    !slice_has(slice_of("<>,:;?(\""), rest->p[len]))
		len++;
	word = slice_head(*rest, len);
	*rest = slice_from(*rest, len > 0 ? len : 1);
	return word;
}

bool
gateway_list_has(struct slice head, const char *address)
{
	struct field f;

	while (header_next(&head, &f))
		if (slice_is_one_of(f.name, "To Cc List-Post"))
			while (f.value.len > 0)
				if (slice_is_nocase(take_word(&f.value),
					address))
					return true;
	return false;
}

/* A mailer may take a CR for a line's end, and what follows for a field. */
static void
add_field(struct buf *b, struct slice name, struct slice value)
{
	buf_add(b, name);
	buf_add_string(b, ": ");
	while (value.len > 0) {
		const struct slice line = slice_trim_end(slice_line(&value));

		header_unfold(b, line);
		if (line.len > 0 && value.len > 0)
			buf_add_char(b, '\n');
	}
	buf_add_char(b, '\n');
}

/* Some mail programs thread by In-Reply-To alone. */
static void
add_parent(struct buf *b, struct slice head)
{
	struct slice rest = header_find(head, "References"), parent = { 0 };

	while (rest.len > 0)
		parent = slice_word(&rest);
	if (msgid_valid(parent) && header_find(head, "In-Reply-To").len == 0)
		add_field(b, slice_of("In-Reply-To"), parent);
}

bool
gateway_mail_head(struct buf *b, struct slice *rest, const char *address)
{
	const struct slice head = *rest;
	struct field f;

	if (header_find(head, "Control").len > 0 ||
	    gateway_list_has(head, address))
		return false;
	buf_printf(b, "To: %s\n", address);
	while (header_next(rest, &f))
		if (f.value.len > 0 && slice_is_one_of(f.name, mailed))
			add_field(b, f.name, f.value);
	add_parent(b, head);
	add_field(b, slice_of(GATEWAY_ID_FIELD),
	    header_find(head, "Message-ID"));
	return true;
}
