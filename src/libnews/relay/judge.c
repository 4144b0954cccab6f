/* judge.c - whether an article is filed, and in which groups. */
#include "judge.h"

#include <stdlib.h>

#include "news/config/explist.h"
#include "news/format/date.h"
#include "news/format/path.h"
#include "restore.h"

/* How much of a header a reason quotes. */
#define QUOTED 200
/* The store cannot hold a group that the article would make. */
#define NO_PLACE 1

/* What the groups that an article names come to. */
struct survey {
	bool accepted; /* ME takes one of them */
	bool poisoned; /* one is poison to it */
	bool junked;   /* one that it takes is unknown, or flagged j */
	bool withheld; /* one is not for this sender to feed */
	bool barred;   /* and is poison from it */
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
date_fault(const struct criteria *c, const struct article *a, int64_t taken)
{
	const int64_t date = a->date;

	if (c->options.moderator)
		return NULL;
	if (date > taken + DAY)
		return "dated in the future";
	if (c->options.import)
		return NULL;
	if (c->cutoff != NEVER && taken - date > c->cutoff)
		return "too old for the cutoff in explist";
	return date <= c->reach ? "too old for history's reach" : NULL;
}

static struct group *
make_group(const struct criteria *c, struct judgement *j, struct slice name,
    struct slice creator, struct error *err)
{
	if (j->new_groups == NULL &&
	    (j->new_groups = groupedit_open(c->turn, c->active, err)) == NULL)
		return NULL;
	return groupedit_add(j->new_groups, name, slice_of("y"), creator, err);
}

static void
add_place(struct judgement *j, struct group *g)
{
	j->places = mem_grow(j->places, j->place_count, &j->place_room,
	    sizeof *j->places);
	j->places[j->place_count++] = (struct placing){ g, 0 };
}

static bool
is_local(const struct article *a, const struct origin *origin)
{
	struct slice path = a->value[HEADER_PATH], site;

	return origin->sender == NULL && !path_next(&path, &site);
}

/* An alias is no way round the sender's patterns. */
static bool
is_withheld(struct survey *s, struct slice patterns, struct slice name,
    const struct group *g)
{
	const enum pattern_verdict wish = pattern_judge(patterns, name);
	const bool withheld = wish != PATTERN_MATCH ||
	    (g != NULL && !pattern_match(patterns, g->name));

	s->withheld |= withheld;
	s->barred |= wish == PATTERN_POISON;
	return withheld;
}

/* May return NO_PLACE, with the reason in err. */
static int
survey_groups(const struct criteria *c, struct judgement *j,
    const struct article *a, struct slice patterns, struct survey *s,
    struct error *err)
{
	const bool may_create =
	    c->options.create_groups && a->value[HEADER_CONTROL].len == 0;
	struct slice rest = a->value[HEADER_NEWSGROUPS], name;

	while (group_list_next(&rest, &name)) {
		const enum pattern_verdict wish =
		    j->local ? PATTERN_MATCH : router_accepts(c->router, name);
		const bool accepted = wish == PATTERN_MATCH;
		struct group *g = active_resolve(c->active, name);

		if (g == NULL && may_create && accepted &&
		    active_find(c->active, name) == NULL &&
		    group_name_objection(name) == NULL) {
			if (commit_prepare_group(c->commit, name, err) == -1)
				return NO_PLACE;
			if ((g = make_group(c, j, name, slice_of("import"),
				 err)) == NULL)
				return -1;
		}
		s->poisoned |= wish == PATTERN_POISON;
		j->moderated |= g != NULL && g->flag == GROUP_MODERATED;
		if (patterns.len > 0 && is_withheld(s, patterns, name, g))
			continue;
		if (patterns.len > 0 && group_name_valid(name))
			buf_printf(&j->only, "%.*s,", SLICE_ARGS(name));
		s->accepted |= accepted;
		if (g == NULL || g->flag == GROUP_JUNKED)
			s->junked |= accepted;
		else if (g->flag != GROUP_EXCLUDED)
			add_place(j, g);
	}
	if (!s->withheld)
		j->only.len = 0;
	else if (j->only.len == 0)
		buf_add_char(&j->only, ',');
	return 0;
}

/* File it under control or junk alone, making that group if need be. */
static int
place_only_in(const struct criteria *c, struct judgement *j, const char *group,
    struct error *err)
{
	const struct slice name = slice_of(group);
	struct group *g = active_resolve(c->active, name);

