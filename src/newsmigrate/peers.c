/* peers.c - incoming.conf into nntp.access. */
#include <inttypes.h>

#include "clients.h"
#include "news/base/table.h"

#define PEER_KEYS                                                              \
	"hostname password identd patterns ignore skip comment email "         \
	"hold-time list max-connections nolist noresendid resendid streaming " \
	"xbatch"

/* A peer's line hides those for readers, so it must have their rights too. */
static struct rights
reading_rights(const struct clients *c, struct slice host)
{
	struct rights r = all_rights;

	for (size_t i = 0; i < c->count; i++) {
		const enum admission a = admission(c->readers[i].who, host);

		if (a != NOT_ADMITTED)
			r = rights_within(r, c->readers[i].rights);
		if (a == ADMITTED)
			return r;
	}
	return no_rights;
}

/* Why a peer cannot be let in just as INN did, or NULL. */
static const char *
peer_objection(const struct block *peer)
{
	if (block_text(peer, "identd", "").len > 0)
		return "ident is not asked; to do without, give the peer a line in nntp.access";
	if (block_truth(peer, "ignore", false, true))
		return "INN refused all its offers; to take them, give the peer a line in nntp.access";
	if (block_other_key(peer, PEER_KEYS) != NULL)
		return "it has an unknown key; give the peer a line in nntp.access";
	return NULL;
}

/* A peer on its way into nntp.access. */
struct peer {
	const struct block *block;
	struct slice name;
	struct buf login; /* that holds its password; empty if it has none */
	struct buf hash;
	struct buf options;
};

/* The site's hash stays if it fits, so that a second run changes nothing. */
static int
make_login(const struct clients *c, struct peer *p, struct slice password,
    struct error *err)
{
	const struct slice others = buf_slice(&c->passwords->text);

	buf_printf(&p->login, "%.*s@peer:", SLICE_ARGS(p->name));
	while (slice_search(others, buf_string(&p->login)) < others.len) {
		p->login.len--;
		buf_add_string(&p->login, "+:");
	}
	p->login.len--;
	/* innd has no TLS. */
	buf_printf(&p->options, "\tclear-password=%s", buf_string(&p->login));
	if (!passwd_verify(c->own, buf_slice(&p->login), password))
		return passwd_hash(&p->hash, password.p, err);
	buf_add(&p->hash, passwd_find(c->own, buf_slice(&p->login)));
	return 0;
}

/* Returns NULL, or why it is left out. */
static const char *
read_options(const struct clients *c, struct peer *p, struct error *err)
{
	const struct slice password = block_text(p->block, "password", "");
	struct buf groups = { 0 };

	add_patterns(&groups, block_text(p->block, "patterns", "*"));
	if (!slice_is(buf_slice(&groups), "all"))
		buf_printf(&p->options, "\tgroups=%s", buf_string(&groups));
	buf_free(&groups);
	if (password.len > 0 && make_login(c, p, password, err) == -1)
		return err->text;
	return NULL;
}

/* INN did not count a host's readers among its peer's connections. */
static bool
write_host(struct clients *c, struct peer *p, struct slice host)
{
	const size_t common = p->options.len;
	struct rights r = reading_rights(c, host);
	uint64_t most;
	bool written;

	if (slice_is(r.read, "-") && slice_is(r.post, "-") &&
	    slice_number(block_text(p->block, "max-connections", ""), INT32_MAX,
		&most) &&
	    most > 0)
		buf_printf(&p->options, "\tconnections=%" PRIu64, most);
	r.options = buf_slice(&p->options);
	written = write_rights(c, &p->block->line, host, r, p->name);
	p->options.len = common;
	return written;
}

/* INN takes a host for the first peer that has it; `taken' holds those. */
static void
convert_peer(struct clients *c, const struct block *b, struct table *taken)
{
	const char *objection = peer_objection(b);
	/* "ME" is INN's name for its own host, and in sys it means our site. */
	struct peer p = { .block = b,
		.name = slice_is_nocase(b->line.text, "ME") ?
		    slice_of("localhost") :
		    b->line.text };
	struct slice hosts = block_text(b, "hostname", b->line.text.p), host;
	bool written = false;
	struct buf who = { 0 };
	struct error err;

	if (objection != NULL ||
	    (objection = read_options(c, &p, &err)) != NULL)
		output_note(c->access, &b->line, "left out: %s", objection);
	else if (block_truth(b, "xbatch", false, true))
		output_note_key(c->access, block_find(b, "xbatch"),
		    "the peer must use IHAVE or streaming");
	while (slice_item(&hosts, ',', &host)) {
		who.len = 0;
		if (table_add(taken, host, c) != NULL || objection != NULL)
			continue;
		if (!slice_made_of(host, ".:-_") || !add_hosts(&who, host))
			output_note(c->access, &b->line,
			    "%.*s is left out: write a name or an address in nntp.access",
			    SLICE_ARGS(host));
		else
			written |= write_host(c, &p, host);
	}
	/* Without a line that names it, it would be a login like any other. */
	if (written && p.login.len > 0)
		(void)output_line(c->passwords, &b->line, "%s:%s",
		    buf_string(&p.login), buf_string(&p.hash));
	buf_free(&who);
	buf_free(&p.login);
	buf_free(&p.hash);
	buf_free(&p.options);
}

void
convert_peers(struct clients *c, const struct block *top)
{
	struct table taken = { 0 };

	for (const struct block *b = top->next; b != NULL; b = b->next)
		if (slice_is_nocase(b->type, "peer") &&
		    !block_truth(b, "skip", false, true))
			convert_peer(c, b, &taken);
	table_free(&taken);
}
