/* postcheck.c - the checks on a proto-article. */
#include "news/post/postcheck.h"

#include "news/base/mem.h"
#include "news/format/article.h"
#include "news/format/date.h"
#include "news/format/names.h"
#include "syntax.h"

/* The arguments of a "%.*s" that quotes the poster. */
#define QUOTE(s) SLICE_ARGS(slice_head(s, 80))
#define refuse(err, ...) error_set(err, ERROR_DATA, __VA_ARGS__)

static bool
is_id_list(struct slice value)
{
	while (value.len > 0)
		if (!msgid_valid(slice_word(&value)))
			return false;
	return true;
}

static bool
is_name_list(struct slice value)
{
	if (slice_ends(value, ","))
		return false;
	while (value.len > 0) {
		const struct slice name = slice_trim(slice_cut(&value, ','));

		if (!group_name_valid(name))
			return false;
	}
	return true;
}

static bool
is_distribution(struct slice value)
{
	struct slice rest = value, name;

	while (group_list_next(&rest, &name))
		if (slice_is_nocase(name, "all") ||
		    !slice_made_of(name, "+-_") ||
		    !(is_letter(name.p[0]) || is_digit(name.p[0])))
			return false;
	return is_name_list(value);
}

static bool
is_count(struct slice value)
{
	uint64_t n;

	return slice_number(value, UINT64_MAX / 10, &n);
}

static bool
is_archive(struct slice value)
{
	struct slice first = slice_cut(&value, ';');

	first = slice_trim(slice_cut(&first, '('));
	return slice_is_nocase(first, "yes") || slice_is_nocase(first, "no");
}

static bool
is_unposted_path(struct slice value)
{
	if (slice_starts(value, "!") || slice_ends(value, "!"))
		return false;
	while (value.len > 0) {
		struct slice entry = slice_trim(slice_cut(&value, '!'));

		if (slice_is_nocase(slice_head(entry, 7), ".POSTED") ||
		    (entry.len > 0 && !slice_made_of(entry, ".-_:")))
			return false;
	}
	return true;
}

static bool
is_command(struct slice value)
{
	const struct slice verb = slice_word(&value);

	return slice_is_nocase(verb, "cancel") ?
	    msgid_valid(slice_trim(value)) :
	    slice_made_of(verb, "!#$%&'*+-.^_`{|}~");
}

enum presence {
	OPTIONAL, /* at most once */
	REQUIRED,
	TRACE, /* only a server adds it */
	OBSOLETE
};

#define A_DATE \
	"a date such as `Fri, 25 Dec 2026 09:00:00 +0000', on its right weekday"
#define AN_ADDRESS "an address, as in jo@host or \"Doe, Jo\" <jo@host>"
#define GROUPS "group names with commas between"
static const struct rule {
	const char *name;
	enum presence presence;
	bool (*valid)(struct slice value);
	const char *wanted;
} rules[] = {
	{ "From", REQUIRED, is_mailbox_list, AN_ADDRESS },
	{ "Newsgroups", REQUIRED, is_name_list, GROUPS },
	{ "Subject", REQUIRED, NULL, NULL },
	{ "Approved", OPTIONAL, is_mailbox_list, AN_ADDRESS },
	{ "Archive", OPTIONAL, is_archive, "yes or no" },
	{ "Cancel-Key", OPTIONAL, NULL, NULL },
	{ "Cancel-Lock", OPTIONAL, NULL, NULL },
	{ "Cc", OPTIONAL, NULL, NULL },
	{ "Control", OPTIONAL, is_command, "a command such as `cancel <id>'" },
	{ "Date", OPTIONAL, is_date, A_DATE },
	{ "Distribution", OPTIONAL, is_distribution,
	    "names other than `all', without dots, with commas between" },
	{ "Expires", OPTIONAL, is_date, A_DATE },
	{ "Followup-To", OPTIONAL, is_name_list, GROUPS },
	{ "In-Reply-To", OPTIONAL, NULL, NULL },
	{ "Injection-Date", OPTIONAL, is_date, A_DATE },
	{ "Keywords", OPTIONAL, NULL, NULL },
	{ "Lines", OPTIONAL, is_count, "a number" },
	{ "Message-ID", OPTIONAL, is_msgid,
	    "<unique@host>, in at most 250 bytes" },
	{ "Organization", OPTIONAL, NULL, NULL },
	{ "Path", OPTIONAL, is_unposted_path,
	    "names with ! between, and no .POSTED" },
	{ "References", OPTIONAL, is_id_list,
	    "Message-IDs such as <unique@host>, with blanks between" },
	{ "Reply-To", OPTIONAL, is_address_list, AN_ADDRESS },
	{ "Sender", OPTIONAL, is_mailbox, AN_ADDRESS },
	{ "Summary", OPTIONAL, NULL, NULL },
	{ "Supersedes", OPTIONAL, msgid_valid,
	    "one Message-ID, such as <unique@host>" },
	{ "To", OPTIONAL, NULL, NULL },
	{ "User-Agent", OPTIONAL, NULL, NULL },
	{ "Injection-Info", TRACE, NULL, NULL },
	{ "NNTP-Posting-Date", TRACE, NULL, NULL },
	{ "NNTP-Posting-Host", TRACE, NULL, NULL },
	{ "X-Complaints-To", TRACE, NULL, NULL },
	{ "X-Trace", TRACE, NULL, NULL },
	{ "Xref", TRACE, NULL, NULL },
	{ "Also-Control", OBSOLETE, NULL, NULL },
	{ "Article-Names", OBSOLETE, NULL, NULL },
	{ "Article-Updates", OBSOLETE, NULL, NULL },
	{ "Date-Received", OBSOLETE, NULL, NULL },
	{ "Posting-Version", OBSOLETE, NULL, NULL },
	{ "Relay-Version", OBSOLETE, NULL, NULL },
	{ "See-Also", OBSOLETE, NULL, NULL },
};

