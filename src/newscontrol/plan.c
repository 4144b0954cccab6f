/* plan.c - what a group message would change, and whether it may.  No I/O. */
#include "news/format/date.h"
#include "news/format/names.h"
#include "news/format/pattern.h"
#include "newscontrol.h"

static void
add_step(struct message *m, enum step_kind kind, struct listing group)
{
	m->steps = mem_grow(m->steps, m->count, &m->room, sizeof *m->steps);
	m->steps[m->count++] = (struct step){ .kind = kind, .group = group };
}

/* Any other flag is the admin's own decision, which stands. */
static bool
is_ordinary(const struct group *g)
{
	return g->flag == GROUP_OPEN || g->flag == GROUP_MODERATED;
}

/* g is the group as we have it, if we do. */
static enum step_kind
step_for(enum group_verb verb, const struct listing *l, const struct group *g)
{
	if (verb == VERB_RMGROUP)
		return g != NULL ? STEP_REMOVE : STEP_NONE;
	if (g == NULL)
		return STEP_ADD;
	if (!is_ordinary(g))
		return STEP_NONE;
	if (l->moderated != (g->flag == GROUP_MODERATED))
		return STEP_SET;
	return l->description.len > 0 ? STEP_DESCRIBE : STEP_NONE;
}

static void
remove_unlisted(struct message *m, const struct active *active)
{
	const struct group *g;
	size_t cursor = 0;

	while ((g = active_next(active, &cursor)) != NULL)
		if (is_ordinary(g) &&
		    scope_covers(buf_slice(&m->asks.scope), g->name) &&
		    !groupmsg_lists(&m->asks, g->name))
			add_step(m, STEP_REMOVE,
			    (struct listing){
				.name = arena_copy(&m->names, g->name) });
}

static void
list_steps(const struct control *c, struct message *m,
    const struct active *active)
{
	const struct groupmsg *asks = &m->asks;

	m->count = 0;
	for (size_t i = 0; i < asks->count; i++) {
		const struct listing *l = &asks->groups[i];
		const struct group *g = active_find(active, l->name);

		/*
		 * A site that takes part of a hierarchy lacks the rest by
		 * choice.
		 */
		if (asks->verb != VERB_CHECKGROUPS || g != NULL ||
		    pattern_match(c->sys.accepted, l->name))
			add_step(m, step_for(asks->verb, l, g), *l);
	}
	if (asks->verb == VERB_CHECKGROUPS)
		remove_unlisted(m, active);
}

static bool
has_capital(struct slice name)
{
	for (size_t i = 0; i < name.len; i++)
		if (to_lower(name.p[i]) != name.p[i])
			return true;
	return false;
}

/* A step that is never offered to the admin either becomes STEP_NONE. */
static const char *
name_objection(struct step *s)
{
	const char *objection = NULL;

	if (group_name_reserved(s->group.name))
		objection = "the name is reserved";
	else if (s->kind == STEP_ADD && has_capital(s->group.name))
		objection = "a new name must be in lower case";
	else if (s->kind == STEP_ADD)
		objection = group_name_objection(s->group.name);
	if (objection != NULL)
		s->kind = STEP_NONE;
	return objection;
}

static const char *
policy_objection(const struct control *c, const struct message *m,
    const struct step *s)
{
	if (s->permit == NULL)
		return "no line of controlperm applies";
	if (!s->permit->obey)
		return "controlperm forbids it";
	if (m->article.value[HEADER_APPROVED].len == 0)
		return "it has no Approved header";
	if (s->kind == STEP_ADD &&
	    !pattern_match(c->sys.accepted, s->group.name))
		return "ME in sys does not accept the group";
	return NULL;
}

static const char *
key_objection(const struct proof *proof, struct slice key)
{
	if (key.len == 0)
		return NULL;
	if (proof->state != PROOF_GOOD)
		return proof->fault.text;
	return signer_is(&proof->signer, key) ?
	    NULL :
	    "it is signed by another key than controlperm names";
}

static const char *
age_objection(const struct control *c, int64_t date, int64_t arrival)
{
	const int64_t limit = c->site.conf.control_days.seconds;

	if (date > arrival + DAY)
		return "it is dated in the future";
	if (limit != 0 && arrival - date > limit)
		return "it is older than control-days allows";
	return NULL;
}

struct obeyed_entry
plan_entry(const struct message *m)
{
	const bool is_scope = m->asks.verb == VERB_CHECKGROUPS;
	struct obeyed_entry d = { .is_scope = is_scope,
		.name = is_scope ? buf_slice(&m->asks.scope) :
				   m->asks.groups[0].name,
		.serial = m->asks.serial,
		.id = m->id,
		.date = m->article.date };

	if (m->proof.state == PROOF_GOOD) {
		d.signer = m->proof.signer.fingerprint;
		d.date = m->signed_date;
	}
	return d;
}

/*
 * A list that would change so much is likely a mistake: none of it is obeyed.
 */
static void
limit_changes(struct message *m, uint64_t most)
{
	size_t changes = 0;

	for (size_t i = 0; i < m->count; i++)
		changes += m->steps[i].objection == NULL &&
		    m->steps[i].kind > STEP_DESCRIBE;
	for (size_t i = 0; i < m->count && changes > most; i++)
		if (m->steps[i].objection == NULL)
			m->steps[i].objection =
			    "it makes more changes than controlperm allows";
}

bool
plan(const struct control *c, struct message *m, const struct active *active,
    const struct obeyed *obeyed)
{
	const struct obeyed_entry entry = plan_entry(m);

	list_steps(c, m, active);
	for (size_t i = 0; i < m->count; i++) {
		struct step *s = &m->steps[i];

		s->permit = controlperm_find(&c->perm, &m->asks, s->group.name);
		if ((s->objection = name_objection(s)) != NULL ||
		    (s->objection = policy_objection(c, m, s)) != NULL)
			continue;
		if (s->permit->key.len > 0 && m->proof.state == PROOF_UNCHECKED)
			return false;
		s->objection = key_objection(&m->proof, s->permit->key);
		if (s->objection == NULL)
			s->objection = age_objection(c, entry.date, m->arrival);
		if (s->objection == NULL)
			s->objection =
			    obeyed_objection(obeyed, &entry, s->group.name);
	}
	if (m->asks.verb == VERB_CHECKGROUPS)
		limit_changes(m, c->perm.most_changes);
	return true;
}
