/* card.c - an article's rows in the index. */
#include "card.h"

#include "news/base/table.h"
#include "news/format/article.h"
#include "news/format/date.h"

#define KEY_BYTES 8
#define SECTION_SIGN "\xc2\xa7"

/* Positive, so that it can be written anywhere without a sign. */
static int64_t
hash(uint64_t seed, struct slice s)
{
	return (int64_t)(hash_slice((struct hash_key){ seed, 0 }, s) >> 1);
}

int64_t
card_key(struct slice id)
{
	char folded[MSGID_MAX];

	return hash(0, msgid_fold(id, folded));
}

void
card_add_group_word(struct buf *b, struct slice group)
{
	buf_add_string(b, SECTION_SIGN);
	buf_add_number(b, (uint64_t)hash(0, group));
	buf_add_char(b, ' ');
}

int64_t
card_digest(const struct histline *h, struct buf *links)
{
	struct slice rest = h->links;
	struct histlink l;

	links->len = 0;
	while (histline_next(&rest, &l))
		if (l.state == LINK_LIVE) {
			if (links->len > 0)
				buf_add_char(links, ' ');
			link_format(links, l.link, '/');
		}
	return hash((uint64_t)card_key(h->id), buf_slice(links));
}

/* Take the next thing from *rest that can be a Message-ID. */
static bool
next_id(struct slice *rest, struct slice *id)
{
	while (slice_has(*rest, '>')) {
		const size_t end = slice_find(*rest, '>') + 1;
		size_t start = end - 1;

		while (start > 0 && rest->p[start] != '<')
			start--;
		*id = slice_from(slice_head(*rest, end), start);
		*rest = slice_from(*rest, end);
		if (msgid_valid(*id))
			return true;
	}
	return false;
}

bool
card_next_ref(struct slice *rest, int64_t *key)
{
	uint64_t bits = 0;

	if (rest->len < KEY_BYTES)
		return false;
	for (size_t i = 0; i < KEY_BYTES; i++)
		bits = bits << 8 | (unsigned char)rest->p[i];
	*key = (int64_t)bits;
	*rest = slice_from(*rest, KEY_BYTES);
	return true;
}

static void
add_ref(struct buf *refs, int64_t own, struct slice id)
{
	const int64_t key = card_key(id);
	struct slice rest = buf_slice(refs);
	int64_t other = own;

	while (other != key && card_next_ref(&rest, &other))
		continue;
	if (other == key)
		return;
	if (refs->len == CARD_MOST_REFS * KEY_BYTES) {
		refs->len -= KEY_BYTES;
		memmove(refs->p + KEY_BYTES, refs->p + 2 * KEY_BYTES,
		    refs->len - KEY_BYTES);
	}
	for (int shift = 8 * (KEY_BYTES - 1); shift >= 0; shift -= 8)
		buf_add_char(refs, (char)(key >> shift & 0xff));
}

/* Those who could not set a header wrote it as the body's first line. */
static bool
asks_no_archive(struct slice article)
{
	struct slice head, body = { 0 };
	struct field f;

	for (head = article; header_next(&head, &f);)
		if (slice_is_nocase(f.name, "X-No-Archive") &&
		    slice_is_nocase(slice_head(f.value, 3), "yes"))
			return true;
	(void)article_split(article, &head, &body);
	body = slice_line(&body);
	return slice_is_nocase(slice_cut(&body, ':'), "X-No-Archive") &&
	    slice_is_nocase(slice_trim(body), "yes");
}

void
card_describe(struct card *c, struct slice article, int64_t arrival,
    struct buf *refs)
{
	struct slice rest = header_find(article, "References"), id;

	refs->len = 0;
	while (next_id(&rest, &id))
		add_ref(refs, c->key, id);
	/* This is free text that may hold addresses, so it is a last resort. */
	rest = header_find(article, "In-Reply-To");
	if (refs->len == 0 && next_id(&rest, &id))
		add_ref(refs, c->key, id);
	c->refs = buf_slice(refs);
	c->unarchived = asks_no_archive(article);
	if (!date_parse(header_find(article, "Date"), &c->date))
		c->date = arrival;
}

int
card_get(struct db *db, int64_t serial, struct card *c, struct arena *arena,
    struct error *err)
{
	struct rows r = db_select(db,
	    "SELECT key, date, unarchived, digest, refs, links FROM article WHERE serial = ?",
	    ARGUMENTS(NUMBER(serial)));
	const int found = rows_next(&r, err);

