/* logins.c - the password files of readers.conf, and their users' rights. */
#include <stdlib.h>

#include "clients.h"
#include "news/base/file.h"
#include "news/base/table.h"
#include "news/nntp/passwd.h"

#define MOST_LOGINS 100000
#define MOST_UNREAD 16
#define LOGINS_TO_A_LINE 8

struct login {
	struct slice name, hash;
	struct rights rights; /* until it is written, its ceiling */
	bool written;
};

struct logins {
	struct clients *c;
	struct table by_name;
	/* Blocks that take passwords.  Those unread may have taken anyone's. */
	const struct block **checking, *unread[MOST_UNREAD];
	size_t checking_count, unread_count;
	const struct line *usable; /* a block whose logins are written */
	struct rights others;	   /* of a login that has no line */
	struct buf users;	   /* of the line that is being made */
	struct rights users_rights;
};

static bool
is_check(const struct value *v)
{
	return slice_is_one_of(v->key, "auth perl_auth python_auth");
}

static void
write_users(struct logins *s, const struct line *from)
{
	if (s->users.len == 0)
		return;
	buf_add(&s->users, buf_slice(&s->c->bars));
	(void)write_rights(s->c, from, slice_from(buf_slice(&s->users), 1),
	    s->users_rights, slice_of("-"));
	s->users.len = 0;
}

static void
add_user(struct logins *s, const struct line *from, struct slice name,
    struct rights r)
{
	if (!rights_equal(r, s->users_rights) ||
	    slice_count(buf_slice(&s->users), ',') == LOGINS_TO_A_LINE)
		write_users(s, from);
	buf_printf(&s->users, ",user:%.*s", SLICE_ARGS(name));
	s->users_rights = r;
}

static struct login *
find_login(struct logins *s, struct slice name)
{
	struct login *l = table_get(&s->by_name, name);

	if (l == NULL) {
		l = arena_alloc(&s->c->folder->arena, sizeof *l);
		*l = (struct login){ name, { 0 }, all_rights, false };
		(void)table_add(&s->by_name, name, l);
	}
	return l;
}

/* Lower a login's rights to what each of these blocks would give it. */
static void
bound(const struct logins *s, struct login *l,
    const struct block *const *blocks, size_t count)
{
	if (count > MOST_UNREAD)
		l->rights = no_rights;
	for (size_t i = 0; i < count && count <= MOST_UNREAD; i++)
		l->rights = rights_within(l->rights,
		    rights_of(s->c->grants, blocks[i], l->name));
}

/* Only a login that INN had is given the keys to that identity's posts. */
static void
write_identity(struct output *o, const struct block *auth, struct slice name)
{
	buf_printf(&o->text, "login %.*s ", SLICE_ARGS(name));
	add_identity(&o->text, auth, name);
	buf_add_char(&o->text, '\n');
}

/* line is "name:hash".  If not usable, it only lowers that login's ceiling. */
static void
read_login(struct logins *s, const struct block *auth, const struct line *line,
    bool usable)
{
	struct slice field[3];
	struct login *l;

	(void)line_fields(line->text, field, 3);
	l = find_login(s, field[0]);
	if (l->written) {
		if (!slice_equal(l->hash, field[1]))
			output_note(s->c->passwords, line,
			    "left out: this login has a password already; newspasswd can add it under another name");
		return;
	}
	bound(s, l, &auth, 1);
	if (!usable)
		return;
	bound(s, l, s->unread, s->unread_count);
	l->written = true;
	l->hash = field[1];
	if (s->c->secrets != NULL && passwd_name_valid(l->name))
		write_identity(s->c->secrets, auth, l->name);
	if (output_line(s->c->passwords, line, "%.*s:%.*s", SLICE_ARGS(l->name),
		SLICE_ARGS(l->hash)) &&
	    !rights_equal(l->rights, s->others))
		add_user(s, &auth->line, l->name, l->rights);
}

/* The file of "ckpasswd -f FILE"; else nothing. */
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

static void
leave_unread(struct logins *s, const struct block *auth, const struct value *v,
    const char *advice)
{
	output_note_key(s->c->access, v, advice);
	if (s->unread_count < MOST_UNREAD)
		s->unread[s->unread_count] = auth;
	s->unread_count++;
}

