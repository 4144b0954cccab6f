/* route.c - which feeds get an article. */
#include "news/feed/route.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "news/base/table.h"
#include "news/format/path.h"
#include "news/format/pattern.h"

#define WORD_BITS 64
/* Senders choose the names, so what is remembered of them is bounded. */
#define CACHE_MAX (4 * MIB)

/*
 * Each set has a bit for each feed, and after those one for ME.  A group has a
 * pair of sets, end to end: those that want it, and those that it poisons.
 */
struct router {
	const struct sys *sys;
	size_t words; /* in a set */

	struct table by_site; /* the feeds that a name in Path rules out */
	/* For each initial, a bit for each length that a name there has. */
	uint64_t site_lengths[UCHAR_MAX + 1];
	uint64_t *world; /* who takes an article with no distribution */
	size_t *first_with_queue;
	struct arena fixed;

	struct table by_group, by_hierarchy, by_distribution;
	struct arena cache;

	const uint64_t *left_out; /* NULL for none */
	struct slice held_to;
	uint64_t *wanted, *allowed, *queued; /* the first is a pair */
	/* Feeds with the flag X: all, and those that take each kind of group.
	 */
	uint64_t *as_inn, *inn_moderated, *inn_unmoderated, *inn_wanted;
	bool has_inn_feeds;
	const struct feed **chosen;
	struct buf lower;
};

static void
set_bit(uint64_t *set, size_t bit)
{
	set[bit / WORD_BITS] |= UINT64_C(1) << bit % WORD_BITS;
}

static bool
has_bit(const uint64_t *set, size_t bit)
{
	return set[bit / WORD_BITS] >> bit % WORD_BITS & 1;
}

/* The first bit from this one on that is set, or one past the last of all. */
static size_t
next_bit(const struct router *r, const uint64_t *set, size_t bit)
{
	while (bit < r->words * WORD_BITS) {
		uint64_t rest = set[bit / WORD_BITS] >> bit % WORD_BITS;

		if (rest != 0) {
			for (; (rest & 0xff) == 0; rest >>= 8)
				bit += 8;
			for (; (rest & 1) == 0; rest >>= 1)
				bit++;
			break;
		}
		bit += WORD_BITS - bit % WORD_BITS;
	}
	return bit;
}

static uint64_t *
empty_set(size_t words, struct arena *arena)
{
	const size_t size = words * sizeof(uint64_t);

	return memset(arena_alloc(arena, size), 0, size);
}

/* Good until the next call. */
static struct slice
lower_case(struct router *r, struct slice name)
{
	char *to = buf_reserve(&r->lower, name.len);

	slice_put_lower(to, name);
	return (struct slice){ to, name.len };
}

/* The feeds that a name in Path rules out.  Few names need to be looked up. */
static const uint64_t *
site_set(struct router *r, struct slice name)
{
	const uint64_t lengths =
	    r->site_lengths[(unsigned char)to_lower(name.p[0])];

	if (!has_bit(&lengths, name.len % WORD_BITS))
		return NULL;
	return table_get(&r->by_site, lower_case(r, name));
}

static void
learn_names(struct router *r, size_t feed)
{
	struct slice rest = r->sys->feeds[feed].exclusions;
	struct slice name = r->sys->feeds[feed].site;

	do {
		struct slice key = lower_case(r, name);
		uint64_t *set = table_get(&r->by_site, key);

		if (set == NULL) {
			set = empty_set(r->words, &r->fixed);
			(void)table_add(&r->by_site, arena_copy(&r->fixed, key),
			    set);
		}
		set_bit(set, feed);
		if (key.len > 0)
			set_bit(&r->site_lengths[(unsigned char)key.p[0]],
			    key.len % WORD_BITS);
	} while (slice_item(&rest, ',', &name));
}

static void
learn_inn_feeds(struct router *r)
{
	r->as_inn = empty_set(r->words, &r->fixed);
	r->inn_moderated = empty_set(r->words, &r->fixed);
	r->inn_unmoderated = empty_set(r->words, &r->fixed);
	r->inn_wanted = empty_set(r->words, &r->fixed);
	for (size_t i = 0; i < r->sys->count; i++) {
		const struct feed *f = &r->sys->feeds[i];

		if (!f->as_inn)
			continue;
		r->has_inn_feeds = true;
		set_bit(r->as_inn, i);
		if (f->moderated)
			set_bit(r->inn_moderated, i);
		if (f->unmoderated)
			set_bit(r->inn_unmoderated, i);
	}
}

