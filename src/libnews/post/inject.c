/* inject.c - making a proto-article into an article, or into mail. */
#include "news/post/inject.h"

#include "news/base/md5.h"
#include "news/format/article.h"
#include "news/format/canlock.h"
#include "news/format/date.h"
#include "news/post/postcheck.h"

#define HMAC_BLOCK 64
#define PSEUDONYM_BYTES 10

static bool
has(struct slice proto, const char *name)
{
	return header_find(proto, name).len > 0;
}

/* A sendmail that is given -t would deliver to these. */
static bool
names_recipient(struct slice name)
{
	return slice_is_one_of(name, "To Cc Apparently-To") ||
	    slice_is_nocase(slice_head(name, 7), "Resent-");
}

/* Add the fields that go out as they came.  Returns the empty line and body. */
static struct slice
copy_fields(struct buf *b, struct slice proto, bool for_mail)
{
	struct field f;

	while (header_next(&proto, &f))
		if (!slice_is_nocase(f.name, "Cancel-Lock") &&
		    !slice_is_nocase(f.name, "Cancel-Key") &&
		    !postcheck_is_private(f.name) &&
		    !(for_mail ? names_recipient(f.name) :
				 slice_is_nocase(f.name, "Path")))
			buf_add(b, f.whole);
	return proto;
}

static void
add_date(struct buf *b, const char *name, int64_t when)
{
	buf_printf(b, "%s: ", name);
	date_format(b, when);
	buf_add_char(b, '\n');
}

/*
 * Either header may come only once, so our items join the poster's own.  Ours
 * go first, where no open comment or long list of theirs can hide them.
 */
static void
add_items(struct buf *b, struct slice proto, const char *name,
    struct slice ours)
{
	const struct slice theirs = header_find(proto, name);
	const char *gap = "";
	struct slice item;

	if (theirs.len + slice_trim(ours).len == 0)
		return;
	buf_printf(b, "%s:", name);
	for (; slice_item(&ours, ' ', &item); gap = "\n")
		buf_printf(b, "%s %.*s", gap, SLICE_ARGS(item));
	if (theirs.len > 0)
		buf_printf(b, "%s %.*s", gap, SLICE_ARGS(theirs));
	buf_add_char(b, '\n');
}

/*
 * The key is always the poster's own for the target, so a stranger's cancel
 * gets one that opens nothing, and we need not know who wrote what.  The site's
 * own lock is that of a poster with no name.
 */
static void
add_locks_and_keys(struct buf *b, struct slice proto, struct slice id,
    const struct injection *how)
{
	const struct slice target = postcheck_target(proto);
	const bool keyed = how->secret.len > 0 && how->person.len > 0;
	struct buf locks = { 0 }, keys = { 0 };

	if (keyed)
		(void)canlock_make_lock(&locks, how->secret, how->person, id);
	buf_add_char(&locks, ' ');
	if (how->secret.len > 0)
		(void)canlock_make_lock(&locks, how->secret, slice_of(""), id);
	if (keyed && target.len > 0)
		(void)canlock_make_key(&keys, how->secret, how->person, target);
	buf_printf(&keys, " %.*s", SLICE_ARGS(how->keys));
	add_items(b, proto, "Cancel-Lock", buf_slice(&locks));
	add_items(b, proto, "Cancel-Key", buf_slice(&keys));
	buf_free(&locks);
	buf_free(&keys);
}

/* One of the two passes of RFC 2104's HMAC. */
static struct md5
keyed_hash(struct md5 key, unsigned char pad, struct slice text)
{
	struct buf b = { 0 };
	struct md5 hash;

	for (size_t i = 0; i < HMAC_BLOCK; i++)
		buf_add_char(&b,
		    (char)((i < MD5_SIZE ? key.bytes[i] : 0) ^ pad));
	buf_add(&b, text);
	hash = md5_of(buf_slice(&b));
	buf_free(&b);
	return hash;
}

/*
 * From counts, so that nobody can link the names under which one person posts.
 * HMAC does not rest on MD5's resistance to collisions (RFC 6151), and every
 * build has MD5.
 */
static void
add_pseudonym(struct buf *b, struct slice proto, const struct injection *how)
{
	const struct md5 key = md5_of(how->secret);
	struct buf text = { 0 };
	struct md5 hash;

	buf_add(&text, how->person.len > 0 ? how->person : how->address);
	buf_add_char(&text, '\n');
	header_unfold(&text, header_find(proto, "From"));
	hash = keyed_hash(key, 0x36, buf_slice(&text));
	hash = keyed_hash(key, 0x5c,
	    (struct slice){ (const char *)hash.bytes, MD5_SIZE });
	for (size_t i = 0; i < PSEUDONYM_BYTES; i++)
		buf_printf(b, "%02x", (unsigned)hash.bytes[i]);
	buf_free(&text);
}

static void
add_injection_info(struct buf *b, struct slice proto,
    const struct injection *how)
{
	buf_printf(b, "Injection-Info: %.*s;", SLICE_ARGS(how->site));
	if (how->secret.len > 0) {
		buf_add_string(b, " posting-account=\"");
		add_pseudonym(b, proto, how);
		buf_add_string(b, "\";");
	}
	buf_printf(b, " mail-complaints-to=\"%.*s\"\n",
	    SLICE_ARGS(how->complaints));
}

/* What both the article and the mail get. */
static void
complete(struct buf *b, struct slice proto, const struct injection *how)
{
	struct slice id = header_find(proto, "Message-ID");

	if (id.len == 0) {
		id = how->id;
		buf_printf(b, "Message-ID: %.*s\n", SLICE_ARGS(id));
	}
	if (!has(proto, "Date"))
		add_date(b, "Date", how->written);
	add_locks_and_keys(b, proto, id, how);
}

void
inject_article(struct buf *b, struct slice proto, const struct injection *how)
{
	const struct slice path = header_find(proto, "Path");
	struct slice rest;

	/* Fold before a long one, which our additions would take past 998. */
	buf_add_string(b,
	    path.len > 200 ? "Path: .POSTED\n !" : "Path: .POSTED!");
	buf_add(b, path.len > 0 ? path : slice_of("not-for-mail"));
	buf_add_char(b, '\n');
	rest = copy_fields(b, proto, false);
	complete(b, proto, how);
	/* With both, it may have been injected elsewhere too, and earlier. */
	if (!has(proto, "Injection-Date") &&
	    !(has(proto, "Message-ID") && has(proto, "Date")))
		add_date(b, "Injection-Date", how->now);
	add_injection_info(b, proto, how);
	buf_add(b, rest);
}

void
inject_mail(struct buf *b, struct slice proto, const struct injection *how,
    struct slice moderator)
{
	struct slice rest;

	buf_printf(b, "To: %.*s\n", SLICE_ARGS(moderator));
	rest = copy_fields(b, proto, true);
	complete(b, proto, how);
	buf_add(b, rest);
}
