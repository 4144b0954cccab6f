/* access.c - nntp.access. */
#include "news/nntp/access.h"

#include <errno.h>
#include <stdlib.h>

#include "news/format/names.h"
#include "news/format/pattern.h"
#include "news/format/settings.h"
#include "news/nntp/passwd.h"
#include "news/site/settingsfile.h"

#define WITHOUT_A_FILE "127.0.0.0/8,::1 all all -\n"
#define USAGE \
	"write who, read, post and peer, with - for none, as in `any comp,news - -'"

/* One entry of a list of clients. */
struct who {
	enum {
		WHO_NOBODY,
		WHO_ANY,
		WHO_USER,
		WHO_BLOCK,
		WHO_HOST
	} kind;
	bool barred;
	struct slice name;
	struct address address;
	unsigned bits;
};

/* Taken for a name, any of these would grant what it was meant to deny. */
static bool
means_none(struct slice word)
{
	static const char *const words[] = { "none", "no", "nobody", "nothing",
		"never", "deny", "denied", "disabled", "null", "nil", "false",
		"off", "n", "0" };

	for (size_t i = 0; i < COUNT_OF(words); i++)
		if (slice_is_nocase(word, words[i]))
			return true;
	return slice_count(word, '-') == word.len;
}

static const char *
read_block(struct who *w, struct slice text)
{
	const bool has_length = slice_has(text, '/');
	struct slice address = slice_cut(&text, '/');
	const unsigned most = slice_has(address, ':') ? ADDRESS_BITS : 32;
	uint64_t bits = most;

	if (slice_starts(address, "[") && slice_ends(address, "]"))
		address = slice_from(slice_head(address, address.len - 1), 1);
	if (!address_parse(address, &w->address) ||
	    (has_length && !slice_number(text, most, &bits)))
		return "write an address or a block, such as 192.0.2.0/24, or else a host's name, user:NAME, user:all or any";
	w->bits = ADDRESS_BITS - most + (unsigned)bits;
	if (!address_equal(w->address, address_prefix(w->address, w->bits)))
		return "a block is named by its first address, as in 192.0.2.0/24";
	return NULL;
}

/* The resolver would take 10.1 for an address, and not for the one meant. */
static bool
is_host_name(struct slice text)
{
	struct slice rest = text, label = { 0 };
	uint64_t number;

	while (rest.len > 0)
		label = slice_cut(&rest, '.');
	return slice_made_of(text, ".-_") && text.p[0] != '.' &&
	    text.p[0] != '-' && !slice_number(label, UINT64_MAX, &number);
}

/* Returns NULL, or else advice. */
static const char *
read_who(struct who *w, struct slice text)
{
	const bool barred = slice_starts(text, "!");

	text = slice_trim(slice_from(text, barred));
	*w = (struct who){ .kind = WHO_ANY, .barred = barred, .name = text };
	if (slice_is_nocase(text, "any"))
		return NULL;
	if (slice_is_nocase(text, "all"))
		return "write any, or user:all";
	if (slice_is_nocase(slice_head(text, 5), "user:")) {
		w->kind = WHO_USER;
		w->name = slice_from(text, 5);
		if (slice_is_nocase(w->name, "all"))
			w->name = slice_of("all");
		else if (!passwd_name_valid(w->name))
			return PASSWD_NAME_RULE;
		return NULL;
	}
	w->kind = is_host_name(text) ? WHO_HOST : WHO_BLOCK;
	if (w->kind == WHO_HOST && means_none(text))
		w->kind = WHO_NOBODY;
	return w->kind == WHO_BLOCK ? read_block(w, text) : NULL;
}

int
who_check(struct slice who, struct error *err)
{
	struct slice rest = who, item;
	bool admits = false;
	struct who w;

	while (slice_item(&rest, ',', &item)) {
		const char *advice = read_who(&w, item);

		if (advice != NULL)
			return settings_refuse(err, "bad client `%.*s'; %s",
			    SLICE_ARGS(item), advice);
		admits |= !w.barred;
	}
	if (!admits)
		return settings_refuse(err,
		    "`%.*s' admits nobody; for all others, put `any,' in front",
		    SLICE_ARGS(who));
	return 0;
}

int
who_ask_dns(void *in_doubt, struct address a, const char *host)
{
	const int answer = address_of_host(a, host);

	*(bool *)in_doubt |= answer == -1 && errno == EAGAIN;
	return answer;
}

