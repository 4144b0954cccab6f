/* keyring.c - a set of OpenPGP public keys. */
#include "news/format/keyring.h"

#define KEY_BLOCK "PUBLIC KEY BLOCK"
#define CLASS_KEY_REVOCATION 0x20
#define KEYBOX_OPENPGP 2
/* Each is put beside every key. */
#define MOST_REVOCATIONS 100

/* What tells a part from every other: its place, its tag and its body. */
static struct slice
part_name(struct keyring *ring, const struct keypart *parent,
    const struct packet *p)
{
	const uintptr_t place[] = { (uintptr_t)parent, p->tag };
	char *name = arena_alloc(&ring->arena, sizeof place + p->body.len);

	memcpy(name, place, sizeof place);
	memcpy(name + sizeof place, p->body.p, p->body.len);
	return (struct slice){ name, sizeof place + p->body.len };
}

/* The part of parent that equals p, which is added if there is none. */
static struct keypart *
provide(struct keyring *ring, struct keypart *parent, const struct packet *p)
{
	struct keypart *part = arena_alloc(&ring->arena, sizeof *part);
	struct keypart *old =
	    table_add(&ring->known, part_name(ring, parent, p), part);
	struct slice copy;

	if (old != NULL)
		return old;
	*part = (struct keypart){ 0 };
	copy = arena_copy(&ring->arena, p->whole);
	(void)packet_next(&copy, &part->packet);
	*(parent->last != NULL ? &parent->last->next : &parent->parts) = part;
	parent->last = part;
	ring->revocation_count += parent == &ring->revocations;
	return part;
}

static bool
revokes_a_key(struct slice signature)
{
	const size_t at = signature.len > 0 && signature.p[0] < 4 ? 2 : 1;

	return signature.len > at && signature.p[at] == CLASS_KEY_REVOCATION;
}

static int
add_packets(struct keyring *ring, struct slice data, struct error *err)
{
	struct keypart *key = NULL, *signee = NULL;
	struct packet p;

	while (packet_next(&data, &p)) {
		if (p.tag == TAG_SECRET_KEY)
			return error_set(err, ERROR_DATA,
			    "it holds a secret key; export only the public one");
		if (p.tag == TAG_KEY)
			signee = key = provide(ring, &ring->keys, &p);
		else if (p.tag == TAG_SIGNATURE && revokes_a_key(p.body) &&
		    (key == NULL || signee != key))
			(void)provide(ring, &ring->revocations, &p);
		else if (key != NULL && p.tag == TAG_SIGNATURE)
			(void)provide(ring, signee, &p);
		else if (key != NULL &&
		    (p.tag == TAG_USER || p.tag == TAG_SUBKEY ||
			p.tag == TAG_ATTRIBUTE))
			signee = provide(ring, key, &p);
	}
	if (ring->revocation_count > MOST_REVOCATIONS)
		return error_set(err, ERROR_DATA,
		    "it has more than %d revocations apart from their keys",
		    MOST_REVOCATIONS);
	if (data.len > 0)
		return error_set(err, ERROR_DATA,
		    "it has text or damage among its keys");
	return 0;
}

/* A record of GnuPG's keybox: size, type, three bytes, offset and length. */
static int
add_keybox_record(struct keyring *ring, struct slice *data, struct error *err)
{
	struct slice fields = *data, record;
	size_t size, type, offset, len;

	if (!openpgp_number(&fields, 4, &size) ||
	    !openpgp_number(&fields, 4, &type) ||
	    !openpgp_number(&fields, 4, &offset) ||
	    !openpgp_number(&fields, 4, &len) || size < 16 || size > data->len)
		return error_set(err, ERROR_DATA, "its keybox is damaged");
	record = slice_head(*data, size);
	*data = slice_from(*data, size);
	if (type >> 24 != KEYBOX_OPENPGP)
		return 0;
	return add_packets(ring, slice_head(slice_from(record, offset), len),
	    err);
}

int
keyring_add(struct keyring *ring, struct slice data, struct error *err)
{
	while (data.len > 0 && data.p[0] == '\0')
		if (add_keybox_record(ring, &data, err) == -1)
			return -1;
	return add_packets(ring, data, err);
}

