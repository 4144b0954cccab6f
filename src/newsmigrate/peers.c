/* peers.c - incoming.conf into nntp.access. */
#include "clients.h"
#include "hosts.h"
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
	if (block_text(peer, "password", "").len > 0)
		return "a peer cannot need both a host and a password; give it a login with newspasswd, and a user: line in nntp.access";
	if (block_text(peer, "identd", "").len > 0)
		return "ident is not asked; to do without, give the peer a line in nntp.access";
	if (!slice_is(slice_trim(block_text(peer, "patterns", "*")), "*"))
		return "patterns cannot be set for one peer; put them on ME in sys, and give the peer a line in nntp.access";
	if (block_truth(peer, "ignore", false, true))
		return "INN refused all its offers; to take them, give the peer a line in nntp.access";
	if (block_other_key(peer, PEER_KEYS) != NULL)
		return "it has an unknown key; give the peer a line in nntp.access";
	return NULL;
}

/* INN takes a host for the first peer that has it; `taken' holds those. */
static void
convert_peer(struct clients *c, const struct block *peer, struct table *taken)
{
	const char *objection = peer_objection(peer);
	/* "ME" is INN's name for its own host, and in sys it means our site. */
	const struct slice name = slice_is_nocase(peer->line.text, "ME") ?
	    slice_of("localhost") :
	    peer->line.text;
	struct slice hosts = block_text(peer, "hostname", peer->line.text.p),
		     host;
	struct buf who = { 0 };

	if (objection != NULL)
		output_note(c->access, &peer->line, "left out: %s", objection);
	else if (block_truth(peer, "xbatch", false, true))
		output_note_key(c->access, block_find(peer, "xbatch"),
		    "the peer must use IHAVE or streaming");
	while (slice_item(&hosts, ',', &host)) {
		who.len = 0;
		if (table_add(taken, host, c) != NULL || objection != NULL)
			continue;
		if (slice_made_of(host, ".:-_") && add_hosts(&who, host))
			write_rights(c, &peer->line, host,
			    reading_rights(c, host), name);
		else
			output_note(c->access, &peer->line,
			    "%.*s is left out: write a name or an address in nntp.access",
			    SLICE_ARGS(host));
	}
	buf_free(&who);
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