static bool
takes_distribution(const struct feed *f, struct slice distribution)
{
	/* Not even "all" lets it out; nor does a group named local. */
	if (slice_is(distribution, "local"))
		return !f->default_distributions &&
		    pattern_names(f->distributions, distribution);
	return (f->default_distributions && slice_is(distribution, "world")) ||
	    pattern_match(f->distributions, distribution);
}

static void
learn_world(struct router *r)
{
	r->world = empty_set(r->words, &r->fixed);
	for (size_t i = 0; i < r->sys->count; i++)
		if (r->sys->feeds[i].as_inn ||
		    takes_distribution(&r->sys->feeds[i], slice_of("world")))
			set_bit(r->world, i);
}

struct router *
router_new(const struct sys *sys)
{
	struct router *r = mem_alloc(1, sizeof *r);
	struct table queues = { 0 };

	r->sys = sys;
	r->words = sys->count / WORD_BITS + 1;
	r->wanted = empty_set(2 * r->words, &r->fixed);
	r->allowed = empty_set(r->words, &r->fixed);
	r->queued = empty_set(r->words, &r->fixed);
	r->chosen = mem_alloc(sys->count, sizeof(const struct feed *));
	r->first_with_queue = mem_alloc(sys->count, sizeof(size_t));
	for (size_t i = 0; i < sys->count; i++) {
		const struct feed *earlier = table_add(&queues,
		    slice_of(sys->feeds[i].queue), &sys->feeds[i]);

		r->first_with_queue[i] =
		    earlier != NULL ? (size_t)(earlier - sys->feeds) : i;
		learn_names(r, i);
	}
	table_free(&queues);
	learn_inn_feeds(r);
	learn_world(r);
	return r;
}

static void
empty_cache(struct router *r)
{
	table_free(&r->by_group);
	table_free(&r->by_hierarchy);
	table_free(&r->by_distribution);
	arena_free(&r->cache);
}

void
router_free(struct router *r)
{
	if (r == NULL)
		return;
	empty_cache(r);
	table_free(&r->by_site);
	arena_free(&r->fixed);
	buf_free(&r->lower);
	free(r->chosen);
	free(r->first_with_queue);
	free(r);
}

static uint64_t *
cache_empty_set(struct router *r, struct table *table, struct slice name,
    size_t words)
{
	uint64_t *set = empty_set(words, &r->cache);

	(void)table_add(table, arena_copy(&r->cache, name), set);
	return set;
}

/* The sets that the cache has given out may go. */
static void
bound_cache(struct router *r)
{
	if (r->cache.used > CACHE_MAX)
		empty_cache(r);
}

static struct slice
patterns_of(const struct router *r, size_t i)
{
	return i < r->sys->count ? r->sys->feeds[i].groups : r->sys->accepted;
}

/* Those whose patterns need be tried on the groups of a hierarchy. */
static const uint64_t *
hierarchy_set(struct router *r, struct slice hierarchy)
{
	uint64_t *set = table_get(&r->by_hierarchy, hierarchy);

	if (set != NULL)
		return set;
	set = cache_empty_set(r, &r->by_hierarchy, hierarchy, r->words);
	for (size_t i = 0; i <= r->sys->count; i++)
		if (pattern_reaches(patterns_of(r, i), hierarchy))
			set_bit(set, i);
	return set;
}

static const uint64_t *
group_set(struct router *r, struct slice group)
{
	uint64_t *set = table_get(&r->by_group, group);
	const uint64_t *near;

	if (set != NULL)
		return set;
	bound_cache(r);
	near = hierarchy_set(r, slice_head(group, slice_find(group, '.')));
	set = cache_empty_set(r, &r->by_group, group, 2 * r->words);
	for (size_t i = 0; (i = next_bit(r, near, i)) <= r->sys->count; i++) {
		const enum pattern_verdict verdict =
		    pattern_judge(patterns_of(r, i), group);

		if (verdict != PATTERN_MISS)
			set_bit(verdict == PATTERN_MATCH ? set : set + r->words,
			    i);
	}
	return set;
}

