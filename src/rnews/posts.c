/* posts.c - injecting what ordinary users have left in in.coming/posts. */
#include "news/post/dropdir.h"

#include "news/base/stop.h"
#include "news/cli/program.h"
#include "news/incoming/incoming.h"
#include "rnews.h"

/* With its first lines, so that giving bad to rnews cannot skip the checks. */
static int
keep_refused(struct rnews *r, const struct dropped_post *dropped,
    struct error *err)
{
	struct slice id = header_find(dropped->post.text, "Message-ID");
	struct bad_part part = { .bad = r->bad };
	struct buf reason = { 0 };
	int result;

	if (id.len == 0)
		id = dropped->post.id;
	buf_add_string(&reason, "post by ");
	post_account(&reason, dropped->post.poster);
	buf_printf(&reason, ": %s", err->text);
	result = bad_finish(&part,
	    bad_keep_article(&part, buf_slice(&dropped->contents), id,
		buf_string(&reason), err),
	    err);
	if (result == 0) {
		r->verdicts[VERDICT_UNFIT]++;
		error_set(err, ERROR_DATA, "%s; it is in %s/%s", reason.p,
		    r->site.arts.path, BAD_DIR);
		(void)program_report(&r->site, err);
	}
	buf_free(&reason);
	return result;
}

static int
inject(struct rnews *r, const struct dropped_post *dropped, struct error *err)
{
	struct prepared_post p;
	int result = post_prepare(&p, &r->site, &dropped->post, err);

	if (result == 0)
		result = post_deliver(&p, &r->site, r->relay, &r->filter, err);
	if (result == 0 && p.mail.len == 0)
		r->verdicts[VERDICT_FILED]++;
	prepared_post_free(&p);
	return result == POST_REFUSED ? keep_refused(r, dropped, err) : result;
}

static int
take_post(struct rnews *r, const struct dir *d, const char *name,
    struct error *err)
{
	struct dropped_post dropped;
	int result = dropdir_claim(&dropped, d, name, &r->site, err);

	/*
	 * Synced, since history would not keep a moderator from a second copy.
	 */
	if (result == 0 && inject(r, &dropped, err) == -1)
		result = error_wrap(err, "%s stays queued", dropped.file.path);
	else if (result == 0 && (result = dir_remove(d, name, err)) == 0)
		result = dir_sync(d, err);
	dropdir_release(&dropped);
	return result == -1 ? -1 : 0;
}

static bool
take_posts(struct rnews *r, const struct dir *d, const struct names *names)
{
	bool ok = true;

	/* One post whose mail cannot be sent must not hold up the rest. */
	for (size_t i = 0; i < names->count && (ok || !stop_requested()); i++) {
		struct error err;
		const int stopped = incoming_stopped(&r->incoming, &err);

		if (stopped == 1)
			break;
		if (stopped == -1 || stop_check(&err) == -1 ||
		    take_post(r, d, names->v[i], &err) == -1) {
			(void)program_report(&r->site, &err);
			ok = ok && err.kind == ERROR_DATA;
		}
	}
	return ok;
}

bool
drain_posts(struct rnews *r)
{
	struct names names = { 0 };
	struct error err;
	struct dir d;
	int result = dropdir_open(&d, &r->site, &err);
	bool ok;

	if (result == 0)
		result = incoming_sweep(&d, &err);
	if (result == 0)
		result = incoming_list(&d, &names, &err);
	if (result == -1)
		(void)program_report(&r->site, &err);
	ok = result != -1 && take_posts(r, &d, &names);
	names_free(&names);
	dir_close(&d);
	return ok;
}
