/* conf.c - news.conf. */
#include "news/site/conf.h"

#include <stddef.h>
#include <stdlib.h>

#include "config.h"
#include "news/base/draft.h"
#include "news/format/names.h"
#include "news/format/settings.h"
#include "news/site/settingsfile.h"

#define GIB (UINT64_C(1) << 30)
#define FORMAT_VERSION "1"
#define ADDRESS_MOST 254

/* Each reads text into the field, or returns false. */
typedef bool value_reader(struct conf *c, struct slice text, void *field);

static bool
read_text(struct conf *c, struct slice text, void *field)
{
	/* A whole value in quotes is a habit from other programs' files. */
	if (text.len > 2 && slice_count(text, '"') == 2 && text.p[0] == '"' &&
	    slice_ends(text, "\""))
		text = slice_from(slice_head(text, text.len - 1), 1);
	*(const char **)field = arena_copy(&c->strings, text).p;
	/* The shell would run a remark, with success. */
	return text.len > 0 && text.p[0] != '#';
}

/* It goes between quotes in a header. */
static bool
read_address(struct conf *c, struct slice text, void *field)
{
	if (!read_text(c, text, field))
		return false;
	text = slice_of(*(const char **)field);
	return text.len <= ADDRESS_MOST && slice_count(text, '@') == 1 &&
	    text.p[0] != '@' && !slice_ends(text, "@") &&
	    slice_made_of(text, "@.!#$%&'*+-/=?^_`{|}~");
}

static bool
read_site(struct conf *c, struct slice text, void *field)
{
	return read_text(c, text, field) &&
	    site_name_valid(slice_of(*(const char **)field));
}

static bool
read_size(struct conf *c, struct slice text, void *field)
{
	(void)c;
	return settings_size(text, field) && *(uint64_t *)field > 0;
}

/* For what must fit in memory, with room to spare in 32 bits. */
static bool
read_small_size(struct conf *c, struct slice text, void *field)
{
	return read_size(c, text, field) && *(uint64_t *)field <= GIB / 2;
}

static bool
read_days(struct conf *c, struct slice text, void *field)
{
	(void)c;
	return settings_days(text, &((struct period *)field)->seconds);
}

static bool
read_unsigned(struct slice text, unsigned most, unsigned *field)
{
	uint64_t n;

	if (!slice_number(text, most, &n))
		return false;
	*field = (unsigned)n;
	return true;
}

static bool
read_percent(struct conf *c, struct slice text, void *field)
{
	(void)c;
	if (slice_ends(text, "%"))
		text = slice_trim(slice_head(text, text.len - 1));
	return read_unsigned(text, 100, field);
}

static bool
read_count(struct conf *c, struct slice text, void *field)
{
	(void)c;
	return read_unsigned(text, 1000000, field);
}

static bool
read_positive(struct conf *c, struct slice text, void *field)
{
	return read_count(c, text, field) && *(unsigned *)field > 0;
}

static bool
read_umask(struct conf *c, struct slice text, void *field)
{
	unsigned mask = 0;

	(void)c;
	for (size_t i = 0; i < text.len; i++) {
		if (text.p[i] < '0' || text.p[i] > '7' || mask > 077)
			return false;
		mask = mask * 8 + (unsigned)(text.p[i] - '0');
	}
	*(unsigned *)field = mask;
	return text.len > 0 && mask <= 077;
}

static bool
read_barrier(struct conf *c, struct slice text, void *field)
{
	(void)field;
	c->barrier =
	    slice_is_nocase(text, "fsync") ? BARRIER_FSYNC : BARRIER_AUTO;
	return c->barrier == BARRIER_FSYNC || slice_is_nocase(text, "auto");
}

static bool
read_cancels(struct conf *c, struct slice text, void *field)
{
	(void)field;
	if (slice_is_nocase(text, "all"))
		c->cancels = CANCELS_ALL;
	else if (slice_is_nocase(text, "none"))
		c->cancels = CANCELS_NONE;
	else
		c->cancels = CANCELS_KEY;
	return c->cancels != CANCELS_KEY || slice_is_nocase(text, "key");
}

const char *
conf_store_name(enum store_choice store)
{
	return store == STORE_PACKS ? "packs" : "files";
}

bool
conf_store_parse(struct slice name, enum store_choice *store)
{
	*store = slice_is_nocase(name, "packs") ? STORE_PACKS : STORE_FILES;
	return slice_is_nocase(name, conf_store_name(*store));
}

