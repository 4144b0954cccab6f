/* convert.c - making a mail into an article. */
#include "news/base/md5.h"
#include "news/format/date.h"
#include "news/format/names.h"
#include "news/format/repair/opening.h"
#include "news/format/repair/repair.h"
#include "news/post/gateway.h"
#include "news/post/mend.h"
#include "newsmail.h"

/* In these lists, a name that ends in a dash stands for all that start so. */

/* Orders to news software or to the list, and what only a server may say. */
static const char news_fields[] =
    "Also-Control Approve Approved Cancel- Control Distribution Expires "
    "Followup-To Injection- Lines NNTP- Newsgroups Path Supersedes "
    "X-Approve X-Approved X-Complaints-To X-Trace Xref";
/* These would publish a hidden address, or the means to unsubscribe ours. */
static const char delivery_fields[] =
    "ARC- Apparently-To Authentication-Results Bcc Content-Length Delivered-To "
    "Envelope-To Errors-To List-Unsubscribe List-Unsubscribe- "
    "Original-Recipient Received Received- Resent-Bcc Resent-To Return-Path "
    "X-Apparently-To X-Delivered-To X-Envelope- X-Forwarded- X-Original-To "
    "X-Rcpt-To X-Received";
/* mail_convert() writes these anew. */
static const char own_fields[] = "Message-ID References " GATEWAY_ID_FIELD;

static bool
is_listed(struct slice name, const char *list)
{
	struct slice rest = slice_of(list), word;

	while ((word = slice_word(&rest)).len > 0)
		if (slice_equal_nocase(word,
			slice_ends(word, "-") ? slice_head(name, word.len) :
						name))
			return true;
	return false;
}

/* Is it "<>" or MAILER-DAEMON, in any of the forms of an address? */
static bool
is_mailer(struct slice address)
{
	if (slice_has(address, '<')) {
		(void)slice_cut(&address, '<');
		if ((address = slice_cut(&address, '>')).len == 0)
			return true;
	}
	address = slice_word(&address);
	return slice_is_nocase(slice_cut(&address, '@'), "MAILER-DAEMON");
}

static int
refuse(note_set notes, size_t max_size, struct error *err)
{
	if (notes & NOTE_BIT(NOTE_TOO_LARGE))
		return error_set(err, ERROR_DATA,
		    "the mail is larger than the %zu bytes that this site takes",
		    max_size);
	return error_set(err, ERROR_DATA,
	    "the mail's header is missing, has a NUL, or is too large");
}

int
mail_mend(struct mail *m, size_t max_size, int64_t now, struct error *err)
{
	/* Not the From line's time: a made-up ID must be the same at each try.
	 */
	const struct repair_rules rules = { .max_size = max_size,
		.now = now,
		.groups = "junk", /* until mail_convert() */
		.use_file_time = true,
		.file_time = now };
	struct buf *text = &m->found.text;
	struct slice rest = slice_trim_start(buf_slice(text)), line = rest;
	struct opening opening;

	if (rest.len == 0)
		return error_set(err, ERROR_DATA, "the mail is empty");
	if (opening_read_first(rest, &opening) && opening.len > 0) {
		m->from_mailer =
		    slice_take(&line, "From ") && is_mailer(slice_word(&line));
		rest = slice_from(rest, opening.len);
	}
	memmove(text->p, rest.p, rest.len);
	text->len = rest.len;
	return repair_article(&m->found, &rules, &m->article) ?
	    0 :
	    refuse(m->found.notes, max_size, err);
}

/* The first word of a field, without parameters or comments. */
static struct slice
keyword(struct slice head, const char *name)
{
	struct slice value = header_find(head, name);

	header_skip_comments(&value);
	value = slice_cut(&value, ';');
	value = slice_cut(&value, '(');
	return slice_word(&value);
}

const char *
mail_automatic(const struct mail *m)
{
	const struct slice head = m->article.head;
	const struct slice submitted = keyword(head, "Auto-Submitted");
	/* Many a list carries reports of commits and builds. */
	const bool report = slice_is_nocase(submitted, "auto-generated") &&
	    (header_find(head, "List-Id").len > 0 ||
		header_find(head, "List-Post").len > 0);

	if (m->from_mailer || is_mailer(header_find(head, "Return-Path")) ||
	    is_mailer(m->article.value[HEADER_FROM]) ||
	    slice_is_nocase(keyword(head, "Content-Type"), "multipart/report"))
		return "a bounce";
	/* It may hold a password. */
	if (header_find(head, "X-List-Administrivia").len > 0)
		return "a list's notice to its subscriber";
	if ((submitted.len > 0 && !slice_is_nocase(submitted, "no") &&
		!report) ||
	    slice_is_one_of(keyword(head, "Precedence"), "junk auto_reply") ||
	    header_find(head, "X-Autoreply").len > 0 ||
	    header_find(head, "X-Autorespond").len > 0)
		return "an automatic reply";
	return NULL;
}

