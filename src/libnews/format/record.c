/* record.c - one record of a pack. */
#include "news/format/record.h"

#include "config.h"
#include "news/format/article.h"

#if NEWS_LIBDEFLATE
#include <libdeflate.h>
#else
#include <zlib.h>
#endif

#define START "#! rnews "
#define VERSION "1"
#define CHECK_DIGITS 8

/* The number of digits is even. */
static void
format_hex(char *to, size_t digits, uint64_t n)
{
	static const char hex[] = "0123456789abcdef";

	for (; digits > 0; digits -= 2, n >>= 8) {
		to[digits - 1] = hex[n & 15];
		to[digits - 2] = hex[n >> 4 & 15];
	}
}

static bool
parse_hex(struct slice text, size_t digits, uint64_t *n)
{
	*n = 0;
	if (text.len != digits)
		return false;
	for (size_t i = 0; i < digits; i++) {
		const char c = text.p[i];

		if (!is_digit(c) && (c < 'a' || c > 'f'))
			return false;
		*n = *n << 4 | (uint64_t)(is_digit(c) ? c - '0' : c - 'a' + 10);
	}
	return true;
}

void
pack_id_format(char to[PACK_DIGITS], uint64_t pack)
{
	format_hex(to, PACK_DIGITS, pack);
}

bool
pack_id_parse(struct slice text, uint64_t *pack)
{
	return parse_hex(text, PACK_DIGITS, pack);
}

static bool
statuses_valid(struct slice statuses)
{
	for (size_t i = 1; i < statuses.len; i++)
		if (statuses.p[i] != STATUS_LIVE &&
		    statuses.p[i] != STATUS_EXPIRED &&
		    statuses.p[i] != STATUS_CANCELLED)
			return false;
	return statuses.len >= 2 &&
	    (statuses.p[0] == PACK_ALL_LIVE ||
		statuses.p[0] == PACK_SOME_DEAD ||
		statuses.p[0] == PACK_TO_REWRITE);
}

bool
record_parse(struct slice text, struct record *r)
{
	const size_t end = slice_find(slice_head(text, RECORD_LINE_MAX), '\n');
	struct slice rest = slice_from(slice_head(text, end), sizeof START - 1);
	uint64_t size, key, arrival, check;

	if (!slice_starts(text, START) || end == text.len ||
	    end == RECORD_LINE_MAX ||
	    !slice_number(slice_cut(&rest, ' '), INT32_MAX, &size) ||
	    !slice_is(slice_cut(&rest, ' '), VERSION) ||
	    !pack_id_parse(slice_cut(&rest, ' '), &r->place.pack) ||
	    !slice_number(slice_cut(&rest, ' '), UINT32_MAX, &key) ||
	    !slice_number(slice_cut(&rest, ' '), INT64_MAX, &arrival))
		return false;
	r->link = slice_cut(&rest, ' ');
	if (!parse_hex(slice_cut(&rest, ' '), CHECK_DIGITS, &check) ||
	    !statuses_valid(rest))
		return false;
	if (slice_is(r->link, "-"))
		r->link.len = 0;
	r->place.key = (uint32_t)key;
	r->arrival = (int64_t)arrival;
	r->check = (uint32_t)check;
	r->size = (size_t)size;
	r->statuses = slice_from(rest, 1);
	r->line = slice_head(text, end + 1);
	r->text = slice_head(slice_from(text, end + 1), r->size);
	return true;
}

/* How much of a count line comes before its check. */
static size_t
before_check(struct slice line)
{
	while (line.p[line.len - 1] != ' ')
		line.len--;
	return line.len - 1 - CHECK_DIGITS;
}

uint32_t
record_crc(uint32_t check, struct slice text)
{
	/* Given no text at all, either library would start afresh. */
	if (text.len == 0)
		return check;
#if NEWS_LIBDEFLATE
	return libdeflate_crc32(check, text.p, text.len);
#else
	return (uint32_t)crc32(check, (const Bytef *)text.p, (uInt)text.len);
#endif
}

static uint32_t
check_of(struct slice line, struct slice text)
{
	return record_crc(record_crc(0, slice_head(line, before_check(line))),
	    text);
}

bool
record_is_sound(const struct record *r)
{
	return r->text.len == r->size && check_of(r->line, r->text) == r->check;
}

static void
skip_to_next_hash(struct slice *rest)
{
	*rest = slice_from(*rest, 1 + slice_find(slice_from(*rest, 1), '#'));
}

bool
record_seek(struct slice *rest, uint64_t pack, struct record *r)
{
	while (rest->len > 0 &&
	    !(record_parse(*rest, r) && r->place.pack == pack))
		skip_to_next_hash(rest);
	return rest->len > 0;
}

bool
record_next(struct slice *rest, uint64_t pack, struct record *r)
{
	for (; record_seek(rest, pack, r); skip_to_next_hash(rest))
		if (record_is_sound(r)) {
			*rest = slice_from(*rest, record_whole(r).len);
			return true;
		}
	return false;
}

bool
record_next_link(const struct record *r, struct record_link *l)
{
	struct slice word;

	if (l->count == 0)
		l->rest =
		    r->link.len > 0 ? r->link : header_find(r->text, "Xref");
	do
		if ((word = slice_word(&l->rest)).len == 0)
			return false;
	while (!link_parse(word, ':', &l->link));
	l->shared = ++l->count >= RECORD_MOST_STATUSES;
	l->status = r->statuses.p +
	    (l->count < r->statuses.len ? l->count : r->statuses.len) - 1;
	return true;
}

const char *
record_status_of(const struct record *r, struct link link)
{
	const char *status = NULL;

	for (struct record_link l = { 0 };
	     (status == NULL || *status != STATUS_LIVE) &&
	     record_next_link(r, &l);)
		if (l.link.number == link.number &&
		    slice_equal(l.link.group, link.group))
			status = l.status;
	return status;
}

bool
record_holds(const struct record *r, struct link link)
{
	const char *status = record_status_of(r, link);

	return status != NULL && *status == STATUS_LIVE;
}

void
record_format(struct buf *b, const struct record *r)
{
	buf_add_string(b, START);
	buf_add_number(b, r->size);
	buf_add_string(b, " " VERSION " ");
	pack_id_format(buf_reserve(b, PACK_DIGITS), r->place.pack);
	b->len += PACK_DIGITS;
	buf_add_char(b, ' ');
	buf_add_number(b, r->place.key);
	buf_add_char(b, ' ');
	buf_add_number(b, r->arrival > 0 ? (uint64_t)r->arrival : 0);
	buf_add_char(b, ' ');
	buf_add(b, r->link.len > 0 ? r->link : slice_of("-"));
	buf_add_string(b, " 00000000 ");
	buf_add_char(b, PACK_ALL_LIVE);
	buf_add(b, r->statuses);
	buf_add_char(b, '\n');
}

void
record_set_check(char *line, size_t line_len, struct slice head,
    struct slice body)
{
	const struct slice whole = { line, line_len };

	format_hex(line + before_check(whole), CHECK_DIGITS,
	    record_crc(check_of(whole, head), body));
}