static bool
fits(const struct who *w, const struct caller *c)
{
	char *host;
	int answer;

	switch (w->kind) {
	case WHO_NOBODY:
		return false;
	case WHO_ANY:
		return true;
	case WHO_USER:
		return c->user.len > 0 &&
		    (slice_is(w->name, "all") || slice_equal(w->name, c->user));
	case WHO_BLOCK:
		return address_equal(address_prefix(c->address, w->bits),
		    w->address);
	default:
		host = mem_string(w->name);
		answer = c->is_host(c->context, c->address, host);
		free(host);
		return answer == -1 ? w->barred : answer == 1;
	}
}

static bool
any_fits(struct slice who, bool barred, const struct caller *c)
{
	struct slice item;
	struct who w;

	while (slice_item(&who, ',', &item))
		if (read_who(&w, item) == NULL && w.barred == barred &&
		    fits(&w, c))
			return true;
	return false;
}

bool
who_includes(struct slice who, const struct caller *c)
{
	return any_fits(who, false, c) && !any_fits(who, true, c);
}

bool
who_next_user(struct slice *rest, struct slice *user)
{
	struct slice item;
	struct who w;

	while (slice_item(rest, ',', &item))
		if (read_who(&w, item) == NULL && w.kind == WHO_USER &&
		    !w.barred) {
			*user = w.name;
			return true;
		}
	return false;
}

static int
check_right(enum right right, struct slice value, struct error *err)
{
	if (right != RIGHT_PEER)
		return pattern_check(value, err);
	if (site_name_valid(value) && !slice_is_nocase(value, "all"))
		return 0;
	return settings_refuse(err,
	    "bad peer `%.*s'; write its name as in sys, or - for none",
	    SLICE_ARGS(value));
}

/* A misspelt option must not pass for a list of groups. */
static bool
starts_with_option(struct slice rest)
{
	const struct slice word = slice_word(&rest);
	const size_t len = slice_find(word, '=');

	return (len < word.len && slice_made_of(slice_head(word, len), "-_")) ||
	    slice_is_nocase(word, NO_NEWNEWS);
}

static const char *const limit_names[LIMIT_COUNT] = { "connections",
	"address-connections", "posts", "max-post", "timeout" };

static int
read_limit(struct access_rule *rule, enum limit limit, struct slice value,
    struct error *err)
{
	const bool is_size = limit == LIMIT_MAX_POST;
	const unsigned least = limit != LIMIT_POSTS;
	uint64_t n;

	if (!(is_size ? settings_size(value, &n) :
			slice_number(value, INT32_MAX, &n)) ||
	    n < least || n > INT32_MAX || rule->has_limit[limit])
		return settings_refuse(err,
		    "bad %s `%.*s'; give it once, as a %s from %u",
		    limit_names[limit], SLICE_ARGS(value),
		    is_size ? "size" : "number", least);
	rule->limits[limit] = (unsigned)n;
	rule->has_limit[limit] = true;
	return 0;
}

static int
read_option(struct access *a, struct access_rule *rule, struct slice value,
    struct error *err)
{
	const struct slice name = slice_cut(&value, '=');
	struct slice *text = &rule->groups;

	for (enum limit i = 0; i < LIMIT_COUNT; i++)
		if (slice_is_nocase(name, limit_names[i]))
			return read_limit(rule, i, value, err);
	if (slice_is_nocase(name, "person"))
		text = &rule->person;
	else if (slice_is_one_of(name, "password clear-password"))
		text = &rule->password;
	else if (!slice_is_nocase(name, "groups"))
		return settings_refuse(err,
		    "unknown option `%.*s'; see nntp.access(5)",
		    SLICE_ARGS(name));
	if (text->len > 0)
		return settings_refuse(err, "%.*s= is given twice",
		    SLICE_ARGS(name));
	if (means_none(value) ||
	    (text != &rule->groups && !passwd_name_valid(value)))
		return settings_refuse(err,
		    "bad %.*s `%.*s'; write %s, or leave %.*s= out",
		    SLICE_ARGS(name), SLICE_ARGS(value),
		    text == &rule->groups ? "patterns" :
					    "a name as for a login",
		    SLICE_ARGS(name));
	*text = arena_copy(&a->strings, value);
	rule->in_clear |= slice_is_nocase(name, "clear-password");
	return text == &rule->groups ? pattern_check(value, err) : 0;
}

/* The words that may follow the rights. */
static int
read_options(struct access *a, struct access_rule *rule, struct slice rest,
    struct error *err)
{
	struct slice word;

