/* passwd.c - nntp.passwd, and crypt(3). */
#include "news/nntp/passwd.h"

#include "config.h"

#if NEWS_GENSALT
#include <crypt.h>
#endif
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "news/base/os.h"
#include "news/site/statefile.h"

#define BCRYPT_MOST 72

static const struct state_format format = { "#tidings-passwd", 1, STATE_EDITED,
	NULL };

bool
passwd_name_valid(struct slice name)
{
	return name.len <= 64 && slice_made_of(name, "._-+@") &&
	    !slice_is_nocase(name, "all");
}

static int
read_line(void *context, struct slice line, unsigned number, struct error *err)
{
	struct passwords *p = context;
	const struct slice name = slice_trim(slice_cut(&line, ':'));
	/* Further fields, as in passwd(5), mean nothing to us. */
	const struct slice hash = slice_trim(slice_cut(&line, ':'));

	/*
	 * The line may be a password in the wrong place, so it is not quoted.
	 */
	(void)number;
	if (!passwd_name_valid(name) || !slice_made_of(hash, "$./,=+-_*!"))
		return settings_refuse(err,
		    "a line must be NAME:HASH, as newspasswd writes it");
	if (passwd_find(p, name).len > 0)
		return settings_refuse(err, "%.*s is there twice",
		    SLICE_ARGS(name));
	passwd_set(p, name, hash);
	return 0;
}

int
passwd_parse(struct passwords *p, const char *name, struct slice text,
    struct error *err)
{
	*p = (struct passwords){ 0 };
	return settings_parse(name, text, read_line, p, err);
}

int
passwd_load(struct passwords *p, const struct dir *ctl, struct error *err)
{
	struct settings_file f;
	int result = state_load(&f, &format, ctl, PASSWD_FILE, err);

	*p = (struct passwords){ 0 };
	if (result != -1)
		result = passwd_parse(p, f.path, buf_slice(&f.text), err);
	settings_file_free(&f);
	return result;
}

void
passwd_free(struct passwords *p)
{
	free(p->v);
	table_free(&p->by_name);
	table_free(&p->shapes);
	arena_free(&p->arena);
	*p = (struct passwords){ 0 };
}

struct slice
passwd_find(const struct passwords *p, struct slice name)
{
	const struct passwd_entry *e = table_get(&p->by_name, name);

	return e != NULL ? e->hash : slice_of("");
}

/* The time that this takes says nothing of where they differ. */
static bool
same_hash(struct slice a, struct slice b)
{
	int difference = a.len != b.len;

	for (size_t i = 0; i < a.len && i < b.len; i++)
		difference |= a.p[i] ^ b.p[i];
	return difference == 0;
}

bool
passwd_verify(const struct passwords *p, struct slice name,
    struct slice password)
{
	const struct slice hash = passwd_find(p, name);
	const char *got;
	char *string;

	if (p->count == 0)
		return false;
	string = mem_string(password);
	got = crypt(string, hash.len > 0 ? hash.p : p->v[0]->hash.p);
	free(string);
	return got != NULL && got[0] != '*' && hash.len > 0 &&
	    same_hash(slice_of(got), hash);
}

/* The part after the salt, whose length each method fixes. */
static struct slice
digest_of(struct slice hash)
{
	while (slice_has(hash, '$'))
		(void)slice_cut(&hash, '$');
	return hash;
}

/* crypt(3) is slow on purpose, so it is asked once for each shape of hash. */
static bool
can_match(struct passwords *p, struct slice hash)
{
	static bool answers[] = { false, true };
	const struct slice method = slice_from(hash, 1);
	struct buf shape = { 0 };
	bool *answer;

	buf_printf(&shape, "%c %.*s %zu %zu %zu", hash.p[0],
	    SLICE_ARGS(slice_head(method, slice_find(method, '$'))),
	    slice_count(hash, '$'), digest_of(hash).len, hash.len);
	if ((answer = table_get(&p->shapes, buf_slice(&shape))) == NULL) {
		const char *got = crypt("", hash.p);

		answer = &answers[got != NULL && got[0] != '*' &&
		    strlen(got) == hash.len &&
		    digest_of(slice_of(got)).len == digest_of(hash).len];
		(void)table_add(&p->shapes,
		    arena_copy(&p->arena, buf_slice(&shape)), answer);
	}
	buf_free(&shape);
	return *answer;
}

