/* access.c - readers.conf into nntp.access, but for its logins. */
#include <inttypes.h>
#include <stdlib.h>

#include "clients.h"
#include "news/nntp/access.h"

#define MOST_BLOCKS 1000

bool
is_auth(const struct block *b)
{
	return slice_is_nocase(b->type, "auth") &&
	    !slice_is_nocase(b->parent->type, "auth");
}

bool
write_rights(struct clients *c, const struct line *from, struct slice who,
    struct rights r, struct slice peer)
{
	const bool reads = !slice_is(r.read, "-"),
		   posts = !slice_is(r.post, "-");
	struct buf more = { 0 };
	bool written;

	if (!slice_is(r.approve, "-"))
		buf_printf(&more, "\t%.*s", SLICE_ARGS(r.approve));
	if (reads && !r.newnews)
		buf_add_string(&more, "\t" NO_NEWNEWS);
	/* A reader's timeout is not meant for a peer on the same host. */
	if (r.timeout > 0 && slice_is(peer, "-"))
		buf_printf(&more, "\ttimeout=%" PRIu64, r.timeout);
	if (posts && r.max_post > 0)
		buf_printf(&more, "\tmax-post=%" PRIu64, r.max_post);
	buf_add(&more, r.options);
	written = output_line(c->access, from, "%.*s\t%.*s\t%.*s\t%.*s%s",
	    SLICE_ARGS(who), SLICE_ARGS(r.read), SLICE_ARGS(r.post),
	    SLICE_ARGS(peer), buf_string(&more));
	buf_free(&more);
	/* With no line at all, these clients would get a later one's rights. */
	if (!written && slice_is(peer, "-") &&
	    !output_line(c->access, from, "%.*s\t-\t-\t-", SLICE_ARGS(who)))
		(void)output_line(c->access, from, "any\t-\t-\t-");
	return written;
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
		if (slice_is_one_of(v->key, LACKING_KEYS) ||
		    (slice_is_one_of(v->key, LIMIT_KEYS) &&
			!slice_number(v->line.text, INT32_MAX,
			    &(uint64_t){ 0 })))
			output_note_key(c->access, v,
			    "nntp.access(5) and news.conf(5) have what can be set");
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

		(void)write_rights(c, &r->auth->line, r->who, r->rights,
		    slice_of("-"));
		has_loopback |=
		    admission(r->who, slice_of("127.0.0.1")) == ADMITTED;
		if (slice_is(r->who, "any"))
			break;
	}
	/* With no line for this host, inews would let its users post. */
	if (!has_loopback)
		(void)write_rights(c, &c->top->line, slice_of("127.0.0.1,::1"),
		    no_rights, slice_of("-"));
}

int
convert_access(const struct inn *inn, struct output out[OUT_COUNT],
    struct error *err)
{
	struct clients c = { .folder = inn->folder,
		.access = &out[OUT_ACCESS],
		.passwords = &out[OUT_PASSWORDS],
		.conf = &out[OUT_CONF],
		.secrets = inn->has_user_locks ? &out[OUT_SECRETS] : NULL,
		.own = &inn->own,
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
	output_comment(c.access, slice_of("who, read, post, peer, approve"));
	if ((result = read_readers(&c, inn, err)) == 0 &&
	    (result = convert_logins(&c, err)) == 0) {
		convert_peers(&c, incoming);
		write_readers(&c);
	}
	free(c.readers);
	buf_free(&c.bars);
	return result;
}
