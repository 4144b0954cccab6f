/* rights.c - what readers.conf lets a client do. */
#include "rights.h"

#include "news/format/pattern.h"
#include "news/format/wildmat.h"
#include "news/nntp/access.h"
#include "output.h"

const struct rights no_rights = { { "-", 1 }, { "-", 1 }, { "-", 1 }, false };
const struct rights all_rights = { { "all", 3 }, { "all", 3 }, { "all", 3 },
	false };

/* The later of `key' and "newsgroups" counts, if the letter is not missing. */
static struct slice
groups_of(struct folder *f, const struct block *access, const char *key,
    char letter)
{
	const struct value *v = access->last;
	struct slice kept = no_rights.read;
	struct buf ours = { 0 };
	struct error ignored; /* patterns that we cannot read grant nothing */

	while (v != NULL && !slice_is_nocase(v->key, key) &&
	    !slice_is_nocase(v->key, "newsgroups"))
		v = v->earlier;
	if (v == NULL || !slice_has(block_text(access, "access", "RP"), letter))
		return kept;
	add_patterns(&ours, v->line.text);
	if (!slice_is(buf_slice(&ours), NO_GROUPS) &&
	    pattern_check(buf_slice(&ours), &ignored) == 0)
		kept = arena_copy(&f->arena, buf_slice(&ours));
	buf_free(&ours);
	return kept;
}

static const struct block *
find_access(const struct block *top, const struct block *auth,
    struct slice identity)
{
	const struct slice key = block_text(auth, "key", "");

	for (const struct block *b = top->earlier; b != NULL; b = b->earlier)
		if (slice_is_nocase(b->type, "access") &&
		    slice_equal(block_text(b, "key", ""), key) &&
		    wildmat_match(block_text(b, "users", "*"), identity))
			return b;
	return NULL;
}

struct rights
rights_of(struct folder *f, const struct block *top, const struct block *auth,
    struct slice name)
{
	const struct slice domain = block_text(auth, "default-domain", "");
	struct rights r = no_rights;
	struct buf identity = { 0 };
	const struct block *access;

	buf_add(&identity, name);
	if (domain.len > 0 && !slice_has(name, '@'))
		buf_printf(&identity, "@%.*s", SLICE_ARGS(domain));
	access = find_access(top, auth, buf_slice(&identity));
	buf_free(&identity);
	r.rejected =
	    access != NULL && block_find(access, "reject_with") != NULL;
	if (access == NULL || r.rejected)
		return r;
	r.read = groups_of(f, access, "read", 'R');
	r.post = groups_of(f, access, "post", 'P');
	if (slice_has(block_text(access, "access", ""), 'A'))
		r.approve = r.post;
	return r;
}

static struct slice
within(struct slice a, struct slice b)
{
	if (slice_is(a, "all") || slice_equal(a, b))
		return b;
	return slice_is(b, "all") ? a : no_rights.read;
}

struct rights
rights_within(struct rights a, struct rights b)
{
	return (struct rights){ within(a.read, b.read), within(a.post, b.post),
		within(a.approve, b.approve), a.rejected };
}

bool
rights_equal(struct rights a, struct rights b)
{
	return slice_equal(a.read, b.read) && slice_equal(a.post, b.post) &&
	    slice_equal(a.approve, b.approve);
}

/* Add one host to b, which is empty.  False if we have no way to write it. */
static bool
convert_host(struct buf *b, struct slice host)
{
	const size_t dots = slice_count(host, '.');
	struct error ignored;

	if (slice_is(host, "*")) {
		buf_add_string(b, "any");
		return true;
	}
	/* "192.0.2.*" is a block; "*.example.org" needs reverse DNS. */
	if (slice_ends(host, ".*") && dots <= 3) {
		buf_add(b, slice_head(host, host.len - 1));
		buf_printf(b, "0%.*s/%zu", (int)(3 - dots) * 2, ".0.0",
		    dots * 8);
	} else {
		buf_add(b, host);
	}
	/* These would mean more to us than they did to INN. */
	return !slice_is_nocase(host, "any") && !slice_is(host, "stdin") &&
	    !slice_is_nocase(slice_head(host, 5), "user:") &&
	    who_check(buf_slice(b), &ignored) == 0;
}

bool
add_hosts(struct buf *b, struct slice hosts)
{
	const size_t start = b->len;
	struct buf ours = { 0 };
	struct slice host;
	bool exact = true, admits = false, bars = false;
	bool local = false, by_stdin = false;

	while (slice_item(&hosts, ',', &host)) {
		const bool barred = host.p[0] == '!';

		ours.len = 0;
		if (convert_host(&ours, slice_from(host, barred))) {
			buf_printf(b, "%s%s%s", b->len > start ? "," : "",
			    barred ? "!" : "", buf_string(&ours));
			/*
			 * For INN a later entry lifts a bar; for us none does.
			 */
			exact &= barred || !bars;
			admits |= !barred;
			bars |= barred;
			local |= slice_is(host, "localhost") ||
			    slice_is(host, "127.0.0.1");
		} else if (barred) {
			exact = admits = false;
			break;
		} else if (slice_is(host, "stdin")) {
			by_stdin = true;
		} else {
			exact = false;
		}
	}
	if (!admits)
		b->len = start;
	buf_free(&ours);
	/* A client on stdin counts as one on loopback here. */
	return exact && (local || !by_stdin);
}
