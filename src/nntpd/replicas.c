/* replicas.c - the commands by which a replica follows us.  See nntpd(8). */
#include <inttypes.h>
#include <stdlib.h>

#include "news/base/os.h"
#include "news/base/stream.h"
#include "news/format/pattern.h"
#include "news/groups/groupedit.h"
#include "news/history/takedowns.h"
#include "news/history/withdrawals.h"
#include "news/removal/cancel.h"
#include "session.h"

/* A group, as this connection was last told of it. */
struct told_group {
	struct slice name;
	uint64_t state; /* 0 once it has been told of the group's removal */
	unsigned round; /* the last in which it was there */
	struct told_group *next;
};

/* To others, a list of what was taken down would be a guide to finding it. */
static bool
is_replica(const struct session *s)
{
	return login_rule(s) != NULL && login_rule(s)->replica && !s->waiting;
}

static int
refuse_stranger(struct session *s)
{
	return reply(s, "502 Your line of nntp.access does not say " REPLICA);
}

static uint64_t
state_of(const struct group *g)
{
	const struct hash_key key = { g->high,
		(uint64_t)g->low << 8 | g->flag };

	return hash_slice(key, slice_of(g->alias != NULL ? g->alias : "")) | 1;
}

static int
tell_if_changed(void *context, const struct group *g, struct error *err)
{
	struct session *s = context;
	struct told_groups *all = &s->told;
	struct told_group *told = table_get(&all->by_name, g->name);
	struct group settled = *g;

	if (!may(s, RIGHT_READ, g->name))
		return 0;
	if (told == NULL) {
		told = arena_alloc(&all->arena, sizeof *told);
		*told = (struct told_group){ .next = all->first,
			.name = arena_copy(&all->arena, g->name) };
		(void)table_add(&all->by_name, told->name, all->first = told);
	}
	told->round = all->round;
	if (told->state == state_of(g))
		return 0;
	if (view_settle_marks(s->view, &settled, err) == -1)
		return -1;
	told->state = state_of(&settled);
	return send_marks(s, &settled, false, err);
}

/* Does history name a link that the store lacks?  Returns 1, 0 or -1. */
static int
is_missing(struct session *s, struct slice id, struct error *err)
{
	struct index_hit hit;
	int result = view_find(s->view, id, &hit, err);

	if (result != 1 || !histline_has(&hit.entry, LINK_LIVE))
		return result == -1 ? -1 : 0;
	result = view_read_any(s->view, hit.entry.links, 1, &s->text, err);
	return result == -1 ?
	    -1 :
	    result == FILE_ABSENT && !store_is_removing(s->site);
}

/* Have we lost an article that a replica had from us?  Returns 1, 0 or -1. */
static int
have_lost(struct session *s, struct slice id, int64_t date, struct error *err)
{
	struct index_hit hit;
	int64_t reach;
	int result = view_find(s->view, id, &hit, err);

	if (result == 0)
		return history_reach(s->site, &reach, err) == -1 ? -1 :
								   date > reach;
	/* Twice, since a removal may end while we look. */
	if (result == 1 && (result = is_missing(s, id, err)) == 1)
		result = is_missing(s, id, err);
	return result;
}

int
do_xgroups(struct session *s, const struct request *r, struct error *err)
{
	const struct active *active;
	struct stat descriptions;
	uint64_t date;
	int result = 0;

	if (!is_replica(s))
		return refuse_stranger(s);
	/* To others, the answer would tell of IDs in closed groups. */
	if (reads_all(s) && slice_number(r->v[1], INT64_MAX, &date))
		result = have_lost(s, r->v[0], (int64_t)date, err);
	if (result == 1)
		return reply(s, "490 That article has been lost here");
	if (result == -1 || (active = view_active(s->view, err)) == NULL ||
	    dir_stat(&s->site->ctl, DESCRIPTIONS_FILE, &descriptions, err) ==
		-1)
		return -1;
	begin_block(s, "290 %" PRIu64 " Changed groups follow",
	    os_mtime(&descriptions));
	s->told.round++;
	result = active_each(active, tell_if_changed, s, err);
	for (struct told_group *g = s->told.first; g != NULL; g = g->next)
		if (g->round != s->told.round && g->state != 0) {
			buf_printf(&s->wire.output, "%s 0 0 -\r\n", g->name.p);
			g->state = 0;
		}
	return end_block(s, result);
}

/* Control and junk hold articles of any group, so they vouch for none. */
static bool
could_read(const struct session *s, struct slice links)
{
	struct histlink l;

	while (histline_next(&links, &l))
		if (l.state == LINK_LIVE && may(s, RIGHT_READ, l.link.group) &&
		    !pattern_match(slice_of("control,junk"), l.link.group))
			return true;
	return reads_all(s);
}

static int
tell_gone(struct session *s, const char *how, struct slice id,
    struct error *err)
{
	if (msgid_valid(id))
		buf_printf(&s->wire.output, "%s %.*s\r\n", how, SLICE_ARGS(id));
	return send_if_full(s, err);
}

static int
tell_if_cancelled(void *context, struct slice line, uint64_t offset,
    struct error *err)
{
	struct histline h;

	(void)offset;
	if (histline_parse(line, &h) && histline_is_cancelled(&h))
		return tell_gone(context, "cancel", h.id, err);
	return check_client(context, err);
}

static int
tell_takedown(void *context, struct slice id, struct error *err)
{
	return tell_gone(context, "takedown", id, err);
}

