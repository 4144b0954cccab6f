/* openpgp.c - the framing of OpenPGP data: packets and armour. */
#include "news/format/openpgp.h"

#include "news/format/mime.h"

#define DASHES "-----"

bool
openpgp_number(struct slice *rest, size_t width, size_t *n)
{
	*n = 0;
	if (rest->len < width)
		return false;
	for (size_t i = 0; i < width; i++)
		*n = *n << 8 | (unsigned char)rest->p[i];
	*rest = slice_from(*rest, width);
	return true;
}

/* RFC 4880, 4.2.2. */
static bool
take_new_length(struct slice *rest, size_t *len)
{
	size_t first;

	if (!openpgp_number(rest, 1, &first))
		return false;
	if (first == 255)
		return openpgp_number(rest, 4, len);
	*len = first;
	if (first < 192)
		return true;
	if (first >= 224 || !openpgp_number(rest, 1, len))
		return false;
	*len += (first - 192) * 256 + 192;
	return true;
}

bool
packet_next(struct slice *rest, struct packet *p)
{
	struct slice s = *rest;
	size_t first, len;
	bool is_new;

	if (!openpgp_number(&s, 1, &first) || first < 0x80)
		return false;
	is_new = (first & 0x40) != 0;
	p->tag = (unsigned)(is_new ? first & 0x3f : first >> 2 & 0xf);
	if (is_new ? !take_new_length(&s, &len) :
		     (first & 3) == 3 ||
		    !openpgp_number(&s, (size_t)1 << (first & 3), &len))
		return false;
	if (len > s.len)
		return false;
	p->body = slice_head(s, len);
	p->whole = slice_head(*rest, rest->len - s.len + len);
	*rest = slice_from(s, len);
	return true;
}

bool
packet_is_one_signature(struct slice data)
{
	struct packet p;

	return packet_next(&data, &p) && p.tag == TAG_SIGNATURE &&
	    p.body.len > 0 && data.len == 0;
}

bool
armour_line_is(struct slice line, const char *edge, const char *kind)
{
	const char *const pieces[] = { DASHES, edge, " PGP ", kind };

	line = slice_trim(line);
	for (size_t i = 0; i < sizeof pieces / sizeof pieces[0]; i++) {
		if (!slice_starts(line, pieces[i]))
			return false;
		line = slice_from(line, strlen(pieces[i]));
	}
	return slice_is(line, DASHES);
}

bool
armour_decode(struct buf *b, struct slice *rest, const char *kind)
{
	struct slice data = *rest;

	while (rest->len > 0) {
		const struct slice line = slice_cut(rest, '\n');

		if (armour_line_is(line, "END", kind))
			return base64_decode(b,
			    slice_head(data, (size_t)(line.p - data.p)));
		/* A header, such as Version; these come before the data. */
		if (slice_has(line, ':') && line.p == data.p)
			data = *rest;
	}
	return false;
}
