/* inews - post an article.  See inews(1), and inews.h for the way through. */
#include <sys/wait.h>

#include <errno.h>
#include <inttypes.h>
#include <pwd.h>
#include <signal.h>
#include <stdlib.h>
#include <sysexits.h>
#include <unistd.h>

#include "compose.h"
#include "inews.h"
#include "news/base/mem.h"
#include "news/base/stream.h"
#include "news/cli/program.h"
#include "news/format/article.h"
#include "news/post/mend.h"
#include "news/site/site.h"

#define SIGNATURE_MOST (64 * KIB)
#define DEAD "dead.article"

static const char help[] =
    "usage: inews [-hNORS] [-t subject] [-n groups] [header option ...] [file ...]\n"
    "       inews -l | -U\n"
    "\n"
    "Post the article in the files, or on stdin.  If it cannot be posted, it is\n"
    "saved in ~/" DEAD ".\n"
    "  -h  the input starts with a header; without -h, inews guesses\n"
    "  -l  list your posts that still wait, or that were refused later\n"
    "  -N  print the article instead of posting it; so does -D\n"
    "  -O  do not add the default Organization\n"
    "  -R  refuse a control message\n"
    "  -S  do not add ~/.signature\n"
    "  -U  deliver the posts that users have left; rnews -U runs this at a replica\n"
    "Each of these sets a header:\n"
    "  -a Approved      -c Control     -d Distribution  -e Expires\n"
    "  -F References    -f From        -n Newsgroups    -o Organization\n"
    "  -r Reply-To      -t Subject     -w Followup-To\n"
    "-A, -M, -V and -W are taken for the sake of old scripts, and do nothing.\n";

static const struct header_option {
	char letter;
	const char *name;
} header_options[] = { { 'f', "From" }, { 'n', "Newsgroups" },
	{ 't', "Subject" }, { 'a', "Approved" }, { 'c', "Control" },
	{ 'd', "Distribution" }, { 'e', "Expires" }, { 'F', "References" },
	{ 'o', "Organization" }, { 'r', "Reply-To" }, { 'w', "Followup-To" } };

struct options {
	bool has_header, no_signature, only_list, only_waiting;
	struct submission how;
	const char *values[COUNT_OF(header_options)];
	char **names; /* of the input files, ended by NULL */
};

static void
read_options(struct options *o, int argc, char **argv)
{
	int c;

	while ((c = getopt(argc, argv, "Aa:c:Dd:e:F:f:hlMNn:Oo:Rr:St:UVWw:")) !=
	    -1) {
		if (c == '?')
			program_usage();
		o->has_header |= c == 'h';
		o->only_list |= c == 'l';
		o->only_waiting |= c == 'U';
		o->how.only_print |= c == 'N' || c == 'D';
		o->how.no_organization |= c == 'O';
		o->how.no_control |= c == 'R';
		o->no_signature |= c == 'S';
		for (size_t i = 0; i < COUNT_OF(header_options); i++)
			if (header_options[i].letter == c)
				o->values[i] = optarg;
	}
	if ((o->only_list || o->only_waiting) && argc > 2)
		program_usage();
	o->names = argv + optind;
}

/* Unfolded first, so that a value cannot bring a header of its own. */
static void
add_option_fields(struct buf *fields, const struct options *o)
{
	struct buf line = { 0 };

	for (size_t i = 0; i < COUNT_OF(header_options); i++) {
		if (o->values[i] == NULL ||
		    slice_trim(slice_of(o->values[i])).len == 0)
			continue;
		line.len = 0;
		for (const char *c = o->values[i]; *c != '\0'; c++)
			buf_add_char(&line, (char)(is_blank(*c) ? ' ' : *c));
		buf_printf(fields, "%s: %.*s\n", header_options[i].name,
		    SLICE_ARGS(buf_slice(&line)));
	}
	buf_free(&line);
}

static const char *
home(void)
{
	const char *path = getenv("HOME");
	const struct passwd *user;

	if (path != NULL && path[0] != '\0')
		return path;
	user = getpwuid(geteuid());
	return user != NULL ? user->pw_dir : ".";
}

/* Add a file or pipe to b, and close it.  Stops once b holds over `most'. */
static int
slurp(struct buf *b, struct file *f, size_t most, struct error *err)
{
	uint64_t unlimited = STREAM_NO_END;
	struct slice piece;
	struct stream s;
	int result = 0;

	stream_from_pipe(&s, f);
	while (b->len <= most &&
	    (result = stream_piece(&s, &unlimited, &piece, err)) == 1)
		buf_add(b, piece);
	stream_free(&s);
	file_drop(f);
	return result == -1 ? -1 : 0;
}

/* Read here, since opening the site would cost root its own rights. */
static uint64_t
max_article(void)
{
	struct dir ctl = { 0 };
	struct conf conf;
	uint64_t most;

	(void)site_peek_conf(&ctl, &conf);
	most = conf.max_article;
	conf_free(&conf);
	dir_close(&ctl);
	return most;
}

static int
read_one(struct buf *input, const char *name, size_t most, struct error *err)
{
	struct file f;

	return file_open_input(&f, name, err) == -1 ?
	    -1 :
	    slurp(input, &f, most, err);
}