/* The mail's, the parent that In-Reply-To names if it is new, and any twin. */
static void
add_references(struct buf *b, const struct article *a, struct slice twin)
{
	struct buf ids = { 0 }, parents = { 0 };
	struct slice rest, parent, id;

	(void)mend_add_ids(&ids, a->value[HEADER_REFERENCES]);
	(void)mend_add_ids(&parents, header_find(a->head, "In-Reply-To"));
	rest = buf_slice(&parents);
	parent = slice_word(&rest);
	rest = buf_slice(&ids);
	do
		id = slice_word(&rest);
	while (id.len > 0 && !msgid_equal(id, parent));
	if (id.len == 0 && parent.len > 0)
		buf_printf(&ids, "%s%.*s", ids.len > 0 ? "\n " : "",
		    SLICE_ARGS(parent));
	if (twin.len > 0)
		buf_printf(&ids, "%s%.*s", ids.len > 0 ? "\n " : "",
		    SLICE_ARGS(twin));
	if (ids.len > 0)
		buf_printf(b, "References: %s\n", buf_string(&ids));
	buf_free(&ids);
	buf_free(&parents);
}

static void
add_field(struct buf *b, const struct field *f)
{
	/* Another server may read "Control : x", which has no name, as a field.
	 */
	if (f->name.len == 0 || !slice_is_plain(f->name) ||
	    is_listed(f->name, news_fields) ||
	    is_listed(f->name, delivery_fields) ||
	    is_listed(f->name, own_fields))
		return;
	/* To old servers, such a subject makes it a control message. */
	if (slice_is_nocase(f->name, "Subject") &&
	    slice_starts(f->value, "cmsg "))
		buf_printf(b, "Subject: (mail) %.*s", SLICE_ARGS(f->value));
	else
		buf_add(b, slice_trim_end(f->whole));
	buf_add_char(b, '\n');
}

struct slice
mail_id(const struct mail *m)
{
	const struct slice mailed_as =
	    header_find(m->article.head, GATEWAY_ID_FIELD);

	return msgid_valid(mailed_as) ? mailed_as :
					m->article.value[HEADER_MESSAGE_ID];
}

/* It is the same at each try, and at each site that gates the list. */
static void
add_second_id(struct buf *b, struct slice id, struct slice group)
{
	struct buf both = { 0 };

	buf_printf(&both, "%.*s%.*s", SLICE_ARGS(group), SLICE_ARGS(id));
	buf_add_string(b, "Message-ID: <");
	md5_add_hex(b, buf_slice(&both));
	buf_add_string(b, "@mail.invalid>\n");
	buf_free(&both);
}

void
mail_convert(struct buf *b, const struct mail *m, const struct gating *g)
{
	const struct article *a = &m->article;
	const struct slice id = mail_id(m);
	struct slice rest = a->head;
	struct field f;

	buf_printf(b, "Path: %.*snot-for-mail\n",
	    SLICE_ARGS(buf_slice(&g->path)));
	buf_printf(b, "Newsgroups: %.*s\n", SLICE_ARGS(buf_slice(&g->groups)));
	if (g->again)
		add_second_id(b, id, buf_slice(&g->groups));
	else
		buf_printf(b, "Message-ID: %.*s\n", SLICE_ARGS(id));
	/* So a mail that waited long for the list's moderator is not too old.
	 */
	buf_add_string(b, "Injection-Date: ");
	date_format(b, g->now);
	buf_printf(b, "\nInjection-Info: %s\n", g->site);
	if (g->approver != NULL)
		buf_printf(b, "Approved: %s\n", g->approver);
	add_references(b, a, g->again ? id : slice_of(""));
	while (header_next(&rest, &f))
		if (f.value.len > 0)
			add_field(b, &f);
	buf_add_char(b, '\n');
	buf_add(b, a->body);
	if (a->body.len > 0 && !slice_ends(a->body, "\n"))
		buf_add_char(b, '\n');
}
