/* judge.c - whether an article is filed, and in which groups. */
#include <stdlib.h>

#include "news/config/explist.h"
#include "news/format/date.h"
#include "news/format/path.h"
#include "relaying.h"

/* How much of a header a reason quotes. */
#define QUOTED 200

/* What the groups that an article names come to. */
struct survey {
	bool accepted; /* ME takes one of them */
	bool junked;   /* one that it takes is unknown, or flagged j */
};

/* Give a reason, followed by the value that caused it. */
static enum verdict
refuse(enum verdict verdict, const char *reason, const struct article *a,
    enum header header, struct error *err)
{
	error_set(err, ERROR_DATA, "%s `%.*s'", reason,
	    SLICE_ARGS(slice_head(a->value[header], QUOTED)));
	return verdict;
}

/* What is wrong with an article's date, or NULL. */
static const char *
date_fault(const struct relay *r, int64_t date, int64_t taken)
{
	if (date > taken + DAY)
		return "dated in the future";
	if (r->options.import)
		return NULL;
	if (r->cutoff != NEVER && taken - date > r->cutoff)
		return "too old for the cutoff in explist";
	return date <= r->reach ? "too old for history's reach" : NULL;
}

static struct group *
make_group(struct relay *r, struct slice name, struct slice creator,
    struct error *err)
{
	if (r->roster == NULL &&
	    (r->roster = roster_open(r->site, err)) == NULL)
		return NULL;
	return roster_add(r->roster, name, slice_of("y"), creator, err);
}

static void
add_place(struct relay *r, struct group *g)
{
	r->places = mem_grow(r->places, r->place_count, &r->place_room,
	    sizeof *r->places);
	r->places[r->place_count++] = (struct placing){ g, 0 };
}

/* Was it posted here?  Then it is not for ME to turn it away. */
static bool
is_local(const struct article *a)
{
	struct slice path = a->value[HEADER_PATH], site;

	return !path_next(&path, &site);
}

static int
survey_groups(struct relay *r, const struct article *a, struct survey *s,
    struct error *err)
{
	const bool may_create =
	    r->options.create_groups && a->value[HEADER_CONTROL].len == 0;
	const bool local = is_local(a);
	struct slice rest = a->value[HEADER_NEWSGROUPS], name;

	while (group_list_next(&rest, &name)) {
		const bool accepted = router_accepts(r->router, name) || local;
		struct group *g = active_resolve(r->active, name);

		if (g == NULL && may_create && accepted &&
		    active_find(r->active, name) == NULL &&
		    group_name_objection(name) == NULL &&
		    (g = make_group(r, name, slice_of("import"), err)) == NULL)
			return -1;
		s->accepted |= accepted;
		if (g == NULL || g->flag == GROUP_JUNKED)
			s->junked |= accepted;
		else if (g->flag != GROUP_EXCLUDED)
			add_place(r, g);
		r->moderated |= g != NULL && g->flag == GROUP_MODERATED;
	}
	return 0;
}

/* File it under control or junk alone, making that group if need be. */
static int
place_only_in(struct relay *r, const char *group, struct error *err)
{
	const struct slice name = slice_of(group);
	struct group *g = active_resolve(r->active, name);

	if (g == NULL)
		g = active_find(r->active, name);
	if (g == NULL && (g = make_group(r, name, slice_of(""), err)) == NULL)
		return -1;
	r->place_count = 0;
	if (g->flag != GROUP_EXCLUDED)
		add_place(r, g);
	return 0;
}

static int
compare_places(const void *a, const void *b)
{
	return slice_compare(((const struct placing *)a)->group->name,
	    ((const struct placing *)b)->group->name);
}

static void
drop_repeats(struct relay *r)
{
	size_t kept = 1;

	mem_sort(r->places, r->place_count, sizeof *r->places, compare_places);
	for (size_t i = 1; i < r->place_count; i++)
		if (r->places[i].group != r->places[kept - 1].group)
			r->places[kept++] = r->places[i];
	r->place_count = kept;
}

/*
 * Ask for the numbers in an Xref.  One below a high mark may have meant another
 * article, unless the site has had nothing but imports.
 */
