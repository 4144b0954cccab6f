/* controlperm.c - whose group messages are obeyed. */
#include "news/config/controlperm.h"

#include <stdlib.h>

#include "news/config/keyfile.h"
#include "news/format/pattern.h"
#include "news/format/settings.h"
#include "news/format/wildmat.h"
#include "news/site/settingsfile.h"

#define SENDER_PREFIX "sender:"
/* RFC 5321 allows no longer address. */
#define ADDRESS_MAX 254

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

static struct slice
lower_case(char *to, struct slice text)
{
	slice_put_lower(to, text);
	return (struct slice){ to, text.len };
}

static void
read_author(struct controlperm *perm, struct permit *p, struct slice field)
{
	field = lower_case(arena_alloc(&perm->strings, field.len), field);
	p->by_sender = slice_starts(field, SENDER_PREFIX);
	field = slice_from(field, p->by_sender ? sizeof SENDER_PREFIX - 1 : 0);
	p->author = slice_from(field, slice_starts(field, "~"));
	p->fits_nobody = p->author.len == 0 || !wildmat_valid(p->author) ||
	    slice_has(p->author, '<') || slice_is(p->author, "all");
}

static int
read_line(void *context, struct slice line, unsigned number, struct error *err)
{
	struct controlperm *perm = context;
	struct slice rest =
	    arena_copy(&perm->strings, settings_uncomment(line));
	struct permit p = { .line = number };
	struct slice author, action;

	p.patterns = settings_list(&rest);
	if (slice_is_nocase(p.patterns, "/changes/"))
		return slice_number(slice_trim(rest), UINT32_MAX,
			   &perm->most_changes) ?
		    0 :
		    settings_refuse(err,
			"write one number, as in `/changes/ 10'");
	author = settings_list(&rest);
	p.verbs = slice_word(&rest);
	action = slice_word(&rest);
	p.key = slice_trim(rest);
	if (action.len == 0)
		return settings_refuse(err,
		    "too few fields; write groups, author, messages and action, as in `comp any nr n'");
	if (pattern_check(p.patterns, err) == -1)
		return -1;
	read_author(perm, &p, author);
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
	*perm = (struct controlperm){ .most_changes = UINT64_MAX };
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

static bool
author_fits(const struct permit *p, const struct groupmsg *m)
{
	char room[ADDRESS_MAX];
	const struct slice address = lower_case(room,
	    slice_head(p->by_sender ? m->sender : m->author, sizeof room));

	return slice_is(p->author, "any") || slice_equal(p->author, address) ||
	    wildmat_match(p->author, address);
}

const struct permit *
controlperm_find(const struct controlperm *perm, const struct groupmsg *m,
    struct slice group)
{
	for (size_t i = 0; i < perm->count; i++) {
		const struct permit *p = &perm->permits[i];

		if (!p->fits_nobody && slice_has(p->verbs, (char)m->verb) &&
		    pattern_match(p->patterns, group) && author_fits(p, m))
			return p;
	}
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
	if (result == 0 && needs_key)
		result = keyfile_check(site, CONTROLPERM_FILE, err);
	controlperm_free(&perm);
	return result;
}