static bool
read_store(struct conf *c, struct slice text, void *field)
{
	(void)field;
	return conf_store_parse(text, &c->store);
}

static bool
read_truth(struct conf *c, struct slice text, void *field)
{
	(void)c;
	*(bool *)field = slice_is_nocase(text, "yes");
	return *(bool *)field || slice_is_nocase(text, "no");
}

static bool
read_version(struct conf *c, struct slice text, void *field)
{
	(void)c;
	(void)field;
	return slice_is(text, FORMAT_VERSION);
}

#define AT(field) offsetof(struct conf, field)
static const struct setting {
	const char *name;
	const char *initial; /* the default, as it would be typed; or "" */
	value_reader *read;
	size_t offset;
	const char *wanted;
} settings[] = {
	{ "version", FORMAT_VERSION, read_version, 0, FORMAT_VERSION },
	{ "path", NEWS_HELPER_PATH, read_text, AT(path),
	    "directories, with colons between" },
	{ "filter", "", read_text, AT(filter), "a command" },
	{ "filter-socket", "", read_text, AT(filter_socket), "a file name" },
	{ "sendmail", "sendmail -oi", read_text, AT(sendmail), "a command" },
	{ "complaints", "", read_address, AT(complaints),
	    "a bare address, such as abuse@example.org" },
	{ "path-alias", "", read_site, AT(path_alias), "a site's name" },
	{ "post-log-days", "90", read_days, AT(post_log_days),
	    "days, such as 90" },
	{ "keyring", "keyring.gpg", read_text, AT(keyring), "a file name" },
	{ "pgp2", "no", read_truth, AT(pgp2), "yes or no" },
	{ "max-article", "16M", read_small_size, AT(max_article),
	    "a size up to 512M" },
	{ "max-post", "512M", read_small_size, AT(max_post),
	    "a size up to 512M" },
	{ "max-header", "1M", read_small_size, AT(max_header),
	    "a size up to 512M" },
	{ "max-batch", "1G", read_size, AT(max_batch), "a size, such as 1G" },
	{ "max-bad", "1G", read_size, AT(max_bad), "a size, such as 1G" },
	{ "bad-days", "0", read_days, AT(bad_days), "days, such as 7 or 0.5" },
	{ "spare-days", "30", read_days, AT(spare_days),
	    "days, such as 30 or 0.5" },
	{ "control-days", "14", read_days, AT(control_days),
	    "days, such as 14" },
	{ "idle-days", "35", read_days, AT(idle_days), "days, such as 35" },
	{ "max-spool", "", read_size, AT(max_spool), "a size, such as 500M" },
	{ "demand-days", "14", read_days, AT(demand_days), "days, such as 14" },
	{ "demand-groups", "500", read_count, AT(demand_groups), "a number" },
	{ "offline-days", "3", read_days, AT(offline_days), "days, such as 3" },
	{ "pull-first", "100", read_count, AT(pull_first), "a number" },
	{ "pull-most", "5000", read_positive, AT(pull_most),
	    "a number from 1" },
	{ "min-free", "2", read_percent, AT(min_free),
	    "a percentage, 0 to 100" },
	{ "compact", "50", read_percent, AT(compact),
	    "a percentage, 0 to 100" },
	{ "timeout", "600", read_count, AT(timeout), "whole seconds" },
	{ "filter-timeout", "60", read_count, AT(filter_timeout),
	    "whole seconds" },
	{ "tls-certificate", "", read_text, AT(tls_certificate),
	    "a file name" },
	{ "tls-key", "", read_text, AT(tls_key), "a file name" },
	{ "nntp-clear-logins", "", read_text, AT(nntp_clear_logins),
	    "addresses, or any" },
	{ "nntp-proxies", "", read_text, AT(nntp_proxies), "addresses" },
	{ "primary", "", read_text, AT(primary), "a URL" },
	{ "nntp-connections", "1024", read_positive, AT(nntp_connections),
	    "a number from 1" },
	{ "nntp-address-connections", "32", read_positive,
	    AT(nntp_address_connections), "a number from 1" },
	{ "nntp-login-failures", "20", read_count, AT(nntp_login_failures),
	    "a number, or 0 for no limit" },
	{ "nntp-posts", "100", read_count, AT(nntp_posts),
	    "a number, or 0 for no limit" },
	{ "nntp-timeout", "1800", read_positive, AT(nntp_timeout),
	    "whole seconds, from 1" },
	{ "umask", "022", read_umask, AT(umask), "an octal mask up to 077" },
	{ "store", "files", read_store, 0, "files or packs" },
	{ "compress-days", "30", read_days, AT(compress_days),
	    "days, such as 30, or 0 for never" },
	{ "barrier", "auto", read_barrier, 0, "auto or fsync" },
	{ "cancels", "key", read_cancels, 0, "key, all or none" },
};

