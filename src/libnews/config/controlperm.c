/* controlperm.c - whose group messages are obeyed. */
#include "news/config/controlperm.h"

#include <stdlib.h>

#include "news/format/pattern.h"
#include "news/format/settings.h"
#include "news/site/settingsfile.h"

static bool
only_letters(struct slice word, const char *letters)
{
	for (size_t i = 0; i < word.len; i++)
		if (!slice_has(slice_of(letters), word.p[i]))
			return false;
	return true;
}

static int
read_action(struct permit *p, struct slice action, struct error *err)
{
	p->obey = slice_has(action, 'y');
	p->quiet = slice_has(action, 'q');
	p->verbose = slice_has(action, 'v');
	if (!only_letters(action, "ynqv") ||
	    p->obey == slice_has(action, 'n') || (p->quiet && p->verbose))
		return settings_refuse(err,
		    "bad action `%.*s'; write y or n, then q or v if you wish",
		    SLICE_ARGS(action));
	return 0;
}

static int
read_line(void *context, struct slice line, unsigned number, struct error *err)
{
	struct controlperm *perm = context;
	struct slice rest =
	    arena_copy(&perm->strings, settings_uncomment(line));
	struct permit p = { .line = number };
	struct slice action;

	p.patterns = settings_list(&rest);
	p.author = slice_word(&rest);
	p.verbs = slice_word(&rest);
	action = slice_word(&rest);
	p.key = slice_trim(rest);
	if (action.len == 0)
		return settings_refuse(err,
		    "too few fields; write groups, author, messages and action, as in `comp any nr n'");
	if (pattern_check(p.patterns, err) == -1)
		return -1;
	if (!only_letters(p.verbs, "nrc"))
		return settings_refuse(err,
		    "bad messages `%.*s'; write n for newgroup, r for rmgroup, c for checkgroups",
		    SLICE_ARGS(p.verbs));
	if (read_action(&p, action, err) == -1)
		return -1;
	perm->permits =
	    mem_grow(perm->permits, perm->count, &perm->room, sizeof p);
	perm->permits[perm->count++] = p;
	return 0;
}

int
controlperm_parse(struct controlperm *perm, const char *name, struct slice text,
    struct error *err)
{
	*perm = (struct controlperm){ 0 };
	return settings_parse(name, text, read_line, perm, err);
}

int
controlperm_load(struct controlperm *perm, const struct site *site,
    struct error *err)
{
	struct settings_file f;
	int result = settings_file_load(&f, &site->ctl, CONTROLPERM_FILE, err);

	*perm = (struct controlperm){ 0 };
	if (result != -1)
		result =
		    controlperm_parse(perm, f.path, buf_slice(&f.text), err);
	settings_file_free(&f);
	return result;
}

void
controlperm_free(struct controlperm *perm)
{
	free(perm->permits);
	arena_free(&perm->strings);
	*perm = (struct controlperm){ 0 };
}

const struct permit *
controlperm_find(const struct controlperm *perm, enum group_verb verb,
    struct slice group, struct slice author)
{
	for (size_t i = 0; i < perm->count; i++) {
		const struct permit *p = &perm->permits[i];

		if (slice_has(p->verbs, (char)verb) &&
		    (slice_is(p->author, "any") ||
			slice_equal_nocase(p->author, author)) &&
		    pattern_match(p->patterns, group))
			return p;
	}
	return NULL;
}

/*
 * To gpgv an unusable keyring is just one that lacks the key, and good messages
 * would be declined for it.
 */
static int
check_keyring(const char *path, struct error *err)
{
	unsigned char first = 0;
	struct file f;
	ssize_t got;

	if (file_open(&f, NULL, path, O_RDONLY, err) == -1)
		return -1;
	got = file_read_at(&f, &first, 1, 0, err);
	file_drop(&f);
	if (got == -1)
		return -1;
	/* A keybox starts with a zero, and a packet with its top bit set. */
	if (got == 0 || (first != 0 && first < 0x80))
		return error_set(err, ERROR_SYSTEM,
		    "%s is %s; make it with `gpg --dearmor'", path,
		    got == 0 ? "empty" : "text");
	return 0;
}

char *
controlperm_keyring(const struct site *site, struct error *err)
{
	const char *name = site->conf.keyring;
	char *path = name[0] == '/' ? mem_string(slice_of(name)) :
				      dir_path(&site->ctl, name);

	if (check_keyring(path, err) == 0)
		return path;
	error_wrap(err, "the keyring that " CONTROLPERM_FILE " needs");
	free(path);
	return NULL;
}

int
controlperm_check(const struct site *site, struct error *err)
{
	struct controlperm perm;
	int result = controlperm_load(&perm, site, err);
	bool needs_key = false;

	for (size_t i = 0; i < perm.count; i++)
		needs_key |=
		    perm.permits[i].obey && perm.permits[i].key.len > 0;
	if (result == 0 && needs_key) {
		char *keyring = controlperm_keyring(site, err);

		result = keyring != NULL ? 0 : -1;
		free(keyring);
	}
	controlperm_free(&perm);
	return result;
}