	if (g == NULL)
		g = active_find(c->active, name);
	if (g == NULL &&
	    (g = make_group(c, j, name, slice_of(""), err)) == NULL)
		return -1;
	j->place_count = 0;
	if (g->flag != GROUP_EXCLUDED)
		add_place(j, g);
	return 0;
}

static int
compare_places(const void *a, const void *b)
{
	return slice_compare(((const struct placing *)a)->group->name,
	    ((const struct placing *)b)->group->name);
}

static void
drop_repeats(struct judgement *j)
{
	size_t kept = 1;

	mem_sort(j->places, j->place_count, sizeof *j->places, compare_places);
	for (size_t i = 1; i < j->place_count; i++)
		if (j->places[i].group != j->places[kept - 1].group)
			j->places[kept++] = j->places[i];
	j->place_count = kept;
}

/* NULL if the article is not to be filed in this group. */
static struct placing *
find_place(const struct criteria *c, struct judgement *j, struct slice group)
{
	const struct placing key = { active_find(c->active, group), 0 };

	if (key.group == NULL)
		return NULL;
	return bsearch(&key, j->places, j->place_count, sizeof key,
	    compare_places);
}

/*
 * Ask for the numbers in an Xref.  One below a high mark may have meant another
 * article, unless the site has had nothing but imports, or gave it to this one.
 */
static void
ask_for_xref_numbers(const struct criteria *c, struct judgement *j,
    struct slice xref, bool any)
{
	size_t unnamed = xref.len > 0 ? j->place_count : 0;
	struct slice word;