	while ((word = settings_list(&rest)).len > 0)
		if (slice_is_nocase(word, NO_NEWNEWS))
			rule->no_newnews = true;
		else if (slice_is_nocase(word, REPLICA))
			rule->replica = true;
		else if (!starts_with_option(word))
			return settings_refuse(err, USAGE);
		else if (read_option(a, rule, word, err) == -1)
			return -1;
	if (rule->password.len > 0 &&
	    who_next_user(&(struct slice){ rule->who.p, rule->who.len }, &word))
		return settings_refuse(err,
		    "password= goes with addresses and hosts, not with user:");
	return 0;
}

static int
read_line(void *context, struct slice line, unsigned number, struct error *err)
{
	struct access *a = context;
	struct slice rest = settings_uncomment(line);
	const struct slice who = settings_list(&rest);
	struct access_rule rule = { .line = number };
	struct slice values[RIGHT_COUNT] = { { 0 } };

	for (size_t i = 0; i < RIGHT_COUNT && !starts_with_option(rest); i++)
		values[i] = settings_list(&rest);
	/* A peer may be named so, but there is no such hierarchy to approve. */
	if ((rule.replica = slice_is_nocase(values[RIGHT_APPROVE], REPLICA)))
		values[RIGHT_APPROVE].len = 0;
	if (slice_is_nocase(who, "who") && slice_is_nocase(values[0], "read"))
		return 0; /* the columns' titles */
	if (values[RIGHT_PEER].len == 0)
		return settings_refuse(err, USAGE);
	rule.who = arena_copy(&a->strings, who);
	if (who_check(who, err) == -1 ||
	    read_options(a, &rule, rest, err) == -1)
		return -1;
	for (enum right i = 0; i < RIGHT_COUNT; i++) {
		if (means_none(values[i]))
			continue;
		if (check_right(i, values[i], err) == -1)
			return -1;
		rule.rights[i] = arena_copy(&a->strings, values[i]);
	}
	if (rule.groups.len > 0 && rule.rights[RIGHT_PEER].len == 0)
		return settings_refuse(err,
		    "groups= limits what a peer feeds, but the line names no peer");
	a->rules = mem_grow(a->rules, a->count, &a->room, sizeof rule);
	a->rules[a->count++] = rule;
	return 0;
}

int
access_parse(struct access *a, const char *name, struct slice text,
    struct error *err)
{
	*a = (struct access){ 0 };
	return settings_parse(name, text, read_line, a, err);
}

int
access_load(struct access *a, const struct dir *ctl, struct error *err)
{
	struct settings_file f;
	int result = settings_file_load(&f, ctl, ACCESS_FILE, err);

	*a = (struct access){ 0 };
	if (result == FILE_ABSENT)
		buf_add_string(&f.text, WITHOUT_A_FILE);
	if (result != -1)
		result = access_parse(a, f.path, buf_slice(&f.text), err);
	settings_file_free(&f);
	return result;
}

void
access_free(struct access *a)
{
	free(a->rules);
	arena_free(&a->strings);
	*a = (struct access){ 0 };
}

bool
access_is_password(const struct access *a, struct slice user)
{
	for (size_t i = 0; i < a->count && user.len > 0; i++)
		if (slice_equal(a->rules[i].password, user))
			return true;
	return false;
}

size_t
access_find(const struct access *a, const struct caller *c)
{
	struct caller seen = *c;
	size_t i = 0;

	if (access_is_password(a, c->user))
		seen.user.len = 0;
	for (; i < a->count; i++) {
		const struct access_rule *r = &a->rules[i];

		if ((r->password.len == 0 ||
			slice_equal(r->password, c->user)) &&
		    who_includes(r->who, &seen))
			break;
	}
	return i;
}

const struct access_rule *
access_wants_password(const struct access *a, size_t rule,
    const struct caller *c)
{
	for (size_t i = 0; i < rule; i++)
		if (a->rules[i].password.len > 0 &&
		    who_includes(a->rules[i].who, c))
			return &a->rules[i];
	return NULL;
}

bool
access_login_helps(const struct access *a, size_t rule, enum right right,
    struct slice group)
{
	for (size_t i = 0; i < rule; i++) {
		const struct slice value = a->rules[i].rights[right];
		struct slice who = a->rules[i].who, user;

		if (value.len > 0 && who_next_user(&who, &user) &&
		    (group.len == 0 || pattern_match(value, group)))
			return true;
	}
	return false;
}
