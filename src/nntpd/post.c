/* post.c - POST: the client's rights, and then all that inews does. */
#include "news/post/post.h"

#include <errno.h>
#include <time.h>

#include "news/base/os.h"
#include "news/cli/program.h"
#include "news/format/canlock.h"
#include "news/post/postcheck.h"
#include "quota.h"
#include "session.h"

#define decline(err, ...) \
	((void)error_from_text(err, ERROR_DATA, __VA_ARGS__), POST_REFUSED)

/* No name of one kind can be one of another, and so share its Cancel-Lock. */
static void
add_account(struct buf *b, const struct session *s)
{
	char address[ADDRESS_TEXT_SIZE];

	address_format(s->connection->address, address);
	if (s->login.user.len > 0)
		buf_printf(b, "user:%.*s",
		    SLICE_ARGS(buf_slice(&s->login.user)));
	else if (s->connection->local)
		post_account(b, s->connection->starter);
	else
		buf_add_string(b, address);
}

/* A group that we lack may be moderated where the post is going. */
static int
check_group(const struct session *s, struct slice name, const struct group *g,
    bool approved, struct error *err)
{
	const struct slice real = g != NULL ? g->name : name;

	if (!may(s, RIGHT_POST, name) || !may(s, RIGHT_POST, real))
		return decline(err, "you may not post to %.*s",
		    SLICE_ARGS(name));
	if (approved && !may(s, RIGHT_APPROVE, real) &&
	    (g == NULL || g->flag == GROUP_MODERATED ||
		right_of(s, RIGHT_APPROVE).len == 0))
		return decline(err, "you may not approve posts to %.*s",
		    SLICE_ARGS(name));
	return 0;
}

static int
check_groups(struct session *s, struct slice text, struct error *err)
{
	const struct active *active = view_active(s->view, err);
	const bool approved = header_find(text, "Approved").p != NULL;
	struct slice rest = header_find(text, "Newsgroups"), name;
	int result = active == NULL ? -1 : 0;

	while (result == 0 && group_list_next(&rest, &name))
		result = check_group(s, name, active_resolve(active, name),
		    approved, err);
	return result;
}

/*
 * Under `cancels all', here or at a peer, any cancel would be obeyed, so one
 * for another's article must never leave.  A Supersedes may outlive its target.
 */
static int
check_target(struct session *s, const struct article *a, struct error *err)
{
	const struct slice target = postcheck_target(a->text);
	struct slice theirs;
	struct link link;
	int result;

	if (target.len == 0)
		return 0;
	if ((result = locate(s, target, &link, err)) == 0)
		result = read_header(s, link, err);
	if (result == -1)
		return -1;
	theirs = result == 0 ? buf_slice(&s->text) : slice_of("");
	if (canlock_opens(a->value[HEADER_CANCEL_KEY],
		header_find(theirs, "Cancel-Lock")) ||
	    slice_equal(header_find(a->text, "Injection-Info"),
		header_find(theirs, "Injection-Info")) ||
	    (result == FILE_ABSENT && a->value[HEADER_CONTROL].len == 0 &&
		s->site->conf.cancels != CANCELS_ALL))
		return 0;
	return decline(err,
	    "you may cancel or supersede only your own articles");
}

/* Pan takes any 441 with 435 in it for success, so mask that number. */
static int
refuse_post(struct session *s, const char *reason)
{
	s->counts[NNTPLOG_POSTS_REFUSED]++;
	s->line.len = 0;
	buf_add_printable(&s->line, slice_of(reason));
	for (char *at = buf_string(&s->line); (at = strstr(at, "435")) != NULL;)
		at[1] = '?';
	return reply(s, "441 %s", s->line.p);
}

static int
take_post(struct session *s, struct prepared_post *p, struct error *err)
{
	struct buf account = { 0 }, domain = { 0 }, id = { 0 };
	int result = check_groups(s, buf_slice(&s->text), err);

	add_account(&account, s);
	if (result == 0 && (result = post_domain(&domain, s->site, err)) == 0) {
		post_make_id(&id, buf_slice(&domain));
		result = post_prepare(p, s->site,
		    &(struct post){ .text = buf_slice(&s->text),
			.account = buf_slice(&account),
			.taken = time(NULL),
			.id = buf_slice(&id) },
		    err);
	}
	if (result == 0 && (result = check_target(s, &p->article, err)) == 0 &&
	    (result = transit_prepare(s, err)) == 0)
		result = post_deliver(p, &s->transit.intake, err);
	buf_free(&account);
	buf_free(&domain);
	buf_free(&id);
	return result;
}

static int
answer(struct session *s, int result, const struct prepared_post *p,
    const struct error *err)
{
	if (result == POST_REFUSED && err->cause == EEXIST) {
		s->counts[NNTPLOG_POSTS_REFUSED]++;
		return reply(s, "441 435 Duplicate: this site has it already");
	}
	if (result == POST_REFUSED)
		return refuse_post(s, err->text);
	if (result == -1) {
		(void)program_report(s->site, err);
		return refuse_post(s, "Local trouble; try again later");
	}
	s->counts[NNTPLOG_POSTS]++;
	s->transit.filed_since = os_millis();
	return reply(s, "240 %.*s %s",
	    SLICE_ARGS(p->article.value[HEADER_MESSAGE_ID]),
	    p->mail.len > 0 ? "Sent to the moderator" : "Posted");
}

int
do_post(struct session *s, const struct request *r, struct error *err)
{
	const struct quota posts = { .name = "posts",
		.user = buf_slice(&s->login.user),
		.address = s->connection->address,
		.most = s->site->conf.nntp_posts };
	struct prepared_post p = { 0 };
	int result;

	(void)r;
	(void)reply(s, "340 Send the article");
	if ((result = receive_article(s, s->site->conf.max_article, err)) != 0)
		return result == -1 ?
		    -1 :
		    refuse_post(s, "the article is too large");
	if (!quota_take(s->site, &posts))
		return refuse_post(s,
		    "too many posts this hour; try again later");
	if ((result = take_post(s, &p, err)) != 0)
		quota_give_back(s->site, &posts);
	(void)answer(s, result, &p, err);
	prepared_post_free(&p);
	/* A reader may idle for hours, and should hold no filter meanwhile. */
	result = send_all(s, err);
	transit_close(&s->transit);
	return result;
}