/* What is wrong with one line of a field, or NULL. */
static const char *
line_fault(struct slice line, bool only_ascii)
{
	if (line.len > POST_LINE_MOST)
		return "has a line of over 998 bytes; fold it";
	if (slice_trim(line).len == 0)
		return "has a line of nothing but blanks";
	for (size_t i = 0; i < line.len; i++)
		if (is_control(line.p[i]) && line.p[i] != '\t')
			return "has a control character";
		else if (only_ascii && (unsigned char)line.p[i] > '~')
			return "is not ASCII; encode it as RFC 2047 says";
	return NULL;
}

static int
check_syntax(const struct field *f, struct error *err)
{
	struct slice rest = f->whole;
	const bool only_ascii = !slice_is_one_of(f->name,
	    "Newsgroups Followup-To References In-Reply-To Supersedes Control");
	const char *fault = NULL;

	if (f->name.len == 0)
		return refuse(err,
		    "`%.*s' is no header; an empty line must come before the body",
		    QUOTE(slice_head(rest, slice_find(rest, '\n'))));
	if (f->value.len == 0)
		fault = "is empty";
	else if (f->whole.p[f->name.len + 1] != ' ')
		fault = "needs a space after the colon";
	while (fault == NULL && rest.len > 0)
		fault = line_fault(slice_cut(&rest, '\n'), only_ascii);
	if (fault != NULL)
		return refuse(err, "the %.*s header %s", QUOTE(f->name), fault);
	return 0;
}

static int
apply_rule(const struct rule *rule, const struct field *f, bool *seen,
    struct error *err)
{
	if (rule->presence == TRACE)
		return refuse(err,
		    "only a news server may add the %s header; remove it",
		    rule->name);
	if (rule->presence == OBSOLETE)
		return refuse(err, "the %s header is obsolete; remove it",
		    rule->name);
	if (*seen)
		return refuse(err, "repeated %s header", rule->name);
	*seen = true;
	if (rule->valid != NULL && !rule->valid(f->value))
		return refuse(err, "%s is `%.*s'; it must be %s", rule->name,
		    QUOTE(f->value), rule->wanted);
	return 0;
}

bool
postcheck_is_private(struct slice name)
{
	return slice_is_one_of(name, "Bcc Fcc Resent-Bcc");
}

/* Leaves *rest at the empty line, or the end. */
static int
check_fields(struct slice *rest, struct error *err)
{
	bool seen[COUNT_OF(rules)] = { false };
	struct field f;

	while (header_next(rest, &f)) {
		if (postcheck_is_private(f.name))
			continue;
		if (check_syntax(&f, err) == -1)
			return -1;
		for (size_t i = 0; i < COUNT_OF(rules); i++)
			if (slice_is_nocase(f.name, rules[i].name) &&
			    apply_rule(&rules[i], &f, &seen[i], err) == -1)
				return -1;
	}
	for (size_t i = 0; i < COUNT_OF(rules); i++)
		if (rules[i].presence == REQUIRED && !seen[i])
			return refuse(err, "no %s header", rules[i].name);
	return 0;
}

static int
check_age(struct slice text, int64_t taken, int64_t doubt, struct error *err)
{
	/* Only the last of these that is there says how old the post is. */
	static const char *const names[] = { "Date", "Injection-Date" };
	const char *last = NULL;
	int64_t when = taken;

	for (size_t i = 0; i < COUNT_OF(names); i++) {
		if (!date_parse(header_find(text, names[i]), &when))
			continue;
		last = names[i];
		if (when > taken + DAY)
			return refuse(err, "%s is over a day ahead", last);
	}
	if (last != NULL && when < taken - doubt - POST_MOST_DAYS * DAY)
		return refuse(err, "%s is over %d days ago", last,
		    POST_MOST_DAYS);
	return 0;
}

int
postcheck(struct slice text, int64_t taken, int64_t doubt, struct error *err)
{
	const bool control = header_find(text, "Control").len > 0;
	struct slice rest = text;

	if (check_fields(&rest, err) == -1)
		return -1;
	if (control && header_find(text, "Supersedes").len > 0)
		return refuse(err, "Control and Supersedes cannot go together");
	/* Old sites would obey it. */
	if (!control && slice_starts(header_find(text, "Subject"), "cmsg "))
		return refuse(err, "a `cmsg' Subject needs a Control header");
	if (!control && slice_trim(rest).len == 0)
		return refuse(err, "the body is empty");
	if (!slice_starts(rest, "\n") || !slice_ends(rest, "\n"))
		return refuse(err, "the header or the last line is not ended");
	if (slice_has(rest, '\0'))
		return refuse(err, "the body has a NUL byte; encode it");
	return check_age(text, taken, doubt, err);
}

struct slice
postcheck_target(struct slice text)
{
	struct slice command = header_find(text, "Control");

	if (slice_is_nocase(slice_word(&command), "cancel"))
		return slice_trim(command);
	return header_find(text, "Supersedes");
}
