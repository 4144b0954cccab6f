/*
 * report.c - telling the admin, in the log and on stdout.
 *
 * What is printed is a shell script: each line is a comment, or a command whose
 * words are quoted.
 */
#include <stdio.h>

#include "news/cli/program.h"
#include "news/site/log.h"
#include "newscontrol.h"

/* How much of a header is quoted. */
#define QUOTED 200

static void
add_quoted(struct buf *b, struct slice text)
{
	buf_add_string(b, " '");
	for (size_t i = 0; i < text.len; i++)
		if (text.p[i] == '\'')
			buf_add_string(b, "'\\''");
		else if (is_control(text.p[i]))
			buf_add_char(b, ' ');
		else
			buf_add_char(b, text.p[i]);
	buf_add_char(b, '\'');
}

/* One from active may be made of nearly anything. */
static void
add_name(struct buf *b, struct slice name)
{
	if (slice_made_of(name, ".+-_"))
		buf_printf(b, " %.*s", SLICE_ARGS(name));
	else
		add_quoted(b, name);
}

static void
add_command(struct buf *b, const struct step *s)
{
	static const char *const verbs[] = { [STEP_DESCRIBE] = "set",
		[STEP_SET] = "set",
		[STEP_ADD] = "add",
		[STEP_REMOVE] = "remove" };

	buf_printf(b, "newsgroup %s", verbs[s->kind]);
	add_name(b, s->group.name);
	if (s->kind != STEP_REMOVE)
		buf_add_string(b, s->group.moderated ? " m" : " y");
	if (s->group.description.len > 0)
		add_quoted(b, s->group.description);
}

static void
add_header(struct buf *b, const struct message *m, enum header header)
{
	header_unfold(b, slice_head(m->article.value[header], QUOTED));
}

static void
print_heading(const struct message *m)
{
	struct buf line = { 0 };

	buf_printf(&line, "# %.*s", SLICE_ARGS(m->id));
	if (m->article.value[HEADER_CONTROL].len > 0) {
		buf_add_string(&line, " from ");
		add_header(&line, m, HEADER_FROM);
		buf_add_string(&line, ": ");
		add_header(&line, m, HEADER_CONTROL);
	}
	program_print("%s", buf_string(&line));
	buf_free(&line);
}

static void
print_article(struct slice text)
{
	struct buf line = { 0 };

	while (text.len > 0) {
		line.len = 0;
		header_unfold(&line, slice_cut(&text, '\n'));
		program_print("# | %s", buf_string(&line));
	}
	buf_free(&line);
}

static bool
worth_printing(const struct message *m, const struct step *s)
{
	if (s->permit != NULL && s->permit->quiet)
		return false;
	/* Every checkgroups describes every group again. */
	if (s->kind == STEP_DESCRIBE)
		return m->asks.verb != VERB_CHECKGROUPS;
	if (s->kind == STEP_NONE)
		return s->objection != NULL && m->asks.verb == VERB_NEWGROUP;
	return true;
}

/* before is the step printed last, or NULL. */
static void
print_step(const struct step *s, const struct step *before)
{
	struct buf line = { 0 };

	if (s->objection == NULL)
		buf_add_string(&line, "# done: ");
	else if (before == NULL || before->objection != s->objection)
		program_print("# not obeyed: %s", s->objection);
	if (s->kind != STEP_NONE) {
		add_command(&line, s);
		program_print("%s", buf_string(&line));
	}
	buf_free(&line);
}

static void
print_steps(const struct message *m)
{
	const struct step *before = NULL;
	bool verbose = false;

	for (size_t i = 0; i < m->count; i++) {
		const struct step *s = &m->steps[i];

		if (!worth_printing(m, s))
			continue;
		if (before == NULL)
			print_heading(m);
		print_step(s, before);
		verbose |= s->permit != NULL && s->permit->verbose;
		before = s;
	}
	if (verbose)
		print_article(m->article.text);
}

static void
add_outcome(struct buf *b, const struct message *m)
{
	const struct step *declined = NULL;
	bool obeyed = false, changed = false;

	for (size_t i = 0; i < m->count; i++) {
		const struct step *s = &m->steps[i];

		obeyed |= s->objection == NULL;
		changed |= s->objection == NULL && s->kind != STEP_NONE;
		if (s->objection != NULL && declined == NULL)
			declined = s;
	}
	if (declined == NULL) {
		buf_add_string(b, changed ? "obeyed" : "changes nothing");
		return;
	}
	buf_printf(b, "%s obeyed: %s", obeyed ? "partly" : "not",
	    declined->objection);
	if (m->asks.verb != VERB_CHECKGROUPS && declined->kind != STEP_NONE) {
		buf_add_string(b, "; to obey: ");
		add_command(b, declined);
	}
}

/* The log must be written before the message leaves the queue. */
static int
conclude(const struct control *c, const struct message *m, struct slice outcome,
    struct error *err)
{
	struct buf text = { 0 };
	struct log log = { 0 };
	int result;

	add_header(&text, m, HEADER_CONTROL);
	buf_add_string(&text, text.len > 0 ? " " : "group message ");
	buf_add(&text, outcome);
	log_add(&log, slice_of(c->site.name), LOG_CONTROL, m->id,
	    buf_slice(&text));
	result = log_flush(&log, &c->site, err);
	(void)fflush(stdout); /* program_finish() reports a failure */
	log_free(&log);
	buf_free(&text);
	return result;
}

int
report_steps(const struct control *c, const struct message *m,
    struct error *err)
{
	struct buf outcome = { 0 };
	int result;

	print_steps(m);
	add_outcome(&outcome, m);
	result = conclude(c, m, buf_slice(&outcome), err);
	buf_free(&outcome);
	return result;
}

/* The permit for the first name in Control, however ill formed that is. */
static const struct permit *
likely_permit(const struct control *c, const struct message *m)
{
	struct slice words = m->article.value[HEADER_CONTROL];

	(void)slice_word(&words);
	return controlperm_find(&c->perm, &m->asks, slice_word(&words));
}

int
report_fault(const struct control *c, const struct message *m,
    const char *fault, struct error *err)
{
	const struct permit *permit = likely_permit(c, m);
	struct buf outcome = { 0 };
	int result;

	buf_printf(&outcome, "not obeyed: %s", fault);
	if (permit == NULL || !permit->quiet) {
		print_heading(m);
		program_print("# %s", buf_string(&outcome));
	}
	if (permit != NULL && permit->verbose)
		print_article(m->article.text);
	result = conclude(c, m, buf_slice(&outcome), err);
	buf_free(&outcome);
	return result;
}