static int
read_logins(struct logins *s, const struct block *auth, const struct value *v,
    struct error *err)
{
	struct clients *c = s->c;
	const struct slice name =
	    arena_copy(&c->folder->arena, password_file(v->line.text));
	const bool usable = c->bars_known && !is_programmed(auth) &&
	    slice_is(slice_trim(block_text(auth, "hosts", "*")), "*") &&
	    block_find(auth, "localaddress") == NULL;
	struct line rest, line;
	int result;

	if (name.len == 0 || !slice_is_nocase(v->key, "auth")) {
		leave_unread(s, auth, v,
		    "only the files of `ckpasswd -f' can be read; add these users with newspasswd");
		return 0;
	}
	if ((result = folder_read(c->folder, name.p, &rest, err)) == -1)
		return -1;
	if (result == FILE_ABSENT)
		leave_unread(s, auth, v,
		    "there is no such file; add these users with newspasswd");
	else if (!usable)
		output_note(c->access, &v->line,
		    "left out: a login cannot be tied to hosts or programs here; to allow it from anywhere, use newspasswd and user: in nntp.access");
	else if (!c->has_tls)
		output_note(c->access, &v->line,
		    "these logins need TLS here; set tls-certificate and tls-key, or nntp-clear-logins, in news.conf");
	if (usable)
		s->usable = &auth->line;
	while (line_next(&rest, &line)) {
		if (s->by_name.count == MOST_LOGINS)
			return line_refuse(err, &line, "more than %d logins",
			    MOST_LOGINS);
		read_login(s, auth, &line, usable);
	}
	return 0;
}

/* A name that an access block lists may be given a password later. */
static void
add_listed(struct logins *s, struct slice name)
{
	struct login *l;

	if (!passwd_name_valid(name) || s->by_name.count == MOST_LOGINS ||
	    (l = find_login(s, name))->written)
		return;
	l->written = true;
	bound(s, l, s->checking, s->checking_count);
	if (!rights_equal(l->rights, s->others))
		add_user(s, s->usable, name, l->rights);
}

static void
write_later_logins(struct logins *s)
{
	for (const struct grant *g = s->c->grants; g != NULL; g = g->earlier) {
		struct slice rest = g->users, name;

		while (slice_item(&rest, ',', &name)) {
			(void)slice_take(&name, "!");
			add_listed(s, name);
			add_listed(s, slice_cut(&name, '@'));
		}
	}
	write_users(s, s->usable);
	add_user(s, s->usable, slice_of("all"), s->others);
	write_users(s, s->usable);
	/* A login from a barred host would fall through to a stranger's line.
	 */
	if (s->c->bars.len > 0)
		(void)write_rights(s->c, s->usable, slice_of("user:all"),
		    no_rights, slice_of("-"));
}

/* We cannot know which of these blocks a new login is meant for. */
static void
find_checking(struct logins *s)
{
	size_t room = 0;

	for (const struct block *b = s->c->top->earlier; b != NULL;
	     b = b->earlier) {
		const struct value *v = b->last;

		while (v != NULL && !is_check(v))
			v = v->earlier;
		if (v == NULL || !is_auth(b))
			continue;
		s->checking = mem_grow(s->checking, s->checking_count, &room,
		    sizeof(const struct block *));
		s->checking[s->checking_count++] = b;
		s->others =
		    rights_within(s->others, rights_of_others(s->c->grants, b));
	}
}

int
convert_logins(struct clients *c, struct error *err)
{
	struct logins s = { .c = c, .others = all_rights };
	int result = 0;

	find_checking(&s);
	for (size_t i = 0; i < s.checking_count; i++) {
		const struct block *b = s.checking[i];

		for (const struct value *v = b->last; v != NULL && result == 0;
		     v = v->earlier)
			if (is_check(v))
				result = read_logins(&s, b, v, err);
	}
	if (result == 0 && s.usable != NULL) {
		if (slice_is(s.others.read, "-") &&
		    slice_is(s.others.post, "-"))
			output_note(c->access, s.usable,
			    "a login that is added later has no rights until it has a line in nntp.access");
		write_later_logins(&s);
	}
	free(s.checking);
	buf_free(&s.users);
	table_free(&s.by_name);
	return result;
}