static const uint64_t *
distribution_set(struct router *r, struct slice distribution)
{
	struct slice name = lower_case(r, distribution);
	uint64_t *set = table_get(&r->by_distribution, name);

	if (set != NULL)
		return set;
	bound_cache(r);
	set = cache_empty_set(r, &r->by_distribution, name, r->words);
	for (size_t i = 0; i < r->sys->count; i++)
		if (takes_distribution(&r->sys->feeds[i], name))
			set_bit(set, i);
	return set;
}

void
router_leave_out(struct router *r, struct slice site)
{
	r->left_out = table_get(&r->by_site, lower_case(r, site));
}

void
router_hold_to(struct router *r, struct slice groups)
{
	r->held_to = groups;
}

enum pattern_verdict
router_accepts(struct router *r, struct slice group)
{
	const uint64_t *set = group_set(r, group);

	if (has_bit(set, r->sys->count))
		return PATTERN_MATCH;
	return has_bit(set + r->words, r->sys->count) ? PATTERN_POISON :
							PATTERN_MISS;
}

bool
router_shuns(const struct router *r, const struct article *a)
{
	struct slice path = a->value[HEADER_PATH], site, name;

	while (r->sys->shunned.len > 0 && path_next(&path, &site))
		for (struct slice rest = r->sys->shunned;
		     slice_item(&rest, ',', &name);)
			if (slice_equal_nocase(site, name))
				return true;
	return false;
}

bool
router_takes_distribution(struct router *r, const struct article *a)
{
	struct slice rest = a->value[HEADER_DISTRIBUTION], name;
	bool has_none = true;

	while (r->sys->distributions.len > 0 && group_list_next(&rest, &name)) {
		if (pattern_match(r->sys->distributions, lower_case(r, name)))
			return true;
		has_none = false;
	}
	return has_none;
}

/* Make `to' the union of the sets of a list's names, and count those. */
static size_t
unite(struct router *r, uint64_t *to, size_t words, struct slice list,
    const uint64_t *(*set_of)(struct router *, struct slice))
{
	struct slice name;
	size_t count = 0;

	memset(to, 0, words * sizeof *to);
	for (; group_list_next(&list, &name); count++) {
		const uint64_t *set = set_of(r, name);

		for (size_t w = 0; w < words; w++)
			to[w] |= set[w];
	}
	return count;
}

/* set may be NULL. */
static void
disallow(struct router *r, const uint64_t *set)
{
	for (size_t w = 0; set != NULL && w < r->words; w++)
		r->allowed[w] &= ~set[w];
}

/* Disallow the feeds that have had the article.  Returns the number of hops. */
static size_t
rule_out_path(struct router *r, struct slice path)
{
	struct slice site;
	size_t hops = 0;

	for (; path_next(&path, &site); hops++)
		disallow(r, site_set(r, site));
	return hops;
}

/* A newgroup names a group that is not there yet. */
static bool
goes_by_carried_groups(const struct article *a)
{
	struct slice command = a->value[HEADER_CONTROL];

	return slice_starts(a->value[HEADER_PATH], ".POSTED") &&
	    (command.len == 0 ||
		slice_is_nocase(slice_word(&command), "cancel"));
}

/* A feed must want an alias under both of its names. */
static void
want_carried(struct router *r, const struct active *active, struct slice list)
{
	struct slice name;

	memset(r->wanted, 0, r->words * sizeof *r->wanted);
	while (group_list_next(&list, &name)) {
		const struct group *g = active_resolve(active, name);

		for (size_t w = 0; g != NULL && w < r->words; w++) {
			const uint64_t by_name = group_set(r, name)[w];

			r->wanted[w] |= by_name & group_set(r, g->name)[w];
		}
	}
}

/* A cross-post is no way into a feed's other groups. */
static void
want_only_held_to(struct router *r)
{
	(void)unite(r, r->allowed, r->words, r->held_to, group_set);
	for (size_t w = 0; w < r->words; w++)
		r->wanted[w] &= r->allowed[w];
}

/* INN passes such a message on even for a group that it lacks. */
static bool
is_approved_group_message(const struct article *a)
{
	struct slice command = a->value[HEADER_CONTROL];
	const struct slice verb = slice_word(&command);

	return a->value[HEADER_APPROVED].len > 0 &&
	    slice_is_one_of(verb, "newgroup rmgroup checkgroups");
}

