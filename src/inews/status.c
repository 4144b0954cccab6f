/*
 * status.c - inews -l: what has become of the posts that a user left.
 *
 * Once a post is injected, only the private log knows whose it is.  So every
 * user is shown all that a feed has refused, and all that are for a provider.
 */
#include <stdlib.h>
#include <sysexits.h>

#include "inews.h"
#include "news/base/stream.h"
#include "news/cli/program.h"
#include "news/feed/queue.h"
#include "news/format/names.h"
#include "news/incoming/bad.h"
#include "news/post/dropdir.h"
#include "news/post/outbox.h"
#include "news/post/submissions.h"

struct search {
	const struct site *site;
	uid_t poster;
	struct buf blame; /* what follows the Message-ID in our reasons */
	struct buf path;  /* of the file in hand, within NEWSARTS */
};

static int
show_left(struct search *s, const char *entry, struct error *err)
{
	const bool waits = is_digit(entry[0]);
	struct stat st;

	(void)err;
	if ((waits || slice_starts(slice_of(entry), REFUSED_PREFIX)) &&
	    fstatat(s->site->arts.fd, s->path.p, &st, AT_SYMLINK_NOFOLLOW) ==
		0 &&
	    st.st_uid == s->poster)
		program_print("%s %s/%s%s", waits ? "waiting" : "refused",
		    s->site->arts.path, s->path.p,
		    waits ? "" : ": the site's errlog says why");
	return 0;
}

static int
show_reason(void *context, struct slice line, struct error *err)
{
	const struct search *s = context;
	const struct slice id = slice_word(&line);

	(void)err;
	if (slice_take(&line, s->blame.p) ||
	    (msgid_valid(id) &&
		strstr(s->path.p, POST_SUFFIX WHY_SUFFIX) != NULL))
		program_print("refused %s/%.*s: %.*s %.*s", s->site->arts.path,
		    (int)(s->path.len - strlen(WHY_SUFFIX)), s->path.p,
		    SLICE_ARGS(id), SLICE_ARGS(slice_trim(line)));
	return 0;
}

static int
show_refused(struct search *s, const char *entry, struct error *err)
{
	if (!slice_ends(slice_of(entry), WHY_SUFFIX))
		return 0;
	return file_each_line(&s->site->arts, s->path.p, show_reason, s, err);
}

static void
show_submission(void *context, const struct waiting_post *post)
{
	(void)context;
	program_print("waiting %s: %.*s is on its way to a moderator",
	    post->path, SLICE_ARGS(post->id));
}

static int
show_submissions(struct search *s, const char *entry, struct error *err)
{
	return site_name_valid(slice_of(entry)) ?
	    submissions_each(s->site, entry, show_submission, NULL, err) :
	    0;
}

static int
show_outgoing(void *state, const struct outgoing *post, struct error *err)
{
	(void)err;
	program_print("%s %s: %.*s", (const char *)state, post->provider,
	    SLICE_ARGS(post->id));
	return 0;
}

static int
show_each(struct search *s, const char *directory,
    int (*show)(struct search *s, const char *entry, struct error *err),
    struct error *err)
{
	struct names names = { 0 };
	int result = dir_list(&s->site->arts, directory, &names, err);

	for (size_t i = 0; i < names.count && result != -1; i++) {
		s->path.len = 0;
		buf_printf(&s->path, "%s/%s", directory, names.v[i]);
		(void)buf_string(&s->path);
		result = show(s, names.v[i], err);
	}
	names_free(&names);
	return result;
}

int
show_status(uid_t poster)
{
	struct site site;
	struct search s = { .site = &site, .poster = poster };
	struct error err;
	int status = EX_OK;

	buf_add_char(&s.blame, ' ');
	dropdir_add_blame(&s.blame, poster);
	(void)buf_string(&s.blame);
	if (site_open(&site, &err) == -1 ||
	    outbox_each_sent(&site, show_outgoing, (char[]){ "sent" }, &err) ==
		-1 ||
	    show_each(&s, BAD_DIR, show_refused, &err) == -1 ||
	    show_each(&s, POSTS_DIR, show_left, &err) == -1 ||
	    outbox_each_waiting(&site, show_outgoing, (char[]){ "waiting" },
		&err) == -1 ||
	    show_each(&s, QUEUE_DIR, show_submissions, &err) == -1)
		status = program_report(NULL, &err);
	site_close(&site);
	buf_free(&s.blame);
	buf_free(&s.path);
	return program_finish(status);
}
