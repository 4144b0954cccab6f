/*
 * access.c - readers.conf, its password files and incoming.conf into
 * nntp.access and nntp.passwd.
 *
 * A client whose line we cannot write falls through to later lines.  So those
 * are held under a ceiling: the rights that it would have had.
 */
#include <stdlib.h>

#include "convert.h"
#include "news/base/file.h"
#include "news/base/table.h"
#include "news/nntp/access.h"
#include "rights.h"

#define MOST_BLOCKS 1000
#define MOST_LOGINS 100000
#define LOGINS_TO_A_LINE 8

/* A line for clients that have not logged in. */
struct reader {
	const struct block *auth;
	struct slice who;
	struct rights rights;
};

struct login {
	struct slice name, hash;
	struct rights rights; /* until it is written, its ceiling */
	bool written;
};

struct conversion {
	struct folder *folder;
	const struct block *top; /* of readers.conf */
	struct output *access, *passwords;
	struct reader *readers;
	size_t count, room;
	struct buf bars; /* ",!host" for each that INN hung up on */
	bool bars_known; /* if not, no login is written */
	bool has_tls;
	struct table logins;
	struct buf users; /* of the line for logins that is being made */
	struct rights users_rights;
};

static bool
is_auth(const struct block *b)
{
	return slice_is_nocase(b->type, "auth") &&
	    !slice_is_nocase(b->parent->type, "auth");
}

/* Does a program of INN's decide who the client is, or what it may do? */
static bool
is_programmed(const struct block *auth)
{
	static const char *const keys[] = { "res", "perl_access",
		"python_access", "python_dynamic" };

	for (size_t i = 0; i < COUNT_OF(keys); i++)
		if (block_find(auth, keys[i]) != NULL)
			return true;
	return auth->next != NULL && auth->next->parent == auth;
}

static void
write_line(struct conversion *c, const struct line *from, struct slice who,
    struct rights r, struct slice peer)
{
	const bool approves = !slice_is(r.approve, "-");

	(void)output_line(c->access, from, "%.*s\t%.*s\t%.*s\t%.*s%s%.*s",
	    SLICE_ARGS(who), SLICE_ARGS(r.read), SLICE_ARGS(r.post),
	    SLICE_ARGS(peer), approves ? "\t" : "",
	    SLICE_ARGS(approves ? r.approve : slice_of("")));
}

static void
bar_from_logins(struct conversion *c, struct slice who, bool exact)
{
	struct slice host;

	c->bars_known &= exact;
	while (slice_item(&who, ',', &host))
		if (host.p[0] != '!')
			buf_printf(&c->bars, ",!%.*s", SLICE_ARGS(host));
}

/* Work out the line for an auth block's default identity. */
static void
read_default(struct conversion *c, const struct block *auth,
    struct rights *ceiling)
{
	const struct value *name = block_find(auth, "default");
	const bool sometimes = block_find(auth, "localaddress") != NULL ||
	    block_truth(auth, "require_encryption", false, true) ||
	    block_truth(auth, "require_ssl", false, true);
	struct reader r = { auth, { 0 }, no_rights };
	struct buf who = { 0 };
	bool exact;

	if (is_programmed(auth))
		output_note(c->access, &auth->line,
		    "a program decides here, so these clients get nothing; write their rights in nntp.access");
	else if (name != NULL)
		r.rights = rights_of(c->folder, c->top, auth, name->line.text);
	else
		return;
	exact = add_hosts(&who, block_text(auth, "hosts", "*"));
	r.who = arena_copy(&c->folder->arena, buf_slice(&who));
	buf_free(&who);
	if (r.rights.rejected)
		bar_from_logins(c, r.who, exact);
	if (!rights_equal(rights_within(r.rights, *ceiling), r.rights))
		output_note(c->access, &auth->line,
		    "these clients get less than INN gave, since a later block that was left out may have given them less; see nntp.access");
	r.rights = rights_within(r.rights, *ceiling);
	if (sometimes || !exact) {
		output_note(c->access, &auth->line,
		    "%s; write their addresses in nntp.access",
		    sometimes ?
			"left out: clients cannot be told by TLS or by the address that they call" :
			"some hosts are left out: names cannot be patterns here");
		*ceiling = r.rights;
	}
	if (sometimes || r.who.len == 0)
		return;
	c->readers = mem_grow(c->readers, c->count, &c->room, sizeof r);
	c->readers[c->count++] = r;
}

