/* submit.c - handing a draft to the site, by whichever way is open to us. */
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <sysexits.h>
#include <time.h>
#include <unistd.h>

#include "compose.h"
#include "inews.h"
#include "news/cli/program.h"
#include "news/format/batch.h"
#include "news/format/names.h"
#include "news/incoming/incoming.h"
#include "news/post/dropdir.h"
#include "news/post/mend.h"

static struct slice
full_name(uid_t poster)
{
	const char *name = getenv("NAME");
	const struct passwd *user;
	struct slice gecos;

	if (name != NULL)
		return slice_of(name);
	user = getpwuid(poster);
	gecos =
	    slice_of(user != NULL && user->pw_gecos != NULL ? user->pw_gecos :
							      "");
	return slice_cut(&gecos, ',');
}

static void
default_from(struct buf *draft, uid_t poster, struct slice domain)
{
	const struct slice name = slice_trim(full_name(poster));
	struct buf from = { 0 };

	if (name.len > 0) {
		buf_add_char(&from, '"');
		for (size_t i = 0; i < name.len; i++)
			if (!is_control(name.p[i]) &&
			    !slice_has(slice_of("\"\\<"), name.p[i]))
				buf_add_char(&from, name.p[i]);
		buf_add_string(&from, "\" ");
	}
	buf_add_char(&from, '<');
	post_account(&from, poster);
	buf_printf(&from, "@%.*s>", SLICE_ARGS(domain));
	compose_default(draft, "From", buf_slice(&from));
	buf_free(&from);
}

static int
default_organization(struct buf *draft, const struct site *site,
    struct error *err)
{
	const char *own = getenv("ORGANIZATION");
	struct buf text = { 0 };
	struct slice rest;
	int result = 0;

	if (own != NULL)
		buf_add_string(&text, own);
	else
		result = file_load(&site->ctl, "organization", &text, err);
	mend_line_ends(&text);
	rest = slice_trim(buf_slice(&text));
	compose_default(draft, "Organization", slice_cut(&rest, '\n'));
	buf_free(&text);
	return result == -1 ? -1 : 0;
}

static int
leave_for_owner(const struct site *site, const struct post *post,
    struct error *err)
{
	struct dir d;
	int result = dropdir_open(&d, site, err);

	if (result == FILE_ABSENT)
		result = error_set(err, ERROR_SETTINGS,
		    "only the site's owner can post here, until the owner makes %s/%s with mode 1777 and runs rnews -U from cron",
		    site->arts.path, POSTS_DIR);
	else if (result == 0)
		result = dropdir_leave(&d, post, site->conf.max_batch, err);
	if (result == 0 && isatty(STDERR_FILENO) == 1)
		program_warn(
		    "the post waits to be filed; inews -l tells if it is refused");
	dir_close(&d);
	return result;
}

/* As a batch like any other: it is injected, and rnews will ask the filter. */
static int
queue(const struct site *site, const struct dir *incoming,
    const struct prepared_post *p, struct error *err)
{
	struct stream batch = { .ended = true };
	int result;

	if (post_record(p, site, false, err) == -1)
		return -1;
	batch_add_count(&batch.data, p->text.len);
	buf_add(&batch.data, buf_slice(&p->text));
	if ((result = incoming_queue(incoming, &batch, NULL, err)) == 0)
		program_warn("the site is stopped; the post waits in %s",
		    incoming->path);
	stream_free(&batch);
	return result;
}

static int
deliver(struct site *site, struct prepared_post *p, struct error *err)
{
	struct intake in;
	int result = intake_open(&in, site, (struct relay_options){ 0 },
	    program_report, err);

	if (result == 0 && (result = post_deliver(p, &in, err)) == 0)
		intake_follow_up(&in);
	intake_close(&in);
	return result;
}

static int
post_as_owner(struct site *site, struct prepared_post *p, struct error *err)
{
	struct dir incoming = { 0 };
	int result = incoming_open(&incoming, &site->arts, err);

	if (result == 0)
		result = incoming_stopped(&incoming, err);
	if (result == 1 && !post_is_for_moderator(p) && p->moderated.len == 0 &&
	    !conf_is_replica(&site->conf))
		result = queue(site, &incoming, p, err);
	else if (result != -1)
		result = deliver(site, p, err);
	dir_close(&incoming);
	return result;
}