/* A feed with the flag X wants an article only for a group that we carry. */
static void
want_as_inn(struct router *r, const struct article *a,
    const struct active *active)
{
	struct slice rest = a->value[HEADER_NEWSGROUPS], name;

	memset(r->inn_wanted, 0, r->words * sizeof *r->inn_wanted);
	while (group_list_next(&rest, &name)) {
		const struct group *g = active_find(active, name);
		const uint64_t *set = group_set(r, name);
		const uint64_t *kind = g != NULL && g->flag == GROUP_MODERATED ?
		    r->inn_moderated :
		    r->inn_unmoderated;

		if (g != NULL ? g->flag == GROUP_EXCLUDED :
				!is_approved_group_message(a))
			continue;
		for (size_t w = 0; w < r->words; w++)
			r->inn_wanted[w] |= set[w] & kind[w];
	}
	for (size_t w = 0; w < r->words; w++)
		r->wanted[w] &= r->inn_wanted[w] | ~r->as_inn[w];
}

/* To INN every entry of Path is a site.  Returns how many precede the tail. */
static size_t
rule_out_as_inn(struct router *r, struct slice path)
{
	struct slice rest = path, site;

	while (slice_item(&rest, '!', &site)) {
		const uint64_t *set = site_set(r, site);

		for (size_t w = 0; set != NULL && w < r->words; w++)
			r->allowed[w] &= ~(set[w] & r->as_inn[w]);
	}
	return slice_count(path, '!');
}

/* INN counts a CR for each line, which matters only near the limit. */
static bool
is_small_for_inn(const struct feed *f, const struct article *a, uint64_t size)
{
	return size < f->size_below / 2 ||
	    size + slice_count(a->text, '\n') < f->size_below;
}

/* Few feeds ask, so Followup-To is sought only for those. */
static bool
spreads_too_far(const struct feed *f, const struct article *a, uint64_t groups)
{
	uint64_t followups = groups;
	struct slice list;

	if (f->max_followups == SIZE_MAX && f->max_spread == SIZE_MAX)
		return false;
	if ((list = header_find(a->head, "Followup-To")).len > 0)
		followups = slice_is_nocase(list, "poster") ?
		    0 :
		    slice_count(list, ',') + 1;
	return followups > f->max_followups ||
	    groups + followups * followups > f->max_spread;
}

size_t
router_route(struct router *r, const struct article *a, uint64_t size,
    const struct active *active, bool moderated,
    const struct feed *const **feeds)
{
	size_t count = 0, groups, hops, inn_hops = 0;

	*feeds = r->chosen;
	if (r->sys->count == 0)
		return 0;
	groups = unite(r, r->wanted, 2 * r->words, a->value[HEADER_NEWSGROUPS],
	    group_set);
	if (goes_by_carried_groups(a))
		want_carried(r, active, a->value[HEADER_NEWSGROUPS]);
	if (r->held_to.len > 0)
		want_only_held_to(r);
	if (a->value[HEADER_DISTRIBUTION].len == 0 ||
	    unite(r, r->allowed, r->words, a->value[HEADER_DISTRIBUTION],
		distribution_set) == 0)
		memcpy(r->allowed, r->world, r->words * sizeof *r->allowed);
	disallow(r, r->wanted + r->words);
	disallow(r, r->left_out);
	hops = rule_out_path(r, a->value[HEADER_PATH]);
	if (r->has_inn_feeds) {
		want_as_inn(r, a, active);
		inn_hops = rule_out_as_inn(r, a->value[HEADER_PATH]);
	}

	memset(r->queued, 0, r->words * sizeof *r->queued);
	for (size_t i = 0; (i = next_bit(r, r->wanted, i)) < r->sys->count;
	     i++) {
		const struct feed *f = &r->sys->feeds[i];

		if (has_bit(r->allowed, i) &&
		    (f->as_inn ? inn_hops : hops) <= f->max_hops &&
		    groups <= f->max_groups && size > f->size_above &&
		    size < f->size_below &&
		    (f->as_inn ||
			(moderated ? f->moderated : f->unmoderated)) &&
		    (!f->as_inn || is_small_for_inn(f, a, size)) &&
		    !spreads_too_far(f, a, groups) &&
		    !has_bit(r->queued, r->first_with_queue[i])) {
			set_bit(r->queued, r->first_with_queue[i]);
			r->chosen[count++] = f;
		}
	}
	return count;
}

size_t
router_number(const struct router *r, const struct feed *f)
{
	return (size_t)(f - r->sys->feeds);
}
