/* access.c - readers.conf into nntp.access, but for its logins. */
#include <stdlib.h>

#include "clients.h"
#include "hosts.h"
#include "news/nntp/access.h"

#define MOST_BLOCKS 1000

bool
is_auth(const struct block *b)
{
	return slice_is_nocase(b->type, "auth") &&
	    !slice_is_nocase(b->parent->type, "auth");
}

void
write_rights(struct clients *c, const struct line *from, struct slice who,
    struct rights r, struct slice peer)
{
	const bool approves = !slice_is(r.approve, "-");

	/* With no line at all, these clients would get a later one's rights. */
	if (!output_line(c->access, from, "%.*s\t%.*s\t%.*s\t%.*s%s%.*s%s",
		SLICE_ARGS(who), SLICE_ARGS(r.read), SLICE_ARGS(r.post),
		SLICE_ARGS(peer), approves ? "\t" : "",
		SLICE_ARGS(approves ? r.approve : slice_of("")),
		r.newnews || slice_is(r.read, "-") ? "" : "\t" NO_NEWNEWS) &&
	    slice_is(peer, "-") &&
	    !output_line(c->access, from, "%.*s\t-\t-\t-", SLICE_ARGS(who)))
		(void)output_line(c->access, from, "any\t-\t-\t-");
}

static void
bar_from_logins(struct clients *c, struct slice lists, bool exact)
{
	struct slice who, host;

	c->bars_known &= exact;
	while (slice_item(&lists, ' ', &who))
		while (slice_item(&who, ',', &host))
			if (host.p[0] != '!')
				buf_printf(&c->bars, ",!%.*s",
				    SLICE_ARGS(host));
}

static bool
rejects_anyone(const struct grant *g)
{
	while (g != NULL && !g->rights.rejected)
		g = g->earlier;
	return g != NULL;
}

static void
add_reader(struct clients *c, struct reader r)
{
	c->readers = mem_grow(c->readers, c->count, &c->room, sizeof r);
	c->readers[c->count++] = r;
}

/* Work out the lines for an auth block's default identity. */
static void
read_default(struct clients *c, const struct block *auth,
    struct rights *ceiling)
{
	const struct value *name = block_find(auth, "default");
	const bool sometimes = block_find(auth, "localaddress") != NULL ||
	    block_truth(auth, "require_encryption", false, true) ||
	    block_truth(auth, "require_ssl", false, true);
	struct reader r = { auth, { 0 }, no_rights };
	struct buf hosts = { 0 };
	struct slice lists;
	bool exact;

	if (is_programmed(auth)) {
		output_note(c->access, &auth->line,
		    "a program or an unknown key decides here, so these clients get nothing; write their rights in nntp.access");
		r.rights.rejected = rejects_anyone(c->grants);
	} else if (name != NULL) {
		r.rights = rights_of(c->grants, auth, name->line.text);
	} else {
		return;
	}
	exact = add_hosts(&hosts,
	    readers_list(c->folder, block_text(auth, "hosts", "*")));
	lists = arena_copy(&c->folder->arena, buf_slice(&hosts));
	buf_free(&hosts);
	if (r.rights.rejected)
		bar_from_logins(c, lists, exact);
	if (!rights_equal(rights_within(r.rights, *ceiling), r.rights))
		output_note(c->access, &auth->line,
		    "these clients get less than INN gave, since a later block that was left out may have given them less; see nntp.access");
	r.rights = rights_within(r.rights, *ceiling);
	if (sometimes || !exact) {
		output_note(c->access, &auth->line,
		    "%s; write their addresses in nntp.access",
		    sometimes ?
			"left out: clients cannot be told by TLS or by the address that they call" :
			"some hosts are left out: only addresses, blocks and whole names can be given here");
		*ceiling = r.rights;
	}
	while (!sometimes && slice_item(&lists, ' ', &r.who))
		add_reader(c, r);
}

static void
note_keys(struct clients *c, const struct block *b)
{
	for (const struct value *v = b->last; v != b->inherited;
	     v = v->earlier) {
		if (slice_is_one_of(v->key, LACKING_KEYS))
			output_note_key(c->access, v,
			    "news.conf(5) has what can be set, for all clients alike");
		else if (!slice_is_one_of(v->key, READERS_KEYS "program log"))
			output_note_key(c->access, v,
			    "it is unknown, so its block grants nothing; write the rights in nntp.access");
		else if (slice_is_nocase(v->key, "access") &&
		    (slice_has(v->line.text, 'I') ||
			slice_has(v->line.text, 'L')))
			output_note(c->access, &v->line,
			    "the letters I and L are not carried over: only a peer may use IHAVE, and nobody posts to a closed group");
	}
}

/* In readers.conf the last match decides; in nntp.access, the first. */
static int
read_readers(struct clients *c, const struct inn *inn, struct error *err)
{
	struct rights ceiling = all_rights;
	const struct block *b;
	size_t count = 0;

	note_keys(c, c->top);
	for (b = c->top->next; b != NULL; b = b->next) {
		if (++count > MOST_BLOCKS)
			return line_refuse(err, &b->line, "more than %d blocks",
			    MOST_BLOCKS);
		if (!slice_is_one_of(b->type, "group auth access res"))
			return line_refuse(err, &b->line,
			    "a block here is a group, auth or access, not `%.40s'",
			    b->type.p);
		note_keys(c, b);
	}
	c->grants = grants_read(inn, c->top);
	for (b = c->top->earlier; b != NULL; b = b->earlier)
		if (is_auth(b))
			read_default(c, b, &ceiling);
	return 0;
}

static void
write_readers(struct clients *c)
{
	bool has_loopback = false;

	for (size_t i = 0; i < c->count; i++) {
		const struct reader *r = &c->readers[i];

		write_rights(c, &r->auth->line, r->who, r->rights,
		    slice_of("-"));
		has_loopback |=
		    admission(r->who, slice_of("127.0.0.1")) == ADMITTED;
		if (slice_is(r->who, "any"))
			break;
	}
	/* With no line for this host, inews would let its users post. */
	if (!has_loopback)
		write_rights(c, &c->top->line, slice_of("127.0.0.1,::1"),
		    no_rights, slice_of("-"));
}

int
convert_access(const struct inn *inn, struct output *access,
    struct output *passwords, struct error *err)
{
	struct clients c = { .folder = inn->folder,
		.access = access,
		.passwords = passwords,
		.has_tls = inn->has_tls,
		.bars_known = true };
	const struct block *incoming;
	const int peers =
	    blocks_read(c.folder, "incoming.conf", &incoming, err);
	int result = peers == -1 ?
	    -1 :
	    blocks_read(c.folder, "readers.conf", &c.top, err);

	if (result == -1 || (result == FILE_ABSENT && peers == FILE_ABSENT))
		return result == -1 ? -1 : 0;
	output_comment(access, slice_of("who, read, post, peer, approve"));
	if ((result = read_readers(&c, inn, err)) == 0 &&
	    (result = convert_logins(&c, err)) == 0) {
		convert_peers(&c, incoming);
		write_readers(&c);
	}
	free(c.readers);
	buf_free(&c.bars);
	return result;
}
