/* control.c - control.ctl into controlperm, and nocem.ctl into nocem. */
#include <inttypes.h>
#include <stdlib.h>

#include "convert.h"
#include "news/base/file.h"
#include "news/config/keyfile.h"
#include "news/format/pattern.h"
#include "news/format/wildmat.h"

/* INN's own limit, where /maxdocheckgroups/ gives none. */
#define USUAL_CHANGES 10
#define MOST_ISSUERS 1000

static const char *const verb_names[] = { "newgroup", "rmgroup",
	"checkgroups" };
#define CHECKGROUPS (1u << 2)

/* "type:from:groups:action" */
struct rule {
	struct line line;
	unsigned verbs; /* a bit for each of verb_names */
	struct slice author, groups;
	const char *action; /* in our letters */
	struct slice key;
};

struct rules {
	struct output *out;
	struct rule *v;
	size_t count, room;
	bool verifying; /* pgpverify in inn.conf */
	uint64_t most_changes, usual_changes;
};

static unsigned
verbs_of(struct slice types)
{
	struct slice type;
	unsigned verbs = 0;

	while (slice_item(&types, '|', &type))
		for (size_t i = 0; i < COUNT_OF(verb_names); i++)
			if (slice_is_nocase(type, "all") ||
			    wildmat_simple(type, slice_of(verb_names[i])))
				verbs |= 1u << i;
	return verbs;
}

static bool
read_action(struct rule *r, struct slice field, bool verifying)
{
	const struct slice action = slice_cut(&field, '=');

	if (slice_starts(action, "verify-") && action.len > 7) {
		r->action = verifying ? "y" : "n";
		r->key = slice_from(action, verifying ? 7 : action.len);
		return !slice_has(action, '|') && !slice_has(action, ' ');
	}
	if (slice_is(action, "doit"))
		r->action = "y";
	else if (slice_is(action, "mail") ||
	    (slice_is(action, "log") && slice_is(field, "mail")))
		r->action = "n";
	else if (slice_is(action, "drop") || slice_is(action, "log"))
		r->action = "nq";
	return r->action != NULL;
}

/* We have one limit for all hierarchies, so it is the least. */
static void
read_limit(struct rules *rules, const struct line *line,
    const struct slice field[4])
{
	uint64_t n = 0;

	if (slice_number(field[3], UINT32_MAX, &n) && slice_is(field[1], "*") &&
	    slice_is(field[2], "*")) {
		rules->usual_changes = n;
		return;
	}
	output_note(rules->out, line,
	    "one limit serves every checkgroups, and the least was taken; see /changes/ in controlperm");
	if (n < rules->most_changes)
		rules->most_changes = n;
}

static void
read_line(struct rules *rules, const struct line *line)
{
	struct slice field[4];
	const size_t count = line_fields(line->text, field, 4);
	struct rule r = { *line, verbs_of(field[0]), field[1], field[2], NULL,
		{ 0 } };

	if (slice_is(field[0], "/maxdocheckgroups/")) {
		read_limit(rules, line, field);
	} else if (slice_is(field[0], "/encoding/") ||
	    slice_is(field[0], "/localencoding/")) {
		if (!slice_is_nocase(field[count > 2 ? 3 : 1], "utf-8"))
			output_note(rules->out, line,
			    "no charset is set by hierarchy here; `newsgroup set' mends a description");
	} else if (count != 4 || !read_action(&r, field[3], rules->verifying)) {
		output_note(rules->out, line,
		    "left out, as INN too would pass over it; write type:from:groups:action");
	} else if (r.verbs != 0) {
		rules->v =
		    mem_grow(rules->v, rules->count, &rules->room, sizeof r);
		rules->v[rules->count++] = r;
	} else if (r.action[0] == 'y') {
		output_note(rules->out, line,
		    "left out: only newgroup, rmgroup and checkgroups can be obeyed; give that site a feed in sys");
	}
}

/* Add a field with commas for its bars.  False if it is not shell patterns. */
static bool
add_choices(struct buf *b, struct slice field)
{
	for (size_t i = 0; i < field.len; i++)
		buf_add_char(b, (char)(field.p[i] == '|' ? ',' : field.p[i]));
	return slice_made_of(field, ".+-_@%*?[]^|") && field.p[0] != '@';
}