struct slice
conf_setting_name(struct slice line)
{
	struct slice name = { line.p, 0 };

	while (name.len < line.len &&
	    !slice_has(slice_of(" \t=:"), line.p[name.len]))
		name.len++;
	return name;
}

/* "name value", where "name = value" and "name: value" do as well. */
static int
read_line(void *context, struct slice line, unsigned number, struct error *err)
{
	struct conf *c = context;
	const struct slice name = conf_setting_name(line);
	struct slice value = slice_trim(slice_from(line, name.len));

	(void)number;
	if (slice_starts(value, "=") || slice_starts(value, ":"))
		value = slice_trim(slice_from(value, 1));

	for (size_t i = 0; i < COUNT_OF(settings); i++) {
		const struct setting *s = &settings[i];

		if (!slice_is_nocase(name, s->name))
			continue;
		/* In a command, it is for the shell to say what # means. */
		if (s->offset != AT(filter))
			value = settings_uncomment(value);
		if (s->read(c, value, (char *)c + s->offset))
			return 0;
		return settings_refuse(err, "%s is `%.*s'; it must be %s",
		    s->name, SLICE_ARGS(value), s->wanted);
	}
	return settings_refuse(err,
	    "unknown setting `%.*s'; news.conf(5) lists them",
	    SLICE_ARGS(name));
}

int
conf_parse(struct conf *c, const char *name, struct slice text,
    struct error *err)
{
	*c = (struct conf){ 0 };
	/* A reader sets its field even to "", which the admin may not type. */
	for (size_t i = 0; i < COUNT_OF(settings); i++)
		(void)settings[i].read(c, slice_of(settings[i].initial),
		    (char *)c + settings[i].offset);
	return settings_parse(name, text, read_line, c, err);
}

int
conf_load(struct conf *c, const struct dir *ctl, struct error *err)
{
	struct settings_file f;
	int result = settings_file_load(&f, ctl, "news.conf", err);

	*c = (struct conf){ 0 };
	if (result != -1)
		result = conf_parse(c, f.path, buf_slice(&f.text), err);
	settings_file_free(&f);
	return result;
}

void
conf_free(struct conf *c)
{
	arena_free(&c->strings);
}

static void
replace_setting(struct buf *text, struct slice old, const char *name,
    const char *value)
{
	const struct slice bom =
	    slice_head(old, slice_starts(old, BYTE_ORDER_MARK) ? 3 : 0);

	buf_add(text, bom);
	for (struct slice rest = slice_from(old, bom.len); rest.len > 0;) {
		const struct slice from = rest;

		if (!slice_is_nocase(
			conf_setting_name(settings_take_line(&rest)), name))
			buf_add(text, slice_head(from, from.len - rest.len));
	}
	if (value[0] == '\0')
		return;
	if (text->len > bom.len && !slice_ends(buf_slice(text), "\n"))
		buf_add_char(text, '\n');
	buf_printf(text, "%s %s\n", name, value);
}

int
conf_set(const struct dir *ctl, const char *name, const char *value,
    struct error *err)
{
	struct settings_file f;
	struct buf text = { 0 };
	struct conf c = { 0 };
	int result = settings_file_load(&f, ctl, "news.conf", err);

	replace_setting(&text, buf_slice(&f.text), name, value);
	if (result != -1)
		result = conf_parse(&c, f.path, buf_slice(&text), err);
	if (result == 0 && !slice_equal(buf_slice(&text), buf_slice(&f.text)))
		result = text.len > 0 ?
		    file_replace(ctl, "news.conf", buf_slice(&text), err) :
		    dir_remove(ctl, "news.conf", err);
	conf_free(&c);
	settings_file_free(&f);
	buf_free(&text);
	return result == -1 ? -1 : dir_sync(ctl, err);
}

/* Files is the default, and needs no line. */
int
conf_set_store(const struct dir *ctl, enum store_choice store,
    struct error *err)
{
	struct conf c;
	const bool set = conf_load(&c, ctl, err) == 0 && c.store == store;

	conf_free(&c);
	if (set)
		return dir_sync(ctl, err);
	return conf_set(ctl, "store",
	    store == STORE_FILES ? "" : conf_store_name(store), err);
}