int
keyring_add_armoured(struct keyring *ring, struct slice text, struct error *err)
{
	struct buf data = { 0 };
	struct slice rest = text;
	size_t blocks = 0;
	int result = 0;

	while (rest.len > 0 && result == 0) {
		const struct slice line = slice_cut(&rest, '\n');

		/* A BOM may come before, or gpg's colon before a revocation. */
		if (!armour_line_is(slice_from(line, slice_find(line, '-')),
			"BEGIN", KEY_BLOCK))
			continue;
		if (slice_starts(line, ":"))
			result = error_set(err, ERROR_DATA,
			    "to use this revocation, delete the colon before it");
		else if (armour_decode(&data, &rest, KEY_BLOCK))
			result = add_packets(ring, buf_slice(&data), err);
		else
			result = error_set(err, ERROR_DATA,
			    "the armour is damaged or cut short");
		if (result == -1)
			error_wrap(err, "line %zu",
			    slice_count(slice_head(text,
					    (size_t)(line.p - text.p)),
				'\n') +
				1);
		data.len = 0;
		blocks++;
	}
	buf_free(&data);
	if (blocks == 0)
		return error_set(err, ERROR_DATA,
		    "it has no line -----BEGIN PGP " KEY_BLOCK
		    "-----, in plain ASCII with LF or CRLF after it");
	return result;
}

void
keyring_free(struct keyring *ring)
{
	table_free(&ring->known);
	arena_free(&ring->arena);
	*ring = (struct keyring){ 0 };
}

bool
keyring_is_binary(struct slice data)
{
	struct packet p;

	/* A BOM can be read as the start of a packet, but of no such packet. */
	return (data.len > 0 && data.p[0] == '\0') ||
	    (packet_next(&data, &p) && p.tag <= TAG_ATTRIBUTE);
}

const struct keypart *
keyring_find(struct keyring *ring, const struct keypart *key)
{
	return table_get(&ring->known,
	    part_name(ring, &ring->keys, &key->packet));
}

/* Add the parts that have this tag, each with its signatures. */
static void
format_parts(struct buf *b, const struct keypart *parent, unsigned tag)
{
	for (const struct keypart *p = parent->parts; p != NULL; p = p->next) {
		if (p->packet.tag != tag)
			continue;
		buf_add(b, p->packet.whole);
		for (const struct keypart *s = p->parts; s != NULL; s = s->next)
			buf_add(b, s->packet.whole);
	}
}

/* In the order of RFC 4880, 11.1.  extra has more signatures as its parts. */
static void
format_key(struct buf *b, const struct keypart *key,
    const struct keypart *extra)
{
	static const unsigned order[] = { TAG_SIGNATURE, TAG_USER,
		TAG_ATTRIBUTE, TAG_SUBKEY };

	buf_add(b, key->packet.whole);
	format_parts(b, extra, TAG_SIGNATURE);
	for (size_t i = 0; i < COUNT_OF(order); i++)
		format_parts(b, key, order[i]);
}

void
keyring_format(struct buf *b, const struct keyring *ring)
{
	static const struct keypart none;

	/* First, so that none can seem to belong to the key before it. */
	format_parts(b, &ring->revocations, TAG_SIGNATURE);
	for (const struct keypart *k = ring->keys.parts; k != NULL; k = k->next)
		format_key(b, k, &none);
}

void
keyring_format_key(struct buf *b, const struct keyring *ring,
    const struct keypart *key)
{
	format_key(b, key, &ring->revocations);
}

bool
key_is_pgp2(const struct keypart *key)
{
	const struct slice body = key->packet.body;

	return body.len > 0 && (body.p[0] == 2 || body.p[0] == 3);
}

/* The ID is the end of the modulus, which follows eight bytes and its size. */
bool
key_has_pgp2_id(const struct keypart *key, struct slice id)
{
	struct slice rest = slice_from(key->packet.body, 8);
	size_t bits, size;

	if (!key_is_pgp2(key) || !openpgp_number(&rest, 2, &bits) ||
	    (size = (bits + 7) / 8) < 8 || size > rest.len || id.len != 16)
		return false;
	for (size_t i = 0; i < 8; i++)
		if ((unsigned char)rest.p[size - 8 + i] !=
		    hex_digit(id.p[2 * i]) * 16 + hex_digit(id.p[2 * i + 1]))
			return false;
	return true;
}

struct slice
key_user(const struct keypart *key)
{
	for (const struct keypart *p = key->parts; p != NULL; p = p->next)
		if (p->packet.tag == TAG_USER)
			return p->packet.body;
	return (struct slice){ 0 };
}