static bool
same_subject(const struct rule *a, const struct rule *b)
{
	return slice_equal(a->author, b->author) &&
	    slice_equal(a->groups, b->groups);
}

/*
 * A checkgroups that one line's key did not sign goes on to the line above.
 * Take the keys of those that differ in nothing else.
 */
static void
add_other_keys(struct buf *b, struct rule *rules, size_t at)
{
	for (size_t i = at; i-- > 0;) {
		if ((rules[i].verbs & CHECKGROUPS) == 0)
			continue;
		if (!same_subject(&rules[i], &rules[at]) ||
		    rules[i].key.len == 0)
			return;
		buf_printf(b, " | %.*s *", SLICE_ARGS(rules[i].key));
		rules[i].verbs &= ~CHECKGROUPS;
	}
}

/* Write a rule for the verbs given; keys may be empty. */
static void
write_rule(struct output *o, const struct rule *r, unsigned verbs,
    const char *keys)
{
	struct buf list = { 0 }, groups = { 0 }, author = { 0 },
		   letters = { 0 };
	bool sound = add_choices(&list, r->groups);

	for (size_t i = 0; i < COUNT_OF(verb_names); i++)
		if (verbs & 1u << i)
			buf_add_char(&letters, verb_names[i][0]);
	add_patterns(&groups, buf_slice(&list));
	if (slice_is(r->author, "*")) {
		buf_add_string(&author, "any");
	} else {
		buf_add_string(&author, "sender:");
		sound &= add_choices(&author, r->author) &&
		    !slice_is_nocase(r->author, "any");
	}
	/* To leave it out would let a more trusting line decide. */
	if (!sound ||
	    !output_line(o, &r->line, "%s\t%s\t%s\t%s%s", buf_string(&groups),
		buf_string(&author), buf_string(&letters), r->action, keys)) {
		output_note(o, &r->line,
		    "unreadable, so no such message is obeyed unless a later line allows it; write the rule in controlperm");
		(void)output_line(o, &r->line, "all\tany\t%s\tn",
		    buf_string(&letters));
	}
	buf_free(&list);
	buf_free(&groups);
	buf_free(&author);
	buf_free(&letters);
}

/* In control.ctl the last match decides; in controlperm, the first. */
static void
write_rules(struct rules *rules)
{
	struct buf keys = { 0 };
	bool keyed = false;

	for (size_t i = rules->count; i-- > 0;) {
		const struct rule *r = &rules->v[i];
		unsigned verbs = r->verbs;

		/* Most hierarchies have three lines, which make one of ours. */
		for (; i > 0 && same_subject(r, &rules->v[i - 1]) &&
		     strcmp(r->action, rules->v[i - 1].action) == 0 &&
		     slice_equal(r->key, rules->v[i - 1].key);
		     i--)
			verbs |= rules->v[i - 1].verbs;
		keys.len = 0;
		if (r->key.len > 0)
			buf_printf(&keys, "\t%.*s *", SLICE_ARGS(r->key));
		if (r->key.len > 0 && (verbs & CHECKGROUPS)) {
			const size_t one_key = keys.len;

			add_other_keys(&keys, rules->v, i);
			if (keys.len > one_key) {
				write_rule(rules->out, r, CHECKGROUPS,
				    buf_string(&keys));
				verbs &= ~CHECKGROUPS;
				keys.len = one_key;
			}
		}
		if (verbs != 0)
			write_rule(rules->out, r, verbs, buf_string(&keys));
		if (r->key.len > 0 && !keyed)
			output_note(rules->out, &r->line,
			    "this line and its like need keys, which `newscontrol -k' loads; PGP 2 keys need `pgp2 yes' in news.conf too");
		keyed |= r->key.len > 0;
	}
	buf_free(&keys);
}

/* INN's checkgroups never removed the groups of this file. */
static int
spare_local_groups(struct folder *f, struct output *o, struct error *err)
{
	struct line rest, line;

	if (folder_read(f, "localgroups", &rest, err) == -1)
		return -1;
	while (line_next(&rest, &line)) {
		struct slice text = line.text;
		const struct slice name = slice_word(&text);

		(void)output_line(o, &line, "~%.*s\tany\tc\tnq",
		    SLICE_ARGS(name));
	}
	return 0;
}

