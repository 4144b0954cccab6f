/*
 * notices.c - telling a poster of a refusal, by a follow-up to the post.
 *
 * A notice's Message-ID comes from the post's, so history says whether it has
 * been filed, and a run that is killed leaves the notice to the next.
 */
#include <time.h>

#include "news/base/md5.h"
#include "news/cli/program.h"
#include "news/format/date.h"
#include "news/incoming/bad.h"
#include "news/incoming/incoming.h"
#include "news/post/outbox.h"
#include "news/post/post.h"
#include "pull.h"

/* History may have forgotten the notice for an older refusal. */
#define MOST_AGE (7 * DAY)

struct noticing {
	struct site *site;
	struct view *view;
	struct buf domain, id, text;
};

static void
add_header(struct buf *b, const char *start, const struct outgoing *post,
    const char *name)
{
	buf_add_string(b, start);
	header_unfold(b, header_find(post->text, name));
}

static void
compose(struct noticing *n, const struct outgoing *post)
{
	const char *domain = buf_string(&n->domain);
	struct buf *b = &n->text;

	b->len = 0;
	buf_printf(b, "Path: not-for-mail\nFrom: Tidings <news@%s>\n", domain);
	add_header(b, "Newsgroups: ", post, "Newsgroups");
	add_header(b, "\nSubject: Refused: ", post, "Subject");
	buf_printf(b,
	    "\nReferences: %.*s\nMessage-ID: %s\nDate: ", SLICE_ARGS(post->id),
	    buf_string(&n->id));
	date_format(b, time(NULL));
	buf_printf(b,
	    "\nDistribution: local\nApproved: news@%s\n"
	    "Content-Type: text/plain; charset=UTF-8\n\n"
	    "The post %.*s did not get out.\n\n",
	    domain, SLICE_ARGS(post->id));
	buf_add_printable(b, post->reason);
	buf_add_string(b,
	    "\n\nOnly this site has this notice.  The post is kept in " BAD_DIR
	    ",\nand `inews -l' gives its name.\n");
}

/* As an import, it is queued for no feed. */
static int
file(struct noticing *n, struct error *err)
{
	struct arrivals list = { 0 };
	struct intake in = { 0 };
	int result = -1;

	if (incoming_paused(n->site, err) == 0 &&
	    intake_open(&in, n->site, (struct relay_options){ .import = true },
		program_report, err) == 0 &&
	    intake_add(&in, &list, buf_slice(&n->text), err) == 0)
		result = intake_file(&in, &list,
		    &(struct origin){ .taken = time(NULL) }, err);
	intake_close(&in);
	arrivals_free(&list);
	return result;
}

static int
notice(void *context, const struct outgoing *post, struct error *err)
{
	struct noticing *n = context;
	const struct md5 hash = md5_of(post->id);
	int seen;

	if (time(NULL) - post->when > MOST_AGE)
		return 0;
	if (post_domain(&n->domain, n->site, err) == -1)
		return -1;
	n->id.len = 0;
	buf_add_string(&n->id, "<refused.");
	for (size_t i = 0; i < MD5_SIZE; i++)
		buf_printf(&n->id, "%02x", hash.bytes[i]);
	buf_printf(&n->id, "@%s>", buf_string(&n->domain));
	if ((seen = view_has_for_good(n->view, buf_slice(&n->id), err)) != 0)
		return seen == -1 ? -1 : 0;
	compose(n, post);
	return file(n, err);
}

int
notices_file(struct site *site, struct error *err)
{
	struct noticing n = { .site = site,
		.view = view_open(site, STORE_ANY_ORDER, err) };
	const int result =
	    n.view != NULL ? outbox_each_refused(site, notice, &n, err) : -1;

	view_close(n.view);
	buf_free(&n.domain);
	buf_free(&n.id);
	buf_free(&n.text);
	return result;
}
