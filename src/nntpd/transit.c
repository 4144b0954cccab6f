/*
 * transit.c - articles from peers.
 *
 * A reply is a promise, so it is held until the commit.  That comes as soon as
 * we would have to wait for input.  More gathers during its sync, so commits
 * grow with the load.
 */
#include <time.h>

#include "news/base/os.h"
#include "news/cli/program.h"
#include "news/config/explist.h"
#include "news/incoming/incoming.h"
#include "session.h"

/* A sender that never falls silent is answered after so much, or so long. */
#define MOST_HELD MIB
#define HOLD_MILLIS 500
/* Cancels and command feeds wait for a lull, but at most FOLLOW_UP_MILLIS. */
#define LULL_MILLIS 20
#define FOLLOW_UP_MILLIS 2000

/* Which command a held reply is for. */
enum held {
	HELD_CHECK = 'c',
	HELD_TAKETHIS = 't', /* it has the next of the arrivals */
	HELD_BAD_ID = 'b'
};

static void
follow_up(struct transit *t)
{
	if (t->filed_since != 0)
		intake_follow_up(&t->intake);
	t->filed_since = 0;
}

static int
open_intake(struct session *s, struct error *err)
{
	struct transit *t = &s->transit;
	const bool new_sys = watch_changed(&t->sys_file, &s->site->ctl, "sys");
	const bool new_explist =
	    watch_changed(&t->explist_file, &s->site->ctl, EXPLIST_FILE);
	const bool new_rules =
	    watch_changed(&t->rules_file, &s->site->ctl, RULES_FILE);

	/* A peer stays for days, and must not go by last week's sys. */
	if (new_sys || new_explist || new_rules) {
		follow_up(t);
		intake_close(&t->intake);
	}
	if (t->intake.site != NULL ||
	    intake_open(&t->intake, s->site,
		(struct relay_options){ .stays = true }, program_report,
		err) == 0)
		return 0;
	intake_close(&t->intake);
	return -1;
}

int
transit_prepare(struct session *s, struct error *err)
{
	return incoming_paused(s->site, err) != 0 ? -1 : open_intake(s, err);
}

void
transit_close(struct transit *t)
{
	follow_up(t);
	intake_close(&t->intake);
	arrivals_free(&t->arrivals);
	buf_free(&t->held);
	buf_free(&t->groups);
}

void
transit_rest(struct session *s)
{
	/* A reader may idle for hours, and should hold no filter meanwhile. */
	if (right_of(s, RIGHT_PEER).len == 0)
		transit_close(&s->transit);
	else
		intake_rest(&s->transit.intake);
}

/* Add s->text to the arrivals. */
static int
add_arrival(struct session *s, bool too_large, struct error *err)
{
	struct transit *t = &s->transit;

	if (t->arrivals.count == 0) {
		filter_tell_peer(&t->intake.filter, right_of(s, RIGHT_PEER).p);
		t->groups.len = 0;
		buf_add(&t->groups, login_rule(s)->groups);
	}
	if (!too_large)
		return intake_add(&t->intake, &t->arrivals, buf_slice(&s->text),
		    err);
	arrivals_add_refused(&t->arrivals, ARRIVAL_START,
	    slice_head(buf_slice(&s->text), ARRIVAL_START_BYTES),
	    "article too large");
	return 0;
}

static int
file_arrivals(struct session *s, struct error *err)
{
	struct transit *t = &s->transit;
	/* The right may have been withdrawn since they came. */
	const struct slice peer = right_of(s, RIGHT_PEER);
	const struct origin origin = { .sender = peer.len > 0 ? peer.p : NULL,
		.taken = time(NULL),
		.groups = buf_slice(&t->groups) };

	if (t->arrivals.count == 0)
		return 0;
	if (t->filed_since == 0)
		t->filed_since = os_millis();
	return intake_file(&t->intake, &t->arrivals, &origin, err);
}

/* Count an article that was sent, and say whether we took it. */
static bool
was_taken(struct session *s, const struct arrival *a)
{
	s->counts[a->reason == NULL ? NNTPLOG_ACCEPTED : NNTPLOG_REJECTED]++;
	return a->reason == NULL;
}

/* Returns 1 if we want it, 0 if not, or -1.  A 501 would be tried for ever. */
static int
is_wanted(struct session *s, struct slice id, struct error *err)
{
	const int seen =
	    msgid_valid(id) ? view_has_for_good(s->view, id, err) : 1;

	s->counts[NNTPLOG_REFUSED] += seen == 1;
	return seen == -1 ? -1 : !seen;
}

/*
 * Report trouble of ours.  A peer stays for days, so if the trouble would last
 * as long as the connection, end that and return true.
 */
static bool
hangs_up(struct session *s, const struct error *err)
{
	(void)program_report(s->site, err);
	if (err->cause != SITE_OUTDATED)
		return false;
	if (s->end == NULL)
		(void)reply(s, "400 The site has changed; call again");
	s->end = "the site has changed";
	return true;
}

