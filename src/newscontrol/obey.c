/* obey.c - changing the site as a group message's plan says. */
#include "news/commit/turn.h"
#include "news/groups/groupedit.h"
#include "newscontrol.h"

#define NEEDS_PROOF 1
/* The most of an author's address that goes into active.times. */
#define CREATOR_MAX 254

static int
take_step(struct roster *roster, struct active *active, const struct step *s,
    struct slice creator, struct error *err)
{
	const struct slice flag = slice_of(s->group.moderated ? "m" : "y");
	struct group *g = active_find(active, s->group.name);

	if (s->kind == STEP_NONE)
		return 0;
	if (s->kind == STEP_ADD &&
	    roster_add(roster, s->group.name, flag, creator, err) == NULL)
		return -1;
	if (s->kind == STEP_SET)
		active_set_flag(active, g, flag);
	if (s->kind == STEP_REMOVE)
		roster_remove(roster, g);
	else if (s->group.description.len > 0)
		roster_describe(roster, s->group.name, s->group.description);
	return 0;
}

static int
take_steps(struct site *site, struct active *active, const struct message *m,
    struct error *err)
{
	struct roster *roster = roster_open(site, err);
	struct slice author = slice_head(m->asks.author, CREATOR_MAX);
	struct slice creator = slice_word(&author);
	int result = roster != NULL ? 0 : -1;

	if (creator.len == 0)
		creator = slice_of("unknown");
	for (size_t i = 0; i < m->count && result == 0; i++)
		if (m->steps[i].objection == NULL)
			result = take_step(roster, active, &m->steps[i],
			    creator, err);
	if (result == 0)
		result = roster_save(roster, err);
	roster_close(roster);
	return result;
}

/*
 * The ledger is last.  After a crash before it, the same plan finishes the
 * work; after it, the ledger itself says that there is none.
 */
static int
carry_out(struct site *site, struct active *active, const struct message *m,
    const struct ledger *ledger, struct error *err)
{
	const struct deed deed = plan_deed(m);
	bool obeyed = false;

	for (size_t i = 0; i < m->count; i++)
		obeyed |= m->steps[i].objection == NULL;
	if (!obeyed)
		return 0;
	if (take_steps(site, active, m, err) == -1)
		return -1;
	if (deed.signer.len == 0 && deed.serial.len == 0)
		return 0;
	return ledger_save(ledger, &deed, site, err);
}

/* One turn.  May return NEEDS_PROOF, having changed nothing. */
static int
attempt(struct control *c, struct message *m, struct error *err)
{
	struct ledger ledger = { 0 };
	struct active *active;
	int result;

	if (turn_begin(&c->site, err) == -1 ||
	    (active = turn_active(&c->site, err)) == NULL ||
	    ledger_load(&ledger, &c->site, err) == -1)
		result = -1;
	else if (!plan(c, m, active, &ledger))
		result = NEEDS_PROOF;
	else
		result = carry_out(&c->site, active, m, &ledger, err);
	turn_end(&c->site);
	ledger_free(&ledger);
	return result;
}

int
obey(struct control *c, struct message *m, struct error *err)
{
	int result = attempt(c, m, err);

	if (result != NEEDS_PROOF)
		return result;
	if (verify(&c->site, &m->article, &m->proof, err) == -1)
		return -1;
	return attempt(c, m, err);
}
