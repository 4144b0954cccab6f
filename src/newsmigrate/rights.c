/* rights.c - what readers.conf lets a client do. */
#include "rights.h"

#include "news/format/pattern.h"
#include "news/format/wildmat.h"
#include "output.h"

const struct rights no_rights = {
	.read = { "-", 1 }, .post = { "-", 1 }, .approve = { "-", 1 }
};
const struct rights all_rights = { .read = { "all", 3 },
	.post = { "all", 3 },
	.approve = { "all", 3 },
	.newnews = true };

struct slice
readers_list(struct folder *f, struct slice text)
{
	struct buf list = { 0 };
	struct slice word, item;

	while ((word = slice_word(&text)).len > 0)
		while (slice_item(&word, ',', &item))
			if (wildmat_valid(item))
				buf_printf(&list, "%.*s,", SLICE_ARGS(item));
	text = arena_copy(&f->arena, buf_slice(&list));
	buf_free(&list);
	return text;
}

/* The later of `key' and "newsgroups", unless some access lacks the letter. */
static const struct value *
find_groups(const struct block *access, const char *key, char letter)
{
	const struct value *v = access->last;

	if (!slice_has(block_text(access, "access", "RP"), letter))
		return NULL;
	for (; v != NULL; v = v->earlier) {
		if (slice_is_nocase(v->key, key) ||
		    slice_is_nocase(v->key, "newsgroups"))
			break;
		if (slice_is_nocase(v->key, "access") &&
		    !slice_has(v->line.text, letter))
			return NULL;
	}
	return v;
}

/* Our one group control has what INN parted among these. */
static bool
covers_control(struct slice patterns)
{
	struct slice rest = slice_of("control.cancel control.checkgroups "
				     "control.newgroup control.rmgroup"),
		     group;

	while ((group = slice_word(&rest)).len > 0)
		if (!pattern_match(patterns, group))
			return false;
	return true;
}

/* `except' names groups to leave out, with blanks between. */
static struct slice
convert_groups(struct folder *f, const struct value *v, struct slice except)
{
	struct slice kept = no_rights.read;
	struct buf theirs = { 0 }, ours = { 0 };
	struct slice group;
	size_t own;
	struct error ignored; /* patterns that we cannot read grant nothing */

	if (v == NULL)
		return kept;
	buf_add(&theirs, readers_list(f, v->line.text));
	own = theirs.len;
	while (slice_item(&except, ' ', &group))
		if (wildmat_match(slice_head(buf_slice(&theirs), own), group))
			buf_printf(&theirs, "!%.*s,", SLICE_ARGS(group));
	add_patterns(&ours, buf_slice(&theirs));
	buf_free(&theirs);
	if (pattern_match(buf_slice(&ours), slice_of("control")) &&
	    !covers_control(buf_slice(&ours)))
		buf_add_string(&ours, ",!control");
	if (!slice_is(buf_slice(&ours), NO_GROUPS) &&
	    pattern_check(buf_slice(&ours), &ignored) == 0)
		kept = arena_copy(&f->arena, buf_slice(&ours));
	buf_free(&ours);
	return kept;
}

static uint64_t
read_limit(const struct block *access, const char *key)
{
	uint64_t n;

	return slice_number(block_text(access, key, ""), INT32_MAX, &n) ? n : 0;
}

static struct rights
read_rights(const struct inn *inn, const struct block *access)
{
	const bool newnews =
	    block_truth(inn->conf, "allownewnews", true, false);
	const struct slice letters =
	    block_text(access, "access", newnews ? "N" : "");
	const struct value *read = find_groups(access, "read", 'R');
	const struct value *post = find_groups(access, "post", 'P');
	struct rights r = no_rights;

	r.rejected = block_find(access, "reject_with") != NULL;
	if (r.rejected || block_other_key(access, READERS_KEYS) != NULL)
		return r;
	r.read = convert_groups(inn->folder, read, slice_of(""));
	/* We take posts for a group with the flag j; INN only with the L. */
	r.post = convert_groups(inn->folder, post,
	    slice_has(letters, 'L') ? slice_of("") : inn->junked);
	if (slice_has(letters, 'A'))
		r.approve = r.post;
	r.newnews = slice_has(letters, 'N') && !slice_is(r.read, "-");
	r.timeout = read_limit(access, "clienttimeout");
	r.max_post = read_limit(access, "localmaxartsize");
	return r;
}