	while ((word = slice_word(&xref)).len > 0) {
		struct placing *p =
		    find_place(c, j, slice_head(word, slice_find(word, ':')));
		struct link old;

		unnamed -= p != NULL && unnamed > 0;
		if (p == NULL || p->number != 0 || !link_parse(word, ':', &old))
			continue;
		if (any || old.number > p->group->high)
			p->number = old.number;
		else
			j->renumbered++;
	}
	/* A new number shows an old article to every reader as unread. */
	j->renumbered += unnamed;
}

static void
ask_for_old_numbers(const struct criteria *c, struct judgement *j,
    const struct article *a)
{
	const struct slice xref = a->value[HEADER_XREF];
	const bool ours = restore_trusts_xref(c, j, a);

	if (j->former.line.len == 0) {
		ask_for_xref_numbers(c, j, xref, ours || !c->had_live_news);
		return;
	}
	restore_numbers(j);
	if (ours)
		ask_for_xref_numbers(c, j, xref, true);
	j->renumbered = 0;
	for (size_t i = 0; i < j->place_count; i++)
		j->renumbered += j->places[i].number == 0;
}

static int
choose_numbers(const struct criteria *c, struct judgement *j,
    const struct article *a, struct error *err)
{
	drop_repeats(j);
	for (size_t i = 0; i < j->place_count; i++)
		if (commit_prepare_group(c->commit, j->places[i].group->name,
			err) == -1) {
			j->verdict = VERDICT_UNFIT;
			return 0;
		}
	if (c->options.keep_numbers)
		ask_for_old_numbers(c, j, a);
	for (size_t i = 0; i < j->place_count; i++) {
		const uint32_t asked = j->places[i].number;

		if (commit_choose(c->commit, &j->places[i], err) == -1) {
			j->verdict = VERDICT_UNFIT;
			return err->kind == ERROR_DATA ? 0 : -1;
		}
		j->renumbered += asked != 0 && asked != j->places[i].number;
	}
	return 0;
}

/* The refusals that depend on its groups.  VERDICT_FILED if none applies. */
static enum verdict
check_policy(const struct criteria *c, struct judgement *j,
    const struct article *a, const struct survey *s, bool cancelled,
    struct error *err)
{
	/* Not remembered: another sender may have the right. */
	if (s->barred || (s->withheld && !s->accepted))
		return refuse(VERDICT_UNWANTED, "the peer may not feed", a,
		    HEADER_NEWSGROUPS, err);
	if (!s->accepted || s->poisoned) {
		j->note = NOTE_REFUSED;
		return refuse(VERDICT_UNWANTED,
		    s->poisoned ? "a poison group in" :
				  "no subscribed groups in",
		    a, HEADER_NEWSGROUPS, err);
	}
	if (c->options.restore != NULL && cancelled) {
		error_set(err, ERROR_DATA, "cancelled");
		return VERDICT_UNWANTED;
	}
	if (c->options.import)
		return VERDICT_FILED;
	/* Not remembered: a copy that came another way is welcome. */
	if (router_shuns(c->router, a))
		return refuse(VERDICT_UNWANTED,
		    "ME excludes a site in the Path", a, HEADER_PATH, err);
	if (!router_takes_distribution(c->router, a) && !j->local)
		return refuse(VERDICT_UNWANTED, "ME takes no distribution in",
		    a, HEADER_DISTRIBUTION, err);
	/* Not remembered: the moderator's copy will have the same ID. */
	if (j->moderated && a->value[HEADER_APPROVED].len == 0)
		return refuse(VERDICT_UNFIT,
		    "unapproved article in moderated groups", a,
		    HEADER_NEWSGROUPS, err);
	if (cancelled) {
		j->note = NOTE_CANCELLED;
		error_set(err, ERROR_DATA, "cancelled before it came");
		return VERDICT_UNWANTED;
	}
	return VERDICT_FILED;
}

static int
refuse_duplicate(struct judgement *j, struct error *err)
{
	j->verdict = VERDICT_DUPLICATE;
	error_set(err, ERROR_DATA, "duplicate");
	return 0;
}

static int
place(const struct criteria *c, struct judgement *j, const struct article *a,
    const struct origin *origin, struct error *err)
{
	struct survey s = { 0 };
	const int cancelled = cancelwait_cancels(c->waiting, a, err);
	const int result = cancelled == -1 ?
	    -1 :
	    survey_groups(c, j, a, origin->groups, &s, err);

	if (result != 0) {
		j->verdict = VERDICT_UNFIT;
		return result == NO_PLACE ? 0 : -1;
	}
	/* It is to be held for that. */
	j->moderated &= !origin->awaits_approval;
	if ((j->verdict = check_policy(c, j, a, &s, cancelled, err)) !=
	    VERDICT_FILED)
		return 0;
	if (a->value[HEADER_CONTROL].len > 0) {
		if (place_only_in(c, j, "control", err) == -1)
			return -1;
	} else if (j->place_count == 0 && s.junked) {
		if (place_only_in(c, j, "junk", err) == -1)
			return -1;
		j->verdict = VERDICT_JUNKED;
	}
	if (!restore_where_missing(j))
		return refuse_duplicate(j, err);
	if (j->place_count > 0)
		return choose_numbers(c, j, a, err);
	j->note = s.withheld ? NULL : NOTE_REFUSED;
	j->verdict = refuse(VERDICT_UNWANTED, "all groups excluded in active",
	    a, HEADER_NEWSGROUPS, err);
	return 0;
}

/* A replica takes exactly these places, or else none. */
static int
place_as_given(const struct criteria *c, struct judgement *j,
    const struct article *a, struct slice links, struct error *err)
{
	struct link link;
	struct group *g;

	while (link_parse(slice_word(&links), ':', &link)) {
		if ((g = active_find(c->active, link.group)) == NULL ||
		    link.number <= g->high)
			return error_set(err, ERROR_SYSTEM,
			    "the group %.*s has just been changed here",
			    SLICE_ARGS(link.group));
		add_place(j, g);
		j->places[j->place_count - 1].number = link.number;
	}
	j->verdict = VERDICT_FILED;
	if (choose_numbers(c, j, a, err) == -1)
		return -1;
	if (j->renumbered > 0) {
		j->verdict = VERDICT_UNFIT;
		error_set(err, ERROR_DATA,
		    "another name in the spool is in the way of its number; use `store packs'");
	}
	return 0;
}

int
judge(const struct criteria *c, const struct article *a,
    const struct origin *origin, struct judgement *j, struct error *err)
{
	const struct slice id = a->value[HEADER_MESSAGE_ID];
	struct index_hit hit = { 0 };
	const char *fault;
	const enum refusal refusal = commit_remembers(c->commit, id) ?
	    REFUSAL_IN_HISTORY :
	    refusal_of(c->refusals, id, c->options.import || c->options.replica,
		&hit, err);
	const bool seen = refusal != REFUSAL_NONE;

	j->place_count = j->only.len = 0;
	j->moderated = false;
	j->local = is_local(a, origin);
	j->note = NULL;
	j->renumbered = 0;
	if (refusal == REFUSAL_TROUBLE)
		return -1;
	if (refusal == REFUSAL_TAKEN_DOWN) {
		j->verdict = VERDICT_UNWANTED;
		error_set(err, ERROR_DATA, "taken down");
		return 0;
	}
	if (c->options.restore != NULL &&
	    restore_begin(c, j, a, seen ? &hit : NULL, err) == -1)
		return -1;
	if (seen && j->former.line.len == 0)
		return refuse_duplicate(j, err);
	if (c->options.replica)
		return place_as_given(c, j, a, origin->links, err);
	if ((fault = date_fault(c, a, origin->taken)) != NULL) {
		const bool stale =
		    c->options.pulled && a->date <= origin->taken;

		j->verdict =
		    refuse(stale ? VERDICT_UNWANTED : VERDICT_UNFIT, fault, a,
			a->value[HEADER_INJECTION_DATE].len > 0 ?
			    HEADER_INJECTION_DATE :
			    HEADER_DATE,
			err);
		return 0;
	}
	return place(c, j, a, origin, err);
}