static int
read_input(struct buf *input, char *const *names, struct error *err)
{
	const uint64_t limit = max_article();
	/*
	 * Room for CRs, and for a post just too large to be saved all the same.
	 */
	const size_t most = (size_t)(limit + limit / 2) + MIB;

	if (*names == NULL && read_one(input, "-", most, err) == -1)
		return -1;
	for (; *names != NULL; names++)
		if (read_one(input, *names, most, err) == -1)
			return -1;
	if (input->len > most)
		return error_set(err, ERROR_DATA,
		    "the input is too large to be posted or saved; max-article is %" PRIu64
		    " bytes",
		    limit);
	if (slice_starts(buf_slice(input), "\xff\xfe") ||
	    slice_starts(buf_slice(input), "\xfe\xff"))
		return error_set(err, ERROR_DATA,
		    "the input is in UTF-16; save it as UTF-8");
	mend_line_ends(input);
	return 0;
}

/* A post is worth more than its signature, so trouble here is only told of. */
static void
read_signature(struct buf *signature)
{
	struct buf name = { 0 };
	struct error err;
	struct file f;
	int result;

	buf_printf(&name, "%s/.signature", home());
	result =
	    file_open_optional(&f, NULL, buf_string(&name), O_RDONLY, &err);
	if (result == 0)
		result = slurp(signature, &f, SIGNATURE_MOST, &err);
	if (result == -1) {
		program_warn("no signature: %s", err.text);
		signature->len = 0;
	}
	mend_line_ends(signature);
	buf_free(&name);
}

static int
make_draft(struct buf *draft, const struct options *o, struct error *err)
{
	struct buf fields = { 0 }, input = { 0 }, signature = { 0 };
	const int result = read_input(&input, o->names, err);

	if (result == 0) {
		struct slice text = buf_slice(&input);

		add_option_fields(&fields, o);
		/* If the options give both, what follows may be the body. */
		if (header_find(buf_slice(&fields), "Newsgroups").len == 0 ||
		    header_find(buf_slice(&fields), "Subject").len == 0)
			text = mend_from_header(text);
		if (!o->no_signature)
			read_signature(&signature);
		compose(draft,
		    &(struct ingredients){ .fields = buf_slice(&fields),
			.input = text,
			.has_header = o->has_header || mend_sees_header(text),
			.signature = buf_slice(&signature) });
	}
	buf_free(&fields);
	buf_free(&input);
	buf_free(&signature);
	return result;
}

/* A new file, so that no link is followed and the last one is not lost. */
static int
write_dead(const struct dir *d, struct slice draft, struct error *err)
{
	struct file f;

	if ((dir_rename(d, DEAD, DEAD ".old", err) == -1 &&
		err->cause != ENOENT) ||
	    file_open_mode(&f, d, DEAD, O_WRONLY | O_CREAT | O_EXCL, 0600,
		err) == -1)
		return -1;
	if (file_write(&f, draft, err) == -1 || file_sync(&f, err) == -1)
		return file_close(&f, -1, err);
	return file_close(&f, dir_sync(d, err), err);
}

static void
save_dead(struct slice draft)
{
	struct dir d = { 0 };
	struct error err;

	if (dir_open(&d, NULL, home(), &err) == 0 &&
	    write_dead(&d, draft, &err) == 0)
		program_warn("the article is saved in %s/%s", d.path, DEAD);
	else
		program_warn("the article could not be saved: %s", err.text);
	dir_close(&d);
}

/* Root stays root here, to be able to save the draft in its own home. */
static int
submit_in_child(struct buf *draft, const struct submission *how)
{
	const pid_t pid = fork();
	struct error err;
	int status = 0;

	if (pid == 0)
		_exit(submit(draft, how));
	while (pid != -1 && waitpid(pid, &status, 0) == -1 && errno == EINTR)
		(void)kill(pid, SIGTERM); /* only a stop signal interrupts us */
	if (pid == -1)
		error_sys(&err, "start a process");
	else if (WIFEXITED(status))
		return WEXITSTATUS(status);
	else
		error_set(&err, ERROR_SYSTEM,
		    "killed while posting; the article may have been posted");
	return program_report(NULL, &err);
}

int
main(int argc, char **argv)
{
	struct options o = { .how.poster = geteuid() };
	struct buf draft = { 0 };
	struct error err;
	int status;

	program_start("inews", help, argc, argv);
	read_options(&o, argc, argv);
	if (o.only_list)
		return show_status(o.how.poster);
	if (o.only_waiting)
		return submit_waiting();
	if (make_draft(&draft, &o, &err) == -1) {
		status = program_report(NULL, &err);
		return err.cause == ENOENT || err.cause == EACCES ? EX_NOINPUT :
								    status;
	}
	status = o.how.poster == 0 && !o.how.only_print ?
	    submit_in_child(&draft, &o.how) :
	    submit(&draft, &o.how);
	if (status != EX_OK && !o.how.only_print)
		save_dead(buf_slice(&draft));
	buf_free(&draft);
	return status;
}