static void
write_users(struct conversion *c, const struct line *from)
{
	if (c->users.len == 0)
		return;
	buf_add(&c->users, buf_slice(&c->bars));
	write_line(c, from, slice_from(buf_slice(&c->users), 1),
	    c->users_rights, slice_of("-"));
	c->users.len = 0;
}

/* line is "name:hash".  If not usable, it only lowers that login's ceiling. */
static void
read_login(struct conversion *c, const struct block *auth,
    const struct line *line, bool usable)
{
	struct slice field[3];
	struct login *l;

	(void)line_fields(line->text, field, 3);
	if ((l = table_get(&c->logins, field[0])) == NULL) {
		l = arena_alloc(&c->folder->arena, sizeof *l);
		*l = (struct login){ field[0], field[1], all_rights, false };
		(void)table_add(&c->logins, l->name, l);
	}
	if (l->written) {
		if (!slice_equal(l->hash, field[1]))
			output_note(c->passwords, line,
			    "left out: this login has a password already; newspasswd can add it under another name");
		return;
	}
	l->rights = rights_within(l->rights,
	    is_programmed(auth) ? no_rights :
				  rights_of(c->folder, c->top, auth, l->name));
	if (!usable)
		return;
	l->written = true;
	l->hash = field[1];
	if (!output_line(c->passwords, line, "%.*s:%.*s", SLICE_ARGS(l->name),
		SLICE_ARGS(l->hash)))
		return;
	if (!rights_equal(l->rights, c->users_rights) ||
	    slice_count(buf_slice(&c->users), ',') == LOGINS_TO_A_LINE)
		write_users(c, &auth->line);
	buf_printf(&c->users, ",user:%.*s", SLICE_ARGS(l->name));
	c->users_rights = l->rights;
}

/* The file of "ckpasswd -f FILE", with a NUL after it; else nothing. */
static struct slice
password_file(struct slice command)
{
	const struct slice program = slice_word(&command);

	if ((!slice_is(program, "ckpasswd") &&
		!slice_ends(program, "/ckpasswd")) ||
	    !slice_starts(command = slice_trim(command), "-f"))
		return slice_of("");
	command = slice_trim(slice_from(command, 2));
	return slice_has(command, ' ') ? slice_of("") : command;
}

static int
read_logins(struct conversion *c, const struct block *auth,
    const struct value *v, struct error *err)
{
	const struct slice name =
	    arena_copy(&c->folder->arena, password_file(v->line.text));
	const bool usable = c->bars_known && !is_programmed(auth) &&
	    slice_is(slice_trim(block_text(auth, "hosts", "*")), "*") &&
	    block_find(auth, "localaddress") == NULL;
	struct line rest, line;
	int result;

	if (name.len == 0 || !slice_is_nocase(v->key, "auth")) {
		output_note(c->access, &v->line,
		    "left out: only the files of `ckpasswd -f' can be read; add these users with newspasswd");
		return 0;
	}
	if ((result = folder_read(c->folder, name.p, &rest, err)) == -1)
		return -1;
	if (result == FILE_ABSENT)
		output_note(c->access, &v->line,
		    "left out: there is no such file; add these users with newspasswd");
	else if (!usable)
		output_note(c->access, &v->line,
		    "left out: a login cannot be tied to hosts or programs here; to allow it from anywhere, use newspasswd and user: in nntp.access");
	else if (!c->has_tls)
		output_note(c->access, &v->line,
		    "these logins need TLS here; set tls-certificate and tls-key, or nntp-clear-logins, in news.conf");
	while (line_next(&rest, &line)) {
		if (c->logins.count == MOST_LOGINS)
			return line_refuse(err, &line, "more than %d logins",
			    MOST_LOGINS);
		read_login(c, auth, &line, usable);
	}
	write_users(c, &auth->line);
	return 0;
}

static void
note_unused_keys(struct conversion *c, const struct block *access)
{
	static const char known[] =
	    "users,newsgroups,read,post,access,key,reject_with,addcanlockuser";

	for (const struct value *v = access->last; v != NULL; v = v->earlier) {
		struct slice rest = slice_of(known), key;
		bool used = false;

		while (!used && slice_item(&rest, ',', &key))
			used = slice_equal_nocase(key, v->key);
		if (!used)
			output_note(c->access, &v->line,
			    "%.*s is not carried over; news.conf(5) has what can be set, for all clients alike",
			    SLICE_ARGS(v->key));
	}
}