static int
tell_lines(struct session *s, const struct withdrawals *w, uint64_t from,
    struct error *err)
{
	struct takedowns down = { 0 };
	struct stream lines;
	struct slice line;
	int result = takedowns_update(&down, s->site, NULL, err);

	stream_from_range(&lines, &w->file, from, w->end);
	while (result != -1 &&
	    (result = stream_line(&lines, &line, err)) == 1 &&
	    slice_ends(line, "\n")) {
		const struct slice id = slice_word(&line);

		from = lines.offset;
		if (could_read(s, slice_trim(line)) &&
		    (result = takedowns_has(&down, id, err)) != -1)
			result = tell_gone(s, result ? "takedown" : "cancel",
			    id, err);
	}
	if (result != -1)
		wire_printf(&s->wire, "next %" PRIu64 " %" PRIu64, w->key,
		    from);
	stream_free(&lines);
	takedowns_free(&down);
	return result;
}

/* Under the lock, so that no removal is under way that will not be listed. */
static int
open_withdrawals(struct withdrawals *w, struct site *site, struct error *err)
{
	int result;

	while ((result = withdrawals_open(w, site, err)) == FILE_ABSENT) {
		struct expire_lock *lock = expire_lock_take(site, true, err);

		file_drop(&w->file);
		if (lock == NULL ||
		    cancel_release(lock, withdrawals_provide(lock, err), err) ==
			-1)
			return -1;
	}
	return result;
}

static int
tell_withdrawals(struct session *s, const struct withdrawals *w, uint64_t key,
    uint64_t from, struct error *err)
{
	const bool follows =
	    key == w->key && from >= w->start && from <= w->end;

	/* A power cut must not take back what a replica has passed. */
	if (from != w->end && file_sync(&w->file, err) == -1)
		return -1;
	begin_block(s, "291 Withdrawals follow");
	if (!follows && reads_all(s) &&
	    (takedowns_each(s->site, TAKEDOWNS_FILE, tell_takedown, s, err) ==
		    -1 ||
		view_history(s->view, 0, UINT64_MAX, tell_if_cancelled, s,
		    err) == -1))
		return -1;
	return end_block(s, tell_lines(s, w, follows ? from : w->start, err));
}

int
do_xgone(struct session *s, const struct request *r, struct error *err)
{
	struct withdrawals w;
	uint64_t key, from;
	int result;

	if (!slice_number(r->v[0], INT64_MAX, &key) ||
	    !slice_number(r->v[1], INT64_MAX, &from))
		return reply(s, "501 Bad number");
	if (!is_replica(s))
		return refuse_stranger(s);
	if ((result = open_withdrawals(&w, s->site, err)) == 0)
		result = tell_withdrawals(s, &w, key, from, err);
	file_drop(&w.file);
	return result;
}

/* ARTICLE loses a CR before an LF, and ends a last line that has no end. */
int
do_xcopy(struct session *s, const struct request *r, struct error *err)
{
	struct link link;
	struct slice rest;
	int result;

	if (!is_replica(s) || !reads_all(s))
		return do_article(s, r, err);
	if (!link_parse(r->v[1], ':', &link))
		return reply(s, "501 Bad group or number");
	if ((result = view_read(s->view, link, SIZE_MAX, &s->text, err)) != 0)
		return result == -1 ? -1 : reply(s, "430 No such article");
	s->counts[NNTPLOG_ARTICLES]++;
	buf_add_string(&s->wire.output, "292 Article follows\r\n");
	s->in_block = true;
	buf_add_char(&s->text, '\n');
	rest = buf_slice(&s->text);
	while (result == 0 && rest.len > 0) {
		const size_t len = slice_search(rest, "\r\n");

		s->line.len = 0;
		if (len == rest.len)
			return end_block(s, add_lines(s, rest, err));
		buf_add(&s->line, slice_head(rest, len));
		buf_add_string(&s->line, "\r\r\n");
		rest = slice_from(rest, len + strlen("\r\n"));
		result = add_lines(s, buf_slice(&s->line), err);
	}
	return end_block(s, result);
}

/* For this one post, the client is the replica's own. */
int
do_xpost(struct session *s, const struct request *r, struct error *err)
{
	const struct connection *const replica = s->connection;
	const struct buf login = s->login.user;
	struct connection poster = *replica;
	struct slice person = r->v[1];
	int result;

	if (!is_replica(s))
		return refuse_stranger(s);
	if (right_of(s, RIGHT_POST).len == 0)
		return reply(s, "440 437 This mirror may not hand in posts");
	poster.local = slice_is(r->v[0], "-");
	if (!address_parse(poster.local ? slice_of("127.0.0.1") : r->v[0],
		&poster.address) ||
	    (person.len > 0 && !slice_made_of(person, ":._-+@$")))
		return reply(s, "501 Bad address or name");
	s->connection = &poster;
	s->vouched = &r->v[1];
	s->login.user = (struct buf){ 0 };
	if (slice_take(&person, "user:"))
		buf_add(&s->login.user, person);
	login_find_rule(s);
	result = right_of(s, RIGHT_POST).len > 0 ?
	    do_post(s, r, err) :
	    reply(s,
		s->login.in_doubt ? "403 Rights cannot be checked now" :
				    "440 You may not post");
	buf_free(&s->login.user);
	s->login.user = login;
	s->vouched = NULL;
	s->connection = replica;
	login_find_rule(s);
	return result;
}