const struct grant *
grants_read(const struct inn *inn, const struct block *top)
{
	struct folder *f = inn->folder;
	const struct grant *last = NULL;

	for (const struct block *b = top->next; b != NULL; b = b->next) {
		struct grant *g;

		if (!slice_is_nocase(b->type, "access"))
			continue;
		g = arena_alloc(&f->arena, sizeof *g);
		*g = (struct grant){ block_text(b, "key", ""),
			readers_list(f, block_text(b, "users", "*")),
			read_rights(inn, b), last };
		last = g;
	}
	return last;
}

bool
is_programmed(const struct block *auth)
{
	for (const struct value *v = auth->last; v != NULL; v = v->earlier)
		if (slice_is_one_of(v->key,
			"res perl_access python_access python_dynamic") ||
		    !slice_is_one_of(v->key, READERS_KEYS))
			return true;
	return auth->next != NULL && auth->next->parent == auth;
}

void
add_identity(struct buf *b, const struct block *auth, struct slice name)
{
	const struct value *domain = block_find(auth, "default-domain");

	buf_add(b, name);
	if (domain != NULL && !slice_has(name, '@'))
		buf_printf(b, "@%.*s", SLICE_ARGS(domain->line.text));
}

struct rights
rights_of(const struct grant *g, const struct block *auth, struct slice name)
{
	const struct slice key = block_text(auth, "key", "");
	struct buf identity = { 0 };

	add_identity(&identity, auth, name);
	while (g != NULL &&
	    !(slice_equal(g->key, key) &&
		wildmat_match(g->users, buf_slice(&identity))))
		g = g->earlier;
	buf_free(&identity);
	return g != NULL && !is_programmed(auth) ? g->rights : no_rights;
}

/* How many of the logins that no block lists by name. */
enum share {
	FITS_NONE,
	FITS_SOME,
	FITS_ALL
};

static enum share
pattern_share(struct slice pattern, const struct value *domain)
{
	const bool qualified = slice_has(pattern, '@');
	const struct slice name = slice_cut(&pattern, '@');

	if (slice_starts(name, "<") ||
	    (qualified &&
		(domain == NULL ||
		    !wildmat_simple(pattern, domain->line.text))))
		return FITS_NONE;
	if (slice_is(name, "*"))
		return FITS_ALL;
	return slice_made_of(name, "._-+") ? FITS_NONE : FITS_SOME;
}

static enum share
list_share(struct slice users, const struct value *domain)
{
	enum share share = FITS_NONE;
	struct slice pattern;

	while (slice_item(&users, ',', &pattern)) {
		const enum share aim =
		    slice_take(&pattern, "!") ? FITS_NONE : FITS_ALL;
		const enum share fits = pattern_share(pattern, domain);

		if (fits != FITS_NONE && share != aim)
			share = fits == FITS_ALL ? aim : FITS_SOME;
	}
	return share;
}

struct rights
rights_of_others(const struct grant *g, const struct block *auth)
{
	const struct value *domain = block_find(auth, "default-domain");
	const struct slice key = block_text(auth, "key", "");
	struct rights least = is_programmed(auth) ? no_rights : all_rights;

	for (; g != NULL; g = g->earlier) {
		const enum share share = slice_equal(g->key, key) ?
		    list_share(g->users, domain) :
		    FITS_NONE;

		if (share != FITS_NONE)
			least = rights_within(least, g->rights);
		if (share == FITS_ALL)
			return least;
	}
	return no_rights;
}

static struct slice
within(struct slice a, struct slice b)
{
	if (slice_is(a, "all") || slice_equal(a, b))
		return b;
	return slice_is(b, "all") ? a : no_rights.read;
}

static uint64_t
lower(uint64_t a, uint64_t b)
{
	return a == 0 || (b != 0 && b < a) ? b : a;
}

struct rights
rights_within(struct rights a, struct rights b)
{
	const struct slice read = within(a.read, b.read);

	return (struct rights){ read, within(a.post, b.post),
		within(a.approve, b.approve),
		a.newnews && b.newnews && !slice_is(read, "-"), a.rejected,
		lower(a.timeout, b.timeout), lower(a.max_post, b.max_post),
		a.options };
}

bool
rights_equal(struct rights a, struct rights b)
{
	return slice_equal(a.read, b.read) && slice_equal(a.post, b.post) &&
	    slice_equal(a.approve, b.approve) && a.newnews == b.newnews &&
	    a.timeout == b.timeout && a.max_post == b.max_post;
}