/* In readers.conf the last match decides; in nntp.access, the first. */
static int
convert_readers(struct conversion *c, struct error *err)
{
	struct rights ceiling = all_rights;
	const struct block *b;
	size_t count = 0;

	for (b = c->top->earlier; b != NULL; b = b->earlier) {
		if (++count > MOST_BLOCKS)
			return line_refuse(err, &b->line, "more than %d blocks",
			    MOST_BLOCKS);
		if (is_auth(b))
			read_default(c, b, &ceiling);
		else if (slice_is_nocase(b->type, "access"))
			note_unused_keys(c, b);
	}
	for (b = c->top->earlier; b != NULL; b = b->earlier)
		for (const struct value *v = b->last; is_auth(b) && v != NULL;
		     v = v->earlier)
			if ((slice_is_nocase(v->key, "auth") ||
				slice_ends(v->key, "_auth")) &&
			    read_logins(c, b, v, err) == -1)
				return -1;
	return 0;
}

/* A name that cannot be looked up admits nobody, and bars everybody. */
static int
no_lookup(void *context, struct address a, const char *host)
{
	(void)context;
	(void)a;
	(void)host;
	return -1;
}

static bool
surely_admits(struct slice who, struct slice host)
{
	struct caller client = { .is_host = no_lookup };
	const bool bars = slice_has(who, '!');
	struct slice item;

	if (address_parse(host, &client.address) && who_includes(who, &client))
		return true;
	while (!bars && slice_item(&who, ',', &item))
		if (slice_is(item, "any") || slice_equal_nocase(item, host))
			return true;
	return false;
}

/* A peer's line hides those for readers, so it must have their rights too. */
static struct rights
reading_rights(const struct conversion *c, struct slice host)
{
	struct rights r = all_rights;

	for (size_t i = 0; i < c->count; i++) {
		r = rights_within(r, c->readers[i].rights);
		if (surely_admits(c->readers[i].who, host))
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
	return NULL;
}

static void
convert_peer(struct conversion *c, const struct block *peer)
{
	const char *objection = peer_objection(peer);
	/* "ME" is INN's name for its own host, and in sys it means our site. */
	const struct slice name = slice_is_nocase(peer->line.text, "ME") ?
	    slice_of("localhost") :
	    peer->line.text;
	struct slice hosts = block_text(peer, "hostname", peer->line.text.p),
		     host;
	struct buf who = { 0 };

	if (objection != NULL) {
		output_note(c->access, &peer->line, "left out: %s", objection);
		return;
	}
	while (slice_item(&hosts, ',', &host)) {
		who.len = 0;
		if (slice_made_of(host, ".:-_") && add_hosts(&who, host))
			write_line(c, &peer->line, host,
			    reading_rights(c, host), name);
		else
			output_note(c->access, &peer->line,
			    "%.*s is left out: write a name or an address in nntp.access",
			    SLICE_ARGS(host));
	}
	buf_free(&who);
}

int
convert_access(const struct inn *inn, struct output *access,
    struct output *passwords, struct error *err)
{
	struct conversion c = { .folder = inn->folder,
		.access = access,
		.passwords = passwords,
		.has_tls = block_find(inn->conf, "tlscertfile") != NULL,
		.bars_known = true };
	const struct block *b;
	const int peers = blocks_read(c.folder, "incoming.conf", &b, err);
	int result = peers == -1 ?
	    -1 :
	    blocks_read(c.folder, "readers.conf", &c.top, err);

	if (result == -1 || (result == FILE_ABSENT && peers == FILE_ABSENT))
		return result == -1 ? -1 : 0;
	/*
	 * Even with no lines, for without the file this host could read and
	 * post.
	 */
	output_comment(access, slice_of("who, read, post, peer, approve"));
	result = convert_readers(&c, err);
	while (result == 0 && (b = b->next) != NULL)
		if (slice_is_nocase(b->type, "peer") &&
		    !block_truth(b, "skip", false, true))
			convert_peer(&c, b);
	for (size_t i = 0; i < c.count; i++)
		write_line(&c, &c.readers[i].auth->line, c.readers[i].who,
		    c.readers[i].rights, slice_of("-"));
	free(c.readers);
	buf_free(&c.bars);
	buf_free(&c.users);
	table_free(&c.logins);
	return result;
}
