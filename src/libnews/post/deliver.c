/* deliver.c - filing a post, or starting it towards its moderator. */
#include <errno.h>
#include <time.h>

#include "news/base/child.h"
#include "news/post/postcheck.h"
#include "news/post/postlog.h"
#include "news/post/submissions.h"
#include "news/site/log.h"
#include "policy.h"

/*
 * The address goes by the environment, so the shell never parses it.  The mail
 * goes by a file: if we died while feeding a pipe, half of it would be sent.
 */
static int
send_mail(const struct prepared_post *p, const struct site *site,
    struct error *err)
{
	struct buf script = { 0 }, variable = { 0 };
	struct file mail = { 0 };
	int result = 0;

	buf_printf(&script, "%s \"$NEWSMODERATOR\"", site->conf.sendmail);
	buf_printf(&variable, "NEWSMODERATOR=%.*s",
	    SLICE_ARGS(buf_slice(&p->moderator)));
	if (file_scratch(&mail, &site->ctl, true, err) == -1 ||
	    file_write(&mail, buf_slice(&p->mail), err) == -1 ||
	    file_seek(&mail, 0, err) == -1 ||
	    child_run(&(struct command){ .shell = buf_string(&script),
			  .cwd = site->ctl.path,
			  .path = site->conf.path,
			  .env =
			      (const char *[]){ buf_string(&variable), NULL },
			  .timeout = site->conf.timeout,
			  .in = &mail },
		NULL, err) == -1)
		result = error_wrap(err, "mail to %.*s",
		    SLICE_ARGS(buf_slice(&p->moderator)));
	file_drop(&mail);
	buf_free(&script);
	buf_free(&variable);
	return result;
}

static struct slice
remark_for(const struct prepared_post *p)
{
	if (p->article.value[HEADER_CONTROL].len > 0 &&
	    postcheck_target(p->article.text).len > 0)
		return slice_of(REMARK_CANCEL);
	return slice_of(p->held ? REMARK_HELD : "");
}

int
post_record(const struct prepared_post *p, const struct site *site, bool filed,
    struct error *err)
{
	return postlog_add(site,
	    &(struct postlog_entry){ .time = time(NULL),
		.filed = filed,
		.remark = remark_for(p),
		.id = p->article.value[HEADER_MESSAGE_ID],
		.person = buf_slice(&p->person),
		.address = buf_slice(&p->address),
		.groups = p->article.value[HEADER_NEWSGROUPS] },
	    err);
}

static int
submit(struct prepared_post *p, const struct site *site, struct error *err)
{
	const bool by_mail = p->mail.len > 0;
	struct buf text = { 0 };
	struct log log = { 0 };
	struct error ignored; /* to fail now would have it sent twice */

	if (post_record(p, site, false, err) == -1 ||
	    (by_mail ? send_mail(p, site, err) :
		       submissions_add(site, buf_string(&p->provider),
			   buf_slice(&p->text), err)) == -1)
		return -1;
	buf_printf(&text, "%s `%s'",
	    by_mail ? "mailed to the moderator" : "left for the moderator with",
	    buf_string(by_mail ? &p->moderator : &p->provider));
	log_add(&log, slice_of("(local)"), LOG_REFUSED,
	    p->article.value[HEADER_MESSAGE_ID], buf_slice(&text));
	(void)log_flush(&log, site, &ignored);
	log_free(&log);
	buf_free(&text);
	return 0;
}

/* Returns as filter_judge() does.  The relay decides the rest by *f. */
static int
examine(const struct prepared_post *p, struct intake *in, struct finding *f,
    struct error *err)
{
	struct ruleset *rules = relay_rules(in->relay);
	const struct slice person = buf_slice(&p->person);
	const struct slice address = buf_slice(&p->address);
	const struct rule_line *line;

	*f = ruleset_examine(rules, &p->article, buf_slice(&p->moderated));
	f->has_poster = true;
	if (rules->counts_posts &&
	    postlog_passed(in->site, person, address, &f->passed, err) == -1)
		return -1;
	if (post_is_for_moderator(p) &&
	    (line = ruleset_decide(f, &p->article, 0)) != NULL &&
	    line->action == RULE_REFUSE) {
		error_set(err, ERROR_DATA, "%s", line->reason);
		return FILTER_REFUSED;
	}
	if (f->refused)
		return 0;
	filter_tell_poster(&in->filter, person, address);
	return filter_judge(&in->filter, p->article.text, err);
}

int
post_deliver_here(struct prepared_post *p, struct intake *in, struct error *err)
{
	const struct site *site = in->site;
	struct relay *relay = in->relay;
	struct origin origin = { .taken = time(NULL) };
	enum verdict verdict = VERDICT_UNWANTED;
	struct error refusal;
	bool filed;
	struct finding finding;
	const int judged = examine(p, in, &finding, err);

	if (judged == -1)
		return -1;
	origin.awaits_approval = finding.awaits_approval;
	if (judged == 0 && post_is_for_moderator(p))
		return submit(p, site, err);
	if (judged == FILTER_REFUSED)
		relay_refuse(relay, &p->article, &origin, err->text);
	else if (relay_offer(relay, &p->article, &finding, &origin, &verdict,
		     err) == -1)
		return -1;
	refusal = *err;
	filed = verdict_takes(verdict);
	p->held = verdict == VERDICT_HELD;
	/* Before the commit, so that no post is there without its poster. */
	if (filed && post_record(p, site, true, err) == -1) {
		relay_abandon(relay);
		return -1;
	}
	if (relay_commit(relay, err) == -1) {
		if (!relay_committed(relay))
			return -1;
		/* To fail now would have its author post it again. */
		(void)in->report(site, err);
	}
	if (filed)
		return 0;
	if (verdict != VERDICT_DUPLICATE)
		return refuse_post(err, "%s", refusal.text);
	error_set(err, ERROR_DATA, "duplicate: this site already has %.*s",
	    SLICE_ARGS(p->article.value[HEADER_MESSAGE_ID]));
	err->cause = EEXIST;
	return POST_REFUSED;
}
