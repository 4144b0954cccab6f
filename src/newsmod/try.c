/* try.c - what a file of rules would do to the articles in the spool. */
#include <inttypes.h>
#include <stdlib.h>
#include <sysexits.h>

#include "news/base/progress.h"
#include "news/cli/program.h"
#include "news/rules/copies.h"
#include "news/rules/ruleset.h"
#include "news/site/settingsfile.h"
#include "news/view/view.h"
#include "newsmod.h"

/* How much of a header is shown. */
#define SHOWN 70

struct trial {
	struct ruleset rules;
	struct view *view;
	struct copies *copies;
	struct buf text, line;
	uint64_t length;	  /* of history */
	uint64_t articles, *hits; /* in all, and for each line */
	int status;
};

static int
judge(struct trial *t, const struct article *a, int64_t when, struct error *err)
{
	const struct finding f = ruleset_examine(&t->rules, a, slice_of(""));
	const int copies =
	    f.body != 0 ? copies_add(t->copies, f.body, when, err) : 0;
	const struct rule_line *r;

	if (copies == -1)
		return -1;
	t->articles++;
	if ((r = ruleset_decide(&f, a, (uint64_t)copies)) == NULL)
		return 0;
	t->hits[r - t->rules.v]++;
	t->line.len = 0;
	header_unfold(&t->line, slice_head(a->value[HEADER_NEWSGROUPS], SHOWN));
	buf_add_char(&t->line, ' ');
	header_unfold(&t->line, slice_head(a->value[HEADER_SUBJECT], SHOWN));
	program_print("%s %u %.*s %s",
	    r->action == RULE_HOLD ? "hold" : "refuse", r->number,
	    SLICE_ARGS(a->value[HEADER_MESSAGE_ID]), buf_string(&t->line));
	return 0;
}

static int
try_line(void *context, struct slice line, uint64_t offset, struct error *err)
{
	struct trial *t = context;
	struct histline h;
	struct article a;
	int result;

	progress_show("reading the spool", offset, t->length);
	if (!histline_parse(line, &h) || !histline_has(&h, LINK_LIVE))
		return 0;
	result = view_read_any(t->view, h.links, SIZE_MAX, &t->text, err);
	if (result == 0)
		result = article_parse(&a, buf_slice(&t->text), SIZE_MAX, err);
	if (result == -1) {
		error_wrap(err, "%.*s was not tried", SLICE_ARGS(h.id));
		t->status = program_report(NULL, err);
	}
	if (result != 0)
		return 0;
	/* Years of an archive arrive in one day. */
	return judge(t, &a,
	    slice_is(h.note, NOTE_IMPORTED) ? a.date : h.arrival, err);
}

static void
print_totals(const struct trial *t)
{
	for (size_t i = 0; i < t->rules.count; i++) {
		const struct rule_line *r = &t->rules.v[i];

		if (r->test == TEST_NEW_POSTER || r->test == TEST_UNAPPROVED)
			program_print("line %u cannot be tried on the spool",
			    r->number);
		else if (r->action != RULE_ACCEPT)
			program_print("%" PRIu64 " of %" PRIu64 " would be %s",
			    t->hits[i], t->articles, r->reason);
	}
}

static int
load(struct ruleset *rules, const struct dir *d, const char *name,
    struct error *err)
{
	struct settings_file f;
	int result = settings_file_load(&f, d, name, err);

	if (result == FILE_ABSENT)
		result = error_set(err, ERROR_DATA, "there is no %s", f.path);
	if (result == 0)
		result = ruleset_parse(rules, f.path, buf_slice(&f.text), err);
	settings_file_free(&f);
	return result;
}

int
do_try(struct site *site, int argc, char *argv[], struct error *err)
{
	struct trial t = { .copies = copies_new(NULL) };
	int result = argc > 1 ? load(&t.rules, NULL, argv[1], err) :
				load(&t.rules, &site->ctl, RULES_FILE, err);

	t.hits = mem_alloc(t.rules.count + 1, sizeof *t.hits);
	if (result == 0 &&
	    ((t.view = view_open(site, STORE_IN_ORDER, err)) == NULL ||
		view_history_length(t.view, &t.length, err) == -1 ||
		view_history(t.view, 0, t.length, try_line, &t, err) == -1))
		result = -1;
	/* Not even errlog is changed. */
	if (result == -1)
		t.status = program_report(NULL, err);
	else
		print_totals(&t);
	if (t.view != NULL)
		view_close(t.view);
	ruleset_free(&t.rules);
	copies_free(t.copies);
	buf_free(&t.text);
	buf_free(&t.line);
	free(t.hits);
	return t.status;
}
