/* nocem.c - whose NoCeM notices are obeyed: "issuer types fingerprint". */
#include "news/config/nocem.h"

#include <stdlib.h>

#include "news/config/keyfile.h"
#include "news/format/pattern.h"
#include "news/format/pgpsig.h"
#include "news/format/settings.h"
#include "news/site/settingsfile.h"

static int
read_spared(struct nocem *list, struct slice rest, struct error *err)
{
	const bool repeated = list->spared.len > 0;

	list->spared = settings_list(&rest);
	if (repeated || list->spared.len == 0 || slice_trim(rest).len > 0)
		return settings_refuse(err,
		    "write one such line, with one list, as in `/spare/ fir,town'");
	return pattern_check(list->spared, err);
}

static int
read_line(void *context, struct slice line, unsigned number, struct error *err)
{
	struct nocem *list = context;
	struct slice rest =
	    arena_copy(&list->strings, settings_uncomment(line));
	struct issuer i;

	(void)number;
	i.name = slice_word(&rest);
	if (slice_is_nocase(i.name, "/spare/"))
		return read_spared(list, rest, err);
	i.types = settings_list(&rest);
	i.fingerprint = slice_trim(rest);
	/* Blanks may part a fingerprint, so its start could pass for types. */
	if (!fingerprint_valid(i.fingerprint) ||
	    (i.types.len == 4 &&
		fingerprint_valid((struct slice){
		    i.types.p, (size_t)(rest.p - i.types.p) + rest.len })))
		return settings_refuse(err,
		    "write the issuer, the types and the key's whole fingerprint, which `newscontrol -l' shows");
	if (slice_has(i.name, '*') || slice_has(i.name, '<') ||
	    slice_has(i.name, ','))
		return settings_refuse(err,
		    "bad issuer `%.*s'; write one bare address",
		    SLICE_ARGS(i.name));
	list->issuers =
	    mem_grow(list->issuers, list->count, &list->room, sizeof i);
	list->issuers[list->count++] = i;
	return 0;
}

int
nocem_parse(struct nocem *list, const char *name, struct slice text,
    struct error *err)
{
	*list = (struct nocem){ 0 };
	return settings_parse(name, text, read_line, list, err);
}

int
nocem_load(struct nocem *list, const struct site *site, struct error *err)
{
	struct settings_file f;
	int result = settings_file_load(&f, &site->ctl, NOCEM_FILE, err);

	*list = (struct nocem){ 0 };
	if (result != -1)
		result = nocem_parse(list, f.path, buf_slice(&f.text), err);
	settings_file_free(&f);
	return result;
}

void
nocem_free(struct nocem *list)
{
	free(list->issuers);
	arena_free(&list->strings);
	*list = (struct nocem){ 0 };
}

int
nocem_check(const struct site *site, struct error *err)
{
	struct nocem list;
	int result = nocem_load(&list, site, err);

	if (result == 0 && list.count > 0)
		result = keyfile_check(site, NOCEM_FILE, err);
	nocem_free(&list);
	return result;
}

bool
issuer_covers(const struct issuer *i, struct slice name, struct slice type)
{
	struct slice rest = i->types, item;

	if (!slice_equal_nocase(i->name, name))
		return false;
	while (slice_item(&rest, ',', &item))
		if (slice_equal_nocase(item, type) || slice_is(item, "*") ||
		    slice_is_nocase(item, "all"))
			return true;
	return false;
}
