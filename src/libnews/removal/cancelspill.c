/*
 * cancelspill.c - the waiting cancels for which NEWSCTL/cancels has no room.
 *
 * There are two kinds of line, with these IDs and notes:
 *
 *	<cancel PERIOD TARGET N>	KEYS		for a target's Nth
 *cancel <cancel PERIOD KEYS>		the keys	shared by many targets
 *
 * TARGET and KEYS are hashes.  No article can have such an ID, for its blanks.
 * Only the last two periods are searched, so N has no gaps where it is used.
 */
#include "cancelspill.h"

#include <inttypes.h>
#include <time.h>

#include "news/base/md5.h"
#include "news/base/table.h"
#include "news/commit/commit.h"
#include "news/history/history.h"

struct search {
	struct index *index;
	uint64_t length; /* of history */
	int64_t period;
	struct buf id;
	struct index_hit hit;
};

struct hex {
	char text[2 * MD5_SIZE];
};

static struct slice
hash_of(struct hex *to, struct slice text)
{
	const struct md5 hash = md5_of(text);

	for (size_t i = 0; i < sizeof to->text; i++)
		to->text[i] = "0123456789abcdef"[hash.bytes[i / 2] >>
			(i % 2 == 0 ? 4 : 0) &
		    15];
	return (struct slice){ to->text, sizeof to->text };
}

static struct slice
hash_target(struct hex *to, struct slice id)
{
	char folded[MSGID_MAX];

	return hash_of(to, msgid_fold(id, folded));
}

/* n is 0 for the line of the keys. */
static struct slice
make_id(struct search *s, struct slice hash, uint64_t n)
{
	s->id.len = 0;
	buf_printf(&s->id, SPILL_START "%" PRId64 " %.*s", s->period,
	    SLICE_ARGS(hash));
	if (n > 0)
		buf_printf(&s->id, " %" PRIu64, n);
	buf_add_char(&s->id, '>');
	return buf_slice(&s->id);
}

static int
find(struct search *s, struct slice hash, uint64_t n, struct error *err)
{
	return index_look(s->index, s->length, make_id(s, hash, n), &s->hit,
	    err);
}

/* By doubling and then halving, since a flood may be aimed at one target. */
static int
count_cancels(struct search *s, struct slice target, uint64_t *count,
    struct error *err)
{
	uint64_t step = 1;
	bool rising = true;

	for (*count = 0; step > 0; step = rising ? step * 2 : step / 2) {
		const int found = find(s, target, *count + step, err);

		if (found == -1)
			return -1;
		*count += found ? step : 0;
		rising &= found;
	}
	return 0;
}

struct spilling {
	struct search search;
	struct commit *commit;
	int64_t now;
	struct table counts; /* by target's hash */
	struct arena arena;
};

static void
remember(const struct spilling *p, struct slice id, struct slice note)
{
	commit_remember(p->commit,
	    &(struct histline){ .id = id, .arrival = p->now, .note = note });
}

static int
spill(struct spilling *p, const struct cancel *cancel, struct error *err)
{
	struct search *s = &p->search;
	struct hex target_room, keys_room;
	const struct slice target = hash_target(&target_room, cancel->target);
	const struct slice keys = hash_of(&keys_room, cancel->keys);
	uint64_t *count = table_get(&p->counts, target);
	int known;

	if (count == NULL) {
		count = arena_alloc(&p->arena, sizeof *count);
		if (count_cancels(s, target, count, err) == -1)
			return -1;
		(void)table_add(&p->counts, arena_copy(&p->arena, target),
		    count);
	}
	known = commit_remembers(p->commit, make_id(s, keys, 0)) ?
	    1 :
	    find(s, keys, 0, err);
	if (known == 0)
		remember(p, make_id(s, keys, 0), cancel->keys);
	remember(p, make_id(s, target, ++*count), keys);
	return known == -1 ? -1 : 0;
}

int
spill_add(struct turn *turn, struct index *index, struct slice lines,
    int64_t now, struct error *err)
{
	struct spilling p = { .now = now,
		.search = { .index = index, .period = now / SPILL_PERIOD } };
	struct cancel cancel;
	int result = history_length(turn->site, &p.search.length, err);

	if (result == 0 && (p.commit = commit_begin(turn, false, err)) == NULL)
		result = -1;
	while (result == 0 && lines.len > 0)
		if (cancel_parse(slice_cut(&lines, '\n'), &cancel))
			result = spill(&p, &cancel, err);
	if (result == 0)
		result = commit_finish(p.commit, err);
	commit_free(p.commit);
	buf_free(&p.search.id);
	table_free(&p.counts);
	arena_free(&p.arena);
	return result;
}

/* Are the keys of the cancel just found enough?  Returns 1, 0 or -1. */
static int
opens(struct search *s, const struct site *site, struct slice locks,
    struct error *err)
{
	const int found = find(s, s->hit.entry.note, 0, err);

	if (found != 1)
		return found;
	return cancel_allowed(site,
	    &(struct cancel){ .keys = s->hit.entry.note }, locks);
}

int
spill_find(const struct site *site, struct index *index, struct slice id,
    const struct slice *locks, struct error *err)
{
	const int64_t latest = time(NULL) / SPILL_PERIOD;
	struct search s = { .index = index, .period = latest - 1 };
	struct hex room;
	const struct slice target = hash_target(&room, id);
	int result = history_length(site, &s.length, err);

	for (uint64_t n = 1; result == 0 && s.period <= latest;) {
		if ((result = find(&s, target, n++, err)) == 0) {
			s.period++;
			n = 1;
		} else if (result == 1 && locks != NULL) {
			result = opens(&s, site, *locks, err);
		}
	}
	buf_free(&s.id);
	return result;
}