static void
ask_for_old_numbers(struct relay *r, struct slice xref)
{
	struct slice word;
	struct link old;

	while ((word = slice_word(&xref)).len > 0) {
		struct placing key, *p;

		if (!link_parse(word, ':', &old) ||
		    (key.group = active_find(r->active, old.group)) == NULL)
			continue;
		p = bsearch(&key, r->places, r->place_count, sizeof key,
		    compare_places);
		if (p != NULL && (!r->used || old.number > p->group->high))
			p->number = old.number;
		else if (p != NULL)
			r->renumbered++;
	}
}

static int
choose_numbers(struct relay *r, const struct article *a, enum verdict *verdict,
    struct error *err)
{
	drop_repeats(r);
	for (size_t i = 0; i < r->place_count; i++)
		if (commit_make_way(r->commit, r->places[i].group->name, err) ==
		    -1) {
			*verdict = VERDICT_UNFIT;
			return 0;
		}
	if (r->options.keep_numbers)
		ask_for_old_numbers(r, a->value[HEADER_XREF]);
	for (size_t i = 0; i < r->place_count; i++) {
		const uint32_t asked = r->places[i].number;

		if (commit_choose(r->commit, &r->places[i], err) == -1) {
			*verdict = VERDICT_UNFIT;
			return err->kind == ERROR_DATA ? 0 : -1;
		}
		r->renumbered += asked != 0 && asked != r->places[i].number;
	}
	return 0;
}

/* The refusals that depend on its groups.  VERDICT_FILED if none applies. */
static enum verdict
check_policy(struct relay *r, const struct article *a, const struct survey *s,
    struct error *err)
{
	if (!s->accepted) {
		r->note = NOTE_REFUSED;
		return refuse(VERDICT_UNWANTED, "no subscribed groups in", a,
		    HEADER_NEWSGROUPS, err);
	}
	if (r->options.import)
		return VERDICT_FILED;
	/* Not remembered: the moderator's copy will have the same ID. */
	if (r->moderated && a->value[HEADER_APPROVED].len == 0)
		return refuse(VERDICT_UNFIT,
		    "unapproved article in moderated groups", a,
		    HEADER_NEWSGROUPS, err);
	if (waiting_cancels(r->waiting, a)) {
		r->note = NOTE_CANCELLED;
		error_set(err, ERROR_DATA, "cancelled before it came");
		return VERDICT_UNWANTED;
	}
	return VERDICT_FILED;
}

static int
place(struct relay *r, const struct article *a, enum verdict *verdict,
    struct error *err)
{
	struct survey s = { 0 };

	if (survey_groups(r, a, &s, err) == -1)
		return -1;
	if ((*verdict = check_policy(r, a, &s, err)) != VERDICT_FILED)
		return 0;
	if (a->value[HEADER_CONTROL].len > 0) {
		if (place_only_in(r, "control", err) == -1)
			return -1;
	} else if (r->place_count == 0 && s.junked) {
		if (place_only_in(r, "junk", err) == -1)
			return -1;
		*verdict = VERDICT_JUNKED;
	}
	if (r->place_count > 0)
		return choose_numbers(r, a, verdict, err);
	r->note = NOTE_REFUSED;
	*verdict = refuse(VERDICT_UNWANTED, "all groups excluded in active", a,
	    HEADER_NEWSGROUPS, err);
	return 0;
}

int
judge(struct relay *r, const struct article *a, const struct origin *origin,
    enum verdict *verdict, struct error *err)
{
	const struct slice id = a->value[HEADER_MESSAGE_ID];
	struct index_hit hit;
	const char *fault;
	int seen = commit_remembers(r->commit, id) ?
	    1 :
	    index_find(r->index, id, &hit, err);

	r->place_count = 0;
	r->moderated = false;
	r->note = NULL;
	if (seen == -1)
		return -1;
	if (seen) {
		*verdict = VERDICT_DUPLICATE;
		error_set(err, ERROR_DATA, "duplicate");
		return 0;
	}
	if ((fault = date_fault(r, a->date, origin->taken)) != NULL) {
		*verdict = refuse(VERDICT_UNFIT, fault, a,
		    a->value[HEADER_INJECTION_DATE].len > 0 ?
			HEADER_INJECTION_DATE :
			HEADER_DATE,
		    err);
		return 0;
	}
	return place(r, a, verdict, err);
}
