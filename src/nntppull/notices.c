/*
 * notices.c - telling a poster of a refusal or a delay, by a follow-up.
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
/* A younger post, in seconds, may well go at the next try. */
#define LEAST_DELAY 3600

struct kind {
	const char *id, *subject, *fate, *advice;
};

static const struct kind refused = { "refused", "Refused", "did not get out",
	"The post is kept in " BAD_DIR ", and `inews -l' gives its name." };
static const struct kind delayed = { "delayed", "Not yet sent",
	"has not got out yet",
	"Each pull tries again, until you cancel the post; see `inews -l'." };

struct noticing {
	struct site *site;
	const struct kind *kind;
	const char *provider, *why; /* of a delay */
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
	buf_printf(b, "\nSubject: %s", n->kind->subject);
	add_header(b, ": ", post, "Subject");
	buf_printf(b,
	    "\nReferences: %.*s\nMessage-ID: %s\nDate: ", SLICE_ARGS(post->id),
	    buf_string(&n->id));
	date_format(b, time(NULL));
	buf_printf(b,
	    "\nDistribution: local\nApproved: news@%s\n"
	    "Content-Type: text/plain; charset=UTF-8\n\n"
	    "The post %.*s %s.\n\n",
	    domain, SLICE_ARGS(post->id), n->kind->fate);
	buf_add_printable(b, post->reason);
	buf_printf(b, "\n\n%s\nOnly this site has this notice.\n",
	    n->kind->advice);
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
notice(struct noticing *n, const struct outgoing *post, struct error *err)
{
	int seen;

	if (post_domain(&n->domain, n->site, err) == -1)
		return -1;
	n->id.len = 0;
	buf_printf(&n->id, "<%s.", n->kind->id);
	md5_add_hex(&n->id, post->id);
	buf_printf(&n->id, "@%s>", buf_string(&n->domain));
	if ((seen = view_has_for_good(n->view, buf_slice(&n->id), err)) != 0)
		return seen == -1 ? -1 : 0;
	compose(n, post);
	return file(n, err);
}

static int
notice_refusal(void *context, const struct outgoing *post, struct error *err)
{
	return time(NULL) - post->when > MOST_AGE ? 0 :
						    notice(context, post, err);
}

static int
notice_delay(void *context, const struct outgoing *post, struct error *err)
{
	struct noticing *n = context;
	struct outgoing waiting = *post;
	struct index_hit hit;
	const int found = strcmp(post->provider, n->provider) == 0 ?
	    view_find(n->view, post->id, &hit, err) :
	    0;

	if (found != 1 || time(NULL) - hit.entry.arrival < LEAST_DELAY)
		return found == -1 ? -1 : 0;
	waiting.reason = slice_of(n->why);
	return notice(n, &waiting, err);
}

static int
file_all(struct noticing n, struct error *err)
{
	int result = -1;

	if ((n.view = view_open(n.site, STORE_ANY_ORDER, err)) != NULL)
		result = n.kind == &refused ?
		    outbox_each_refused(n.site, notice_refusal, &n, err) :
		    outbox_each_waiting(n.site, notice_delay, &n, err);
	view_close(n.view);
	buf_free(&n.domain);
	buf_free(&n.id);
	buf_free(&n.text);
	return result;
}

int
notices_of_refusals(struct site *site, struct error *err)
{
	return file_all((struct noticing){ .site = site, .kind = &refused },
	    err);
}

int
notices_of_delays(struct site *site, const char *provider, const char *why,
    struct error *err)
{
	return file_all((struct noticing){ .site = site,
			    .kind = &delayed,
			    .provider = provider,
			    .why = why },
	    err);
}