/* Only the owner can tell whether this user is new, or the post a copy. */
static void
warn_of_holding(const struct site *site, const struct prepared_post *p)
{
	struct error ignored; /* the owner's check reports it */
	struct ruleset rules;

	if (ruleset_load(&rules, site, &ignored) == 0) {
		struct finding f =
		    ruleset_examine(&rules, &p->article, slice_of(""));
		const struct rule_line *line;

		f.has_poster = true;
		line = ruleset_decide(&f, &p->article, 0);
		if (line != NULL && line->action == RULE_HOLD)
			program_warn("%sthe post is held for the moderator",
			    line->test == TEST_NEW_POSTER ?
				"if you are new here, " :
				"");
	}
	ruleset_free(&rules);
}

static int
dispatch(struct site *site, const struct post *post,
    const struct submission *how, struct error *err)
{
	struct prepared_post p;
	int result;

	if (how->no_control && header_find(post->text, "Control").len > 0) {
		error_set(err, ERROR_DATA, "-R allows no control message");
		return POST_REFUSED;
	}
	if ((result = post_prepare(&p, site, post, err)) == 0 &&
	    header_find(post->text, "Bcc").len > 0)
		program_warn("Bcc is left out, and no copy is mailed");
	if (result == 0 && how->only_print) {
		const struct buf *text = p.mail.len > 0 ? &p.mail : &p.text;

		(void)fwrite(text->p, 1, text->len, stdout);
	} else if (result == 0) {
		result = site->ours ? post_as_owner(site, &p, err) :
				      leave_for_owner(site, post, err);
		if (result == 0 && (p.held || p.moderated.len > 0))
			program_warn("the post is held for the moderator");
		else if (result == 0 && !site->ours &&
		    !post_is_for_moderator(&p))
			warn_of_holding(site, &p);
		if (result == 0 && p.mail.len > 0)
			program_warn("the post goes to the moderator, %s",
			    buf_string(&p.moderator));
		if (result == 0 && p.provider.len > 0)
			program_warn(
			    "the post goes to the moderator, by way of %s",
			    buf_string(&p.provider));
	}
	prepared_post_free(&p);
	return result;
}

int
submit(struct buf *draft, const struct submission *how)
{
	struct buf domain = { 0 }, id = { 0 };
	struct error err;
	struct site site;
	int result = -1, status = EX_OK;

	if (site_open(&site, &err) == 0 &&
	    post_domain(&domain, &site, &err) == 0 &&
	    (how->no_organization ||
		default_organization(draft, &site, &err) == 0)) {
		default_from(draft, how->poster, buf_slice(&domain));
		post_make_id(&id, buf_slice(&domain));
		result = dispatch(&site,
		    &(struct post){ .text = buf_slice(draft),
			.poster = how->poster,
			.taken = time(NULL),
			.id = buf_slice(&id) },
		    how, &err);
	}
	/* A poster's mistake is not for the admin's errlog. */
	if (result != 0)
		status =
		    program_report(result == POST_REFUSED ? NULL : &site, &err);
	site_close(&site);
	buf_free(&domain);
	buf_free(&id);
	return program_finish(status);
}

int
submit_waiting(void)
{
	uint64_t verdicts[VERDICT_COUNT] = { 0 };
	struct dir incoming = { 0 };
	struct intake in = { 0 };
	struct error err;
	struct site site;
	int status = EX_OK;

	if (site_open_as_owner(&site, &err) == -1 ||
	    incoming_paused(&site, &err) != 0 ||
	    incoming_open(&incoming, &site.arts, &err) == -1 ||
	    intake_open(&in, &site,
		(struct relay_options){ .unattended = true }, program_report,
		&err) == -1)
		status = program_report(&site, &err);
	else if (!dropdir_deliver(&in, &incoming, post_deliver, verdicts))
		status = EX_TEMPFAIL;
	intake_close(&in);
	dir_close(&incoming);
	site_close(&site);
	return status;
}
