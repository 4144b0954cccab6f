/* bans.c - who may not post. */
#include "news/post/bans.h"

#include "news/base/draft.h"
#include "news/nntp/access.h"
#include "news/nntp/passwd.h"
#include "news/site/lock.h"
#include "news/site/statefile.h"

static const struct state_format format = { "#tidings-bans", 1, STATE_EDITED,
	NULL };

static bool
parse_block(struct buf *b, struct slice text)
{
	struct slice length = text;
	char first[ADDRESS_TEXT_SIZE];
	struct error ignored;
	struct address a;

	if (!address_parse(slice_cut(&length, '/'), &a) ||
	    slice_has(text, ',') || who_check(text, &ignored) == -1)
		return false;
	if (length.len == 0 && !address_is_v4(a)) {
		a = address_subscriber(a);
		length = slice_of("64");
	}
	address_format(a, first);
	buf_printf(b, "%s%s%.*s", first, length.len > 0 ? "/" : "",
	    SLICE_ARGS(length));
	return true;
}

bool
poster_name_parse(struct buf *b, struct slice text)
{
	struct slice name = text;
	const struct slice kind = slice_cut(&name, ':');

	if (slice_is_nocase(kind, "user") && passwd_name_valid(name))
		buf_printf(b, "user:%.*s", SLICE_ARGS(name));
	else if (slice_is_nocase(kind, "local") && slice_made_of(name, "._-$"))
		buf_printf(b, "local:%.*s", SLICE_ARGS(name));
	else
		return parse_block(b, text);
	return true;
}

void
poster_name_format(struct buf *b, struct slice person, struct slice address)
{
	if (person.len > 0)
		buf_printf(b, "%s%.*s",
		    slice_has(person, ':') ? "" : "local:", SLICE_ARGS(person));
	else if (!parse_block(b, address))
		buf_add_string(b, "127.0.0.1");
}

bool
poster_name_fits(struct slice name, struct slice person, struct slice address)
{
	struct caller c = { 0 };

	if (slice_take(&name, "local:") || slice_starts(name, "user:"))
		return slice_equal(name, person);
	/* Such a client came by a local socket, which counts as loopback. */
	if (person.len + address.len == 0)
		address = slice_of("127.0.0.1");
	return address_parse(address, &c.address) && who_includes(name, &c);
}

static bool
parse_line(struct buf *name, struct slice line)
{
	name->len = 0;
	return poster_name_parse(name, slice_trim(settings_uncomment(line)));
}

struct reading {
	void (*visit)(void *context, struct slice name);
	void *context;
	struct buf name;
};

static int
read_line(void *context, struct slice line, unsigned number, struct error *err)
{
	struct reading *r = context;

	(void)number;
	if (!parse_line(&r->name, line))
		return settings_refuse(err,
		    "write one poster to a line, as user:LOGIN, local:ACCOUNT, an address or a block");
	r->visit(r->context, buf_slice(&r->name));
	return 0;
}

int
bans_each(const struct site *site,
    void (*visit)(void *context, struct slice name), void *context,
    struct error *err)
{
	struct reading r = { visit, context, { 0 } };
	const int result =
	    state_each_line(&format, &site->ctl, BANS_FILE, read_line, &r, err);

	buf_free(&r.name);
	return result == -1 ? -1 : 0;
}

struct search {
	struct slice person, address, name;
	bool found;
};

static void
seek_poster(void *context, struct slice name)
{
	struct search *s = context;

	s->found |= poster_name_fits(name, s->person, s->address);
}

int
bans_include(const struct site *site, struct slice person, struct slice address,
    struct error *err)
{
	struct search s = { .person = person, .address = address };

	return bans_each(site, seek_poster, &s, err) == -1 ? -1 : s.found;
}

static void
seek_name(void *context, struct slice name)
{
	struct search *s = context;

	s->found |= slice_equal(name, s->name);
}

/* The admin's comments stay. */
static int
rewrite(const struct site *site, struct slice name, bool banned,
    struct error *err)
{
	struct buf old = { 0 }, text = { 0 }, other = { 0 };
	int result = lock_provide(&site->ctl, BANS_FILE, err);
	struct slice rest;

	if (result == 0)
		result = file_load(&site->ctl, BANS_FILE, &old, err);
	if (old.len == 0) {
		state_heading(&text, &format);
		buf_add_char(&text, '\n');
	}
	for (rest = buf_slice(&old); rest.len > 0;) {
		const struct slice line = settings_take_line(&rest);

		if (!parse_line(&other, line) ||
		    !slice_equal(buf_slice(&other), name))
			buf_printf(&text, "%.*s\n", SLICE_ARGS(line));
	}
	/* A final backslash would join our line to the one above. */
	if (banned)
		buf_printf(&text, "%s%.*s\n",
		    slice_ends(buf_slice(&text), "\\\n") ? "\n" : "",
		    SLICE_ARGS(name));
	if (result != -1)
		result =
		    file_replace(&site->ctl, BANS_FILE, buf_slice(&text), err);
	buf_free(&old);
	buf_free(&text);
	buf_free(&other);
	return result;
}

int
bans_set(const struct site *site, struct slice name, bool banned,
    struct error *err)
{
	struct search s = { .name = name };
	struct file lock;
	int result;

	if (lock_take(&lock, &site->ctl, LOCK_PASSWD, true, err) == -1)
		return -1;
	if ((result = bans_each(site, seek_name, &s, err)) == 0)
		result = s.found != banned ? rewrite(site, name, banned, err) :
					     site_sync_names(site, err);
	lock_release(&lock);
	return result == -1 ? -1 : s.found != banned;
}