static int
answer_check(struct session *s, struct slice id, struct error *err)
{
	const int wanted = is_wanted(s, id, err);

	if (wanted != -1)
		return reply(s, "%d %.*s", wanted ? 238 : 438, SLICE_ARGS(id));
	return hangs_up(s, err) ? 0 : reply(s, "431 %.*s", SLICE_ARGS(id));
}

int
transit_commit(struct session *s, struct error *err)
{
	struct transit *t = &s->transit;
	struct slice rest = buf_slice(&t->held);
	size_t next = 0;

	if (file_arrivals(s, err) == -1)
		return -1;
	while (rest.len > 0) {
		const enum held kind = (enum held)rest.p[0];
		const struct slice id = slice_from(slice_cut(&rest, '\n'), 1);

		if (kind == HELD_CHECK)
			(void)answer_check(s, id, err);
		else if (kind == HELD_BAD_ID)
			(void)reply(s, "439 %.*s bad Message-ID",
			    SLICE_ARGS(id));
		else if (was_taken(s, &t->arrivals.v[next++]))
			(void)reply(s, "239 %.*s", SLICE_ARGS(id));
		else
			(void)reply(s, "439 %.*s %s", SLICE_ARGS(id),
			    t->arrivals.v[next - 1].reason);
	}
	t->held.len = 0;
	arrivals_clear(&t->arrivals);
	return next > 0 ? send_all(s, err) : 0;
}

int
transit_finish(struct session *s, struct error *err)
{
	if (transit_commit(s, err) == -1 ||
	    (s->transit.filed_since != 0 && send_all(s, err) == -1))
		return -1;
	follow_up(&s->transit);
	return 0;
}

int
transit_pause(struct session *s, struct error *err)
{
	const struct transit *t = &s->transit;
	int due;

	if (t->held.len > 0) {
		due = t->held.len + t->arrivals.text.len > MOST_HELD ||
			os_millis() - t->held_since > HOLD_MILLIS ?
		    1 :
		    is_silent(s, 0, err);
		if (due == -1 || (due && transit_commit(s, err) == -1))
			return -1;
	}
	if (t->filed_since == 0)
		return 0;
	if (os_millis() - t->filed_since > FOLLOW_UP_MILLIS)
		due = 1;
	else
		due = t->held.len > 0 ? 0 : is_silent(s, LULL_MILLIS, err);
	return due == 1 ? transit_finish(s, err) : due;
}

static void
hold(struct transit *t, enum held kind, struct slice id)
{
	if (t->held.len == 0)
		t->held_since = os_millis();
	buf_add_char(&t->held, (char)kind);
	buf_add(&t->held, id);
	buf_add_char(&t->held, '\n');
}

int
do_check(struct session *s, const struct request *r, struct error *err)
{
	if (s->transit.held.len == 0)
		return answer_check(s, r->v[0], err);
	hold(&s->transit, HELD_CHECK, r->v[0]);
	return 0;
}

/* There is no "later" for it: on any failure, session.c says 400 and closes. */
int
do_takethis(struct session *s, const struct request *r, struct error *err)
{
	struct transit *t = &s->transit;
	int too_large;

	s->wire.ack_at_once = true;
	if ((too_large = receive_article(s, s->site->conf.max_article, err)) ==
	    -1)
		return -1;
	if (!msgid_valid(r->v[0])) {
		s->counts[NNTPLOG_REJECTED]++;
		hold(t, HELD_BAD_ID, r->v[0]);
		return 0;
	}
	if (!arrivals_fit(&t->arrivals, s->text.len) &&
	    transit_commit(s, err) == -1)
		return -1;
	hold(t, HELD_TAKETHIS, r->v[0]);
	if (t->arrivals.count == 0 && transit_prepare(s, err) == -1)
		return -1;
	return add_arrival(s, too_large, err);
}

static int
defer(struct session *s, const struct error *err)
{
	arrivals_clear(&s->transit.arrivals);
	return hangs_up(s, err) ?
	    0 :
	    reply(s, "436 Local trouble; try again later");
}

int
do_ihave(struct session *s, const struct request *r, struct error *err)
{
	struct arrivals *list = &s->transit.arrivals;
	int result = is_wanted(s, r->v[0], err);

	if (result == 0)
		return reply(s, "435 Not wanted");
	if (result == -1 || incoming_paused(s->site, err) != 0)
		return defer(s, err);
	s->wire.ack_at_once = true;
	(void)reply(s, "335 Send the article");
	if ((result = receive_article(s, s->site->conf.max_article, err)) == -1)
		return -1;
	if (open_intake(s, err) == -1 || add_arrival(s, result, err) == -1 ||
	    file_arrivals(s, err) == -1)
		return defer(s, err);
	if (was_taken(s, &list->v[0]))
		(void)reply(s, "235 Taken");
	else
		(void)reply(s, "437 %s", list->v[0].reason);
	arrivals_clear(list);
	return 0;
}
