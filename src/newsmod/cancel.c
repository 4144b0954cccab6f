/*
 * cancel.c - the operator's cancels.  They pass neither the rules nor the
 * filter, nor the checks on a post: a group may since have been closed.
 */
#include <sysexits.h>
#include <time.h>

#include "news/base/md5.h"
#include "news/cli/program.h"
#include "news/format/canlock.h"
#include "news/incoming/incoming.h"
#include "news/post/inject.h"
#include "news/post/innsecret.h"
#include "news/post/post.h"
#include "news/view/view.h"
#include "newsmod.h"
#include "posts.h"

struct cancelling {
	struct site *site;
	struct view *view;
	struct intake intake;
	struct buf secret, complaints, domain;
	bool by_poster;
	struct arrivals made; /* and not yet filed */
	size_t sent, earlier;
	int status;

	/* For the post in hand: */
	struct buf head; /* empty if it is not here */
	struct buf keys;
};

static int
read_head(struct cancelling *c, struct slice id, struct error *err)
{
	struct index_hit hit;
	int result = view_find(c->view, id, &hit, err);

	if (result == 1)
		result = view_read_any(c->view, hit.entry.links,
		    (size_t)c->site->conf.max_header * 2, &c->head, err);
	else if (result == 0)
		result = FILE_ABSENT;
	if (result != 0)
		c->head.len = 0;
	return result == -1 ? -1 : 0;
}

static void
add_key(struct cancelling *c, struct slice person, struct slice id)
{
	buf_add_char(&c->keys, ' ');
	if (c->secret.len > 0)
		(void)canlock_make_key(&c->keys,
		    slice_trim(buf_slice(&c->secret)), person, id);
}

static bool
keys_open(const struct cancelling *c)
{
	return canlock_opens(buf_slice(&c->keys),
	    header_find(buf_slice(&c->head), "Cancel-Lock"));
}

/*
 * The ID comes from the keys, so that nobody can use it first, and a second run
 * sends nothing twice.
 */
static void
add_id(struct buf *id, const struct cancelling *c, struct slice target)
{
	struct buf seed = { 0 };
	struct md5 hash;

	buf_printf(&seed, "%.*s%.*s", SLICE_ARGS(buf_slice(&c->keys)),
	    SLICE_ARGS(target));
	hash = md5_of(buf_slice(&seed));
	buf_add_string(id, "<cancel.");
	for (size_t i = 0; i < MD5_SIZE / 2; i++)
		buf_printf(id, "%02x", (unsigned)hash.bytes[i]);
	buf_printf(id, "@%.*s>", SLICE_ARGS(buf_slice(&c->domain)));
	buf_free(&seed);
}

/* It names the post's groups and distribution, and so goes where that went. */
static void
add_cancel(struct buf *text, struct cancelling *c, struct slice target,
    struct slice groups)
{
	const struct slice distribution =
	    header_find(buf_slice(&c->head), "Distribution");
	const char *from = buf_string(&c->complaints);
	struct buf proto = { 0 }, id = { 0 };

	buf_printf(&proto,
	    "From: %s\nApproved: %s\nNewsgroups: %.*s\n"
	    "Subject: cmsg cancel %.*s\nControl: cancel %.*s\n",
	    from, from, SLICE_ARGS(groups), SLICE_ARGS(target),
	    SLICE_ARGS(target));
	if (distribution.len > 0)
		buf_printf(&proto, "Distribution: %.*s\n",
		    SLICE_ARGS(distribution));
	buf_printf(&proto, "\nCancelled by the operator of %s.\n",
	    c->site->name);
	add_id(&id, c, target);
	inject_article(text, buf_slice(&proto),
	    &(struct injection){ .site = slice_of(c->site->name),
		.complaints = buf_slice(&c->complaints),
		.keys = buf_slice(&c->keys),
		.id = buf_slice(&id),
		.written = time(NULL),
		.now = time(NULL) });
	buf_free(&proto);
	buf_free(&id);
}

static void
complain(struct cancelling *c, struct slice id, const char *what)
{
	program_warn("%.*s: %s", SLICE_ARGS(id), what);
	c->status = EX_DATAERR;
}

static int
file_cancels(struct cancelling *c, struct error *err)
{
	if (c->made.count > 0 &&
	    intake_file(&c->intake, &c->made,
		&(struct origin){ .taken = time(NULL) }, err) == -1)
		return -1;
	for (size_t i = 0; i < c->made.count; i++) {
		const struct arrival *a = &c->made.v[i];

		if (a->reason == NULL)
			c->sent++;
		else if (a->verdict == VERDICT_DUPLICATE)
			c->earlier++;
		else
			complain(c, a->article.value[HEADER_CONTROL],
			    a->reason);
	}
	arrivals_clear(&c->made);
	return 0;
}