	if (found != 1)
		return found == 0 ? FILE_ABSENT : -1;
	*c = (struct card){ .serial = serial,
		.key = rows_number(&r, 0),
		.date = rows_number(&r, 1),
		.unarchived = rows_number(&r, 2) != 0,
		.digest = rows_number(&r, 3) };
	c->refs = arena_copy(arena, rows_text(&r, 4));
	c->links = arena_copy(arena, rows_text(&r, 5));
	return 0;
}

static int
month_of(int64_t date)
{
	const struct tm tm = date_fields(date);

	return (tm.tm_year + 1900) * 100 + tm.tm_mon + 1;
}

/*
 * SQLite takes a savepoint for a statement that could fail half done, as an
 * upsert could.  At each one FTS5 writes out its words, at many times the cost.
 */
static int
tally(struct db *db, struct slice group, int month, const struct card *c,
    int change, struct error *err)
{
	const struct argument row[] = { TEXT(group), NUMBER(month),
		NUMBER(c->unarchived), NUMBER(change) };

	if (db_run(db,
		"UPDATE OR IGNORE tally SET articles = articles + ?4"
		" WHERE name = ?1 AND month = ?2 AND unarchived = ?3",
		row, COUNT_OF(row), err) == -1)
		return -1;
	return db_changed_rows(db) ?
	    0 :
	    db_run(db, "INSERT INTO tally VALUES (?, ?, ?, ?)", row,
		COUNT_OF(row), err);
}

int
card_count(struct db *db, const struct card *c, int change, struct error *err)
{
	struct slice rest = c->links;
	struct histlink l;

	while (histline_next(&rest, &l))
		if (tally(db, l.link.group, 0, c, change, err) == -1 ||
		    tally(db, l.link.group, month_of(c->date), c, change,
			err) == -1)
			return -1;
	return 0;
}

static int
run_for_links(struct db *db, const struct card *c, const char *sql,
    struct error *err)
{
	struct slice links = c->links;
	struct histlink l;

	while (histline_next(&links, &l))
		if (db_run(db, sql,
			ARGUMENTS(TEXT(l.link.group), NUMBER(c->date),
			    NUMBER(c->key), NUMBER(c->serial)),
			err) == -1)
			return -1;
	return 0;
}

int
card_add(struct db *db, const struct card *c, struct error *err)
{
	if (db_run(db, "INSERT INTO article VALUES (?, ?, ?, ?, ?, ?, ?)",
		ARGUMENTS(NUMBER(c->serial), NUMBER(c->key), NUMBER(c->date),
		    NUMBER(c->unarchived), NUMBER(c->digest), TEXT(c->refs),
		    TEXT(c->links)),
		err) == -1 ||
	    run_for_links(db, c,
		"INSERT OR IGNORE INTO link VALUES (?, ?, ?, ?)", err) == -1)
		return -1;
	return card_count(db, c, 1, err);
}

static int
remove_mentions(struct db *db, const struct card *c, struct error *err)
{
	struct slice refs = c->refs;
	int64_t key = c->key;

	do
		if (db_run(db,
			"DELETE FROM mention WHERE key = ? AND serial = ?",
			ARGUMENTS(NUMBER(key), NUMBER(c->serial)), err) == -1)
			return -1;
	while (card_next_ref(&refs, &key));
	return 0;
}

int
card_remove(struct db *db, int64_t serial, struct error *err)
{
	struct arena arena = { 0 };
	struct card c;
	int result = card_get(db, serial, &c, &arena, err);

	if (result == 0 &&
	    (remove_mentions(db, &c, err) == -1 ||
		run_for_links(db, &c,
		    "DELETE FROM link WHERE name = ? AND date = ? AND key = ? AND serial = ?",
		    err) == -1 ||
		card_count(db, &c, -1, err) == -1 ||
		db_run(db, "DELETE FROM article WHERE serial = ?",
		    ARGUMENTS(NUMBER(serial)), err) == -1 ||
		db_run(db, "INSERT INTO gone VALUES (?, ?)",
		    ARGUMENTS(NUMBER(serial), NUMBER(c.key)), err) == -1))
		result = -1;
	arena_free(&arena);
	return result == -1 ? -1 : 0;
}