/* INN obeyed only what newsfeeds gave to controlchan. */
static void
bar_unfed(struct output *o, const struct line *first, struct slice fed)
{
	struct buf letters = { 0 }, group = { 0 };

	for (size_t i = 0; i < COUNT_OF(verb_names); i++) {
		group.len = 0;
		buf_printf(&group, "control.%s", verb_names[i]);
		/* Poison can hold a message back by its Newsgroups. */
		if (!pattern_match(fed, buf_slice(&group)) ||
		    slice_has(fed, '@'))
			buf_add_char(&letters, verb_names[i][0]);
	}
	if (letters.len > 0) {
		output_note(o, first,
		    "newsfeeds did not give every group message to a controlchan, so such messages are not obeyed; to change that, delete `all any %s n' from controlperm",
		    buf_string(&letters));
		(void)output_line(o, first, "all any %s n",
		    buf_string(&letters));
	}
	buf_free(&letters);
	buf_free(&group);
}

int
convert_control(const struct inn *inn, struct slice fed,
    struct output *controlperm, struct error *err)
{
	static const char *const files[] = { "control.ctl",
		"control.ctl.local" };
	struct rules rules = { .out = controlperm,
		.verifying = block_truth(inn->conf, "pgpverify", true, false),
		.most_changes = UINT64_MAX,
		.usual_changes = USUAL_CHANGES };
	struct line rest, line;
	int result = 0;

	for (size_t i = 0; i < COUNT_OF(files) && result != -1; i++) {
		result = folder_read(inn->folder, files[i], &rest, err);
		while (line_next(&rest, &line))
			read_line(&rules, &line);
	}
	if (rules.count > 0 && result != -1) {
		const struct line *first = &rules.v[0].line;

		bar_unfed(controlperm, first, fed);
		if (rules.most_changes > rules.usual_changes)
			rules.most_changes = rules.usual_changes;
		(void)output_line(controlperm, first, "/changes/\t%" PRIu64,
		    rules.most_changes);
		result = spare_local_groups(inn->folder, controlperm, err);
		write_rules(&rules);
	}
	free(rules.v);
	return result == -1 ? -1 : 0;
}

/* INN is content with a part of the user ID; we want the whole address. */
static bool
belongs_to(struct slice user, struct slice issuer)
{
	struct slice word;

	while ((word = slice_word(&user)).len > 0) {
		if (slice_starts(word, "<") && slice_ends(word, ">"))
			word = slice_from(slice_head(word, word.len - 1), 1);
		if (slice_equal_nocase(word, issuer))
			return true;
	}
	return false;
}

/* "issuer:type,type".  Returns whether a line was written. */
static bool
convert_issuer(const struct inn *inn, struct output *o, const struct line *line)
{
	struct slice field[2], rest = inn->nocem_keys;
	struct listed_key key;
	bool found = false;

	(void)line_fields(line->text, field, 2);
	while (listed_key_next(&rest, &key))
		if (key.fault == NULL && belongs_to(key.user, field[0]))
			found |= output_line(o, line, "%.*s\t%.*s\t%.*s",
			    SLICE_ARGS(field[0]), SLICE_ARGS(field[1]),
			    SLICE_ARGS(key.fingerprint));
	if (!found)
		output_note(o, line,
		    "left out: " NOCEM_KEYS
		    " has no usable key for it; load one with `newscontrol -k', and write `%.*s %.*s FINGERPRINT' in nocem",
		    SLICE_ARGS(field[0]), SLICE_ARGS(field[1]));
	return found;
}

int
convert_nocem(const struct inn *inn, bool in_use, struct output *nocem,
    struct error *err)
{
	struct line rest, line;
	bool keyed = false;

	if (folder_read(inn->folder, "nocem.ctl", &rest, err) == -1)
		return -1;
	for (size_t count = 1; line_next(&rest, &line); count++) {
		if (count > MOST_ISSUERS)
			return line_refuse(err, &line, "more than %d issuers",
			    MOST_ISSUERS);
		if (!in_use) {
			output_note(nocem, &line,
			    "left out, as newsfeeds ran no perl-nocem; nocem(5) says how to obey this issuer");
		} else if (convert_issuer(inn, nocem, &line) && !keyed) {
			output_note(nocem, &line,
			    "this line and its like need keys: give " NOCEM_KEYS
			    " to `newscontrol -k'");
			keyed = true;
		}
	}
	return 0;
}