static int
make_cancel(struct cancelling *c, struct slice target, struct slice groups,
    struct error *err)
{
	struct buf text = { 0 };
	int result = 0;

	add_cancel(&text, c, target, groups);
	if (!arrivals_fit(&c->made, text.len))
		result = file_cancels(c, err);
	if (result == 0) {
		struct article *a =
		    &arrivals_add(&c->made, buf_slice(&text))->article;

		result = article_parse(a, a->text, text.len, err);
	}
	buf_free(&text);
	return result;
}

static int
cancel(struct cancelling *c, const struct postlog_entry *e, struct error *err)
{
	const enum cancel_policy policy = c->site->conf.cancels;
	struct slice id = e->id, groups = e->groups;

	if (read_head(c, id, err) == -1)
		return -1;
	/* A lock is made from the ID as the article spells it. */
	if (c->head.len > 0) {
		id = header_find(buf_slice(&c->head), "Message-ID");
		groups = header_find(buf_slice(&c->head), "Newsgroups");
	}
	/* A post from before sites had a lock has only its poster's. */
	c->keys.len = 0;
	add_key(c, e->person, id);
	if (c->by_poster && !e->filed && !keys_open(c))
		return 0;
	if (e->person.len > 0)
		add_key(c, slice_of(""), id);
	if (!e->filed &&
	    innsecret_add_keys(&c->keys, c->site, slice_of(""), id, err) == -1)
		return -1;
	if (groups.len == 0 || (!e->filed && !keys_open(c))) {
		complain(c, id,
		    c->head.len == 0 ?
			"it is not here, and postlog does not say where it went" :
			"it was not posted here; `expire -x' takes any article off this site");
		return 0;
	}
	if (c->head.len > 0 && policy != CANCELS_ALL &&
	    (policy == CANCELS_NONE || !keys_open(c)))
		complain(c, id,
		    policy == CANCELS_NONE ?
			"this site obeys no cancels; `expire -x' takes it off" :
			"it has no Cancel-Lock of ours, so few will obey; `expire -x' takes it off this site");
	return make_cancel(c, id, groups, err);
}

static int
cancel_all(struct cancelling *c, const struct posts *list, struct error *err)
{
	struct site *site = c->site;
	int result = 0;

	if (incoming_paused(site, err) != 0 ||
	    post_load_secret(&c->secret, site, err) == -1 ||
	    post_complaints(&c->complaints, site, err) == -1 ||
	    post_domain(&c->domain, site, err) == -1 ||
	    (c->view = view_open(site, STORE_ANY_ORDER, err)) == NULL ||
	    intake_open(&c->intake, site,
		(struct relay_options){ .moderator = true }, program_report,
		err) == -1)
		return -1;
	for (size_t i = 0; i < list->count && result == 0; i++)
		result = cancel(c, list->v[i], err);
	if (result == -1 || file_cancels(c, err) == -1)
		return -1;
	intake_follow_up(&c->intake);
	program_print("%zu cancelled, %zu cancelled before", c->sent,
	    c->earlier);
	return c->status;
}

static int
find_by_poster(struct posts *list, const struct site *site, const char *typed,
    struct error *err)
{
	struct buf poster = { 0 };
	int result = posts_name_poster(&poster, site, typed, err);

	if (result == 0)
		result = posts_find_by(list, site, buf_slice(&poster), err);
	if (result == 0 && list->count == 0)
		result = error_set(err, ERROR_DATA, "postlog has no post by %s",
		    buf_string(&poster));
	buf_free(&poster);
	return result;
}

int
do_cancel(struct site *site, int argc, char *argv[], struct error *err)
{
	struct cancelling c = { .site = site,
		.by_poster = strcmp(argv[1], "-u") == 0 };
	struct posts list = { 0 };
	int result;

	if (c.by_poster ? argc != 3 : argv[1][0] == '-')
		program_usage();
	result = c.by_poster ?
	    find_by_poster(&list, site, argv[2], err) :
	    posts_find(&list, site, argv + 1, (size_t)argc - 1, err);
	if (result == 0)
		result = cancel_all(&c, &list, err);
	intake_close(&c.intake);
	view_close(c.view);
	arrivals_free(&c.made);
	buf_free(&c.secret);
	buf_free(&c.complaints);
	buf_free(&c.domain);
	buf_free(&c.head);
	buf_free(&c.keys);
	posts_free(&list);
	return result;
}
