/* post.c - POST: the client's rights, and then all that inews does. */
#include "news/post/post.h"

#include <sys/socket.h>
#include <sys/un.h>

#include <errno.h>
#include <limits.h>
#include <time.h>

#include "news/base/os.h"
#include "news/cli/program.h"
#include "news/post/postcheck.h"
#include "quota.h"
#include "session.h"

/* 441 is both of these, so the code that IHAVE would have had follows it. */
enum refusal {
	REFUSAL_LATER = 436,
	REFUSAL_FINAL = 437
};

/* Behind a socket that has a name, anyone may be the client. */
static bool
client_started_us(const struct connection *c)
{
	struct sockaddr_un name;
	socklen_t len = sizeof name;

	memset(&name, 0, sizeof name);
	return c->local &&
	    (getsockname(c->in, (struct sockaddr *)&name, &len) == -1 ||
		(name.sun_path[0] == '\0' && name.sun_path[1] == '\0'));
}

/* No login can be a user's name, and so share that user's Cancel-Lock. */
static void
add_person(struct buf *b, const struct session *s)
{
	const struct identity *l = &s->login;
	struct slice name = buf_slice(&l->user);

	if (s->vouched != NULL) {
		buf_add(b, *s->vouched);
		return;
	}
	if (name.len == 0 && client_started_us(s->connection)) {
		post_account(b, s->connection->starter);
		return;
	}
	if (name.len == 0 && login_rule(s) != NULL)
		name = login_rule(s)->person;
	if (name.len > 0)
		buf_printf(b, "user:%.*s", SLICE_ARGS(name));
}

/* Pan takes any 441 with 435 in it for success, so mask that number. */
static int
refuse_post(struct session *s, enum refusal kind, const char *reason)
{
	s->counts[NNTPLOG_POSTS_REFUSED]++;
	s->line.len = 0;
	buf_add_printable(&s->line, slice_of(reason));
	for (char *at = buf_string(&s->line); (at = strstr(at, "435")) != NULL;)
		at[1] = '?';
	return reply(s, "441 %d %s%s", (int)kind, s->line.p,
	    kind == REFUSAL_LATER ? "; try again later" : "");
}

static int
prepare(struct session *s, struct prepared_post *p, struct error *err)
{
	struct buf person = { 0 }, domain = { 0 }, id = { 0 };
	char address[ADDRESS_TEXT_SIZE] = "";
	int result = post_domain(&domain, s->site, err);

	add_person(&person, s);
	if (!s->connection->local)
		address_format(s->connection->address, address);
	if (result == 0) {
		const struct poster client = { .person = buf_slice(&person),
			.address = slice_of(address),
			.read = right_of(s, RIGHT_READ),
			.post = right_of(s, RIGHT_POST),
			.approve = right_of(s, RIGHT_APPROVE) };

		post_make_id(&id, buf_slice(&domain));
		result = post_prepare(p, s->site,
		    &(struct post){ .text = buf_slice(&s->text),
			.client = &client,
			.taken = time(NULL),
			.id = buf_slice(&id) },
		    err);
	}
	buf_free(&person);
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
		return refuse_post(s,
		    err->cause == EPERM && s->login.in_doubt ? REFUSAL_LATER :
							       REFUSAL_FINAL,
		    err->text);
	if (result == -1) {
		(void)program_report(s->site, err);
		return refuse_post(s, REFUSAL_LATER, "Local trouble");
	}
	s->counts[NNTPLOG_POSTS]++;
	s->transit.filed_since = os_millis();
	return reply(s, "240 %.*s %s",
	    SLICE_ARGS(p->article.value[HEADER_MESSAGE_ID]),
	    p->held			 ? "Held for the moderator" :
		post_is_for_moderator(p) ? "Sent to the moderator" :
					   "Posted");
}

/* Each post may be cancelled past the quota, but only once. */
static struct quota
quota_for(const struct session *s, const struct prepared_post *p,
    char id[MSGID_MAX])
{
	const struct quota cancels = { .name = "cancels",
		.user = msgid_fold(postcheck_target(p->article.text), id),
		.most = 1 };
	const struct quota posts = { .name = "posts",
		.user = buf_slice(&s->login.user),
		.address = s->connection->address,
		.most = limit_of(s, LIMIT_POSTS, s->site->conf.nntp_posts) };

	return p->withdraws ? cancels : posts;
}

static int
take_post(struct session *s, struct prepared_post *p, struct error *err)
{
	char id[MSGID_MAX];
	struct quota quota;
	int result = prepare(s, p, err);

	if (result != 0)
		return answer(s, result, p, err);
	quota = quota_for(s, p, id);
	if (p->withdraws && !quota_take(s->site, &quota)) {
		p->withdraws = false;
		quota = quota_for(s, p, id);
	}
	if (!p->withdraws && !quota_take(s->site, &quota))
		return refuse_post(s, REFUSAL_LATER,
		    "too many posts this hour");
	if ((result = transit_prepare(s, err)) == 0)
		result = post_deliver(p, &s->transit.intake, err);
	if (result != 0)
		quota_give_back(s->site, &quota);
	return answer(s, result, p, err);
}

int
do_post(struct session *s, const struct request *r, struct error *err)
{
	const uint64_t most = s->site->conf.max_article;
	const uint64_t own = limit_of(s, LIMIT_MAX_POST, UINT_MAX);
	struct prepared_post p = { 0 };
	int result;

	(void)r;
	(void)reply(s, "340 Send the article");
	if ((result = receive_article(s, own < most ? own : most, err)) != 0)
		return result == -1 ?
		    -1 :
		    refuse_post(s, REFUSAL_FINAL, "the article is too large");
	(void)take_post(s, &p, err);
	prepared_post_free(&p);
	return 0;
}
