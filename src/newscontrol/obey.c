/* obey.c - changing the site as a group message's plan says. */
#include "news/commit/turn.h"
#include "news/groups/groupedit.h"
#include "newscontrol.h"

#define NEEDS_PROOF 1
/* The most of an author's address that goes into active.times. */
#define CREATOR_MAX 254

static int
take_step(struct groupedit *edit, struct active *active, const struct step *s,
    struct slice creator, struct error *err)
{
	const struct slice flag = slice_of(s->group.moderated ? "m" : "y");
	struct group *g = active_find(active, s->group.name);

	if (s->kind == STEP_NONE)
		return 0;
	if (s->kind == STEP_ADD &&
	    groupedit_add(edit, s->group.name, flag, creator, err) == NULL)
		return -1;
	if (s->kind == STEP_SET)
		active_set_flag(active, g, flag);
	if (s->kind == STEP_REMOVE)
		groupedit_remove(edit, g);
	else if (s->group.description.len > 0)
		groupedit_describe(edit, s->group.name, s->group.description);
	return 0;
}

static int
take_steps(const struct turn *turn, struct active *active,
    const struct message *m, struct error *err)
{
	struct groupedit *edit = groupedit_open(turn, active, err);
	struct slice author = slice_head(m->asks.author, CREATOR_MAX);
	struct slice creator = slice_word(&author);
	int result = edit != NULL ? 0 : -1;

	if (creator.len == 0)
		creator = slice_of("unknown");
	for (size_t i = 0; i < m->count && result == 0; i++)
		if (m->steps[i].objection == NULL)
			result =
			    take_step(edit, active, &m->steps[i], creator, err);
	if (result == 0)
		result = groupedit_save(edit, err);
	groupedit_close(edit);
	return result;
}

/*
 * control.obeyed is last.  After a crash before it, the same plan finishes the
 * work; after it, control.obeyed itself says that there is none.
 */
static int
carry_out(const struct turn *turn, struct active *active,
    const struct message *m, const struct obeyed *obeyed, struct error *err)
{
	const struct obeyed_entry entry = plan_entry(m);
	bool allowed = false;

	for (size_t i = 0; i < m->count; i++)
		allowed |= m->steps[i].objection == NULL;
	if (!allowed)
		return 0;
	if (take_steps(turn, active, m, err) == -1)
		return -1;
	if (entry.signer.len == 0 && entry.serial.len == 0)
		return 0;
	return obeyed_save(obeyed, &entry, turn->site, err);
}

/* One turn.  May return NEEDS_PROOF, having changed nothing. */
static int
attempt(struct control *c, struct message *m, struct error *err)
{
	struct obeyed obeyed = { 0 };
	struct turn *turn = turn_begin(&c->site, err);
	struct active *active;
	int result;

	if (turn == NULL || (active = turn_active(turn, err)) == NULL ||
	    obeyed_load(&obeyed, &c->site, err) == -1)
		result = -1;
	else if (!plan(c, m, active, &obeyed))
		result = NEEDS_PROOF;
	else
		result = carry_out(turn, active, m, &obeyed, err);
	turn_finish(turn, result, err);
	obeyed_free(&obeyed);
	return result;
}

static int
check_signature(const struct site *site, struct message *m, struct error *err)
{
	struct pgpsig sig;
	int result = 0;

	m->proof.state = PROOF_BAD;
	if (pgpsig_parse(&sig, &m->article, &m->proof.fault) == 0)
		result = verify(site, &sig, &m->proof, err);
	m->signed_date = sig.date;
	pgpsig_free(&sig);
	return result;
}

int
obey(struct control *c, struct message *m, struct error *err)
{
	int result = attempt(c, m, err);

	if (result != NEEDS_PROOF)
		return result;
	if (check_signature(&c->site, m, err) == -1)
		return -1;
	return attempt(c, m, err);
}