const char *
passwd_objection(struct passwords *p, struct slice hash)
{
	/* As in passwd(5), these lock a login on purpose. */
	if (hash.p[0] == '*' || hash.p[0] == '!')
		return NULL;
	if (!can_match(p, hash))
		return "is no hash that this system's crypt(3) knows, so no password fits it";
	if (hash.p[0] != '$')
		return "is either not hashed at all, or hashed with DES, which is easy to break";
	return NULL;
}

/* Returns NULL unless crypt(3) has used the method that the setting names. */
static const char *
hash_by(const char *password, const char *setting)
{
	const char *hash = crypt(password, setting);
	const struct slice all = slice_of(setting);

	/* One that knows only DES takes any two letters for a salt. */
	return hash != NULL &&
		strncmp(hash, setting, all.len - digest_of(all).len) == 0 ?
	    hash :
	    NULL;
}

static const char *
strong_hash(const char *password)
{
#if NEWS_GENSALT
	const char *setting = crypt_gensalt(NULL, 0, NULL, 0);

	return setting != NULL ? hash_by(password, setting) : NULL;
#else
	/* SHA-512 for musl and FreeBSD; bcrypt for OpenBSD and NetBSD. */
	static const char *const methods[] = { "$6$rounds=100000$", "$2b$11$",
		"$2a$11$" };
	const char *hash = NULL;
	unsigned char salt[22 + 1] = { 0 };
	char setting[64];

	os_random(salt, sizeof salt - 1);
	for (size_t i = 0; i < sizeof salt - 1; i++)
		salt[i] = (unsigned char)('a' + salt[i] % 26);
	for (size_t i = 0; i < COUNT_OF(methods) && hash == NULL; i++) {
		(void)snprintf(setting, sizeof setting, "%s%s", methods[i],
		    (const char *)salt);
		hash = hash_by(password, setting);
	}
	return hash;
#endif
}

int
passwd_hash(struct buf *b, const char *password, struct error *err)
{
	const char *hash = strong_hash(password);

	if (hash == NULL)
		return error_set(err, ERROR_SYSTEM,
		    "this system's crypt(3) cannot make a strong hash; install libxcrypt (make deps) and build again");
	if (hash[1] == '2' && strlen(password) > BCRYPT_MOST)
		return error_set(err, ERROR_DATA,
		    "this system's hash, bcrypt, would ignore all of a password after %d bytes",
		    BCRYPT_MOST);
	buf_add_string(b, hash);
	return 0;
}

void
passwd_set(struct passwords *p, struct slice name, struct slice hash)
{
	struct passwd_entry *e = table_get(&p->by_name, name);

	if (e == NULL) {
		e = arena_alloc(&p->arena, sizeof *e);
		e->name = arena_copy(&p->arena, name);
		(void)table_add(&p->by_name, e->name, e);
		p->v = mem_grow(p->v, p->count, &p->room,
		    sizeof(struct passwd_entry *));
		p->v[p->count++] = e;
	}
	e->hash = arena_copy(&p->arena, hash);
}

int
passwd_save(const struct passwords *p, const struct dir *ctl, struct error *err)
{
	/* Or another could open the draft before it is given its mode. */
	const mode_t mask = umask(077);
	struct buf text = { 0 };
	int result;

	for (size_t i = 0; i < p->count; i++)
		if (p->v[i]->hash.len > 0)
			buf_printf(&text, "%s:%s\n", p->v[i]->name.p,
			    p->v[i]->hash.p);
	result = state_replace(&format, ctl, PASSWD_FILE, err, "\n%s",
	    buf_string(&text));
	(void)umask(mask);
	buf_free(&text);
	return result;
}
