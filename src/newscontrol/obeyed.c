/* obeyed.c - the latest message obeyed for each group and scope. */
#include "obeyed.h"

#include <inttypes.h>

#include "news/base/draft.h"
#include "news/format/groupmsg.h"
#include "news/format/names.h"
#include "news/site/statefile.h"

#define OBEYED_FILE "control.obeyed"
#define NONE "-"

static const struct state_format format = { "#tidings-obeyed", 1, STATE_TRUTH,
	"`#tidings-obeyed 1'" };

static struct slice
optional_word(struct slice *line)
{
	const struct slice word = slice_word(line);

	return slice_is(word, NONE) ? (struct slice){ 0 } : word;
}

/* "group|scope name date signer serial <id>" */
static bool
entry_parse(struct slice line, struct obeyed_entry *e)
{
	const bool has_nul = slice_has(line, '\0');
	const struct slice kind = slice_word(&line);
	uint64_t date;

	*e = (struct obeyed_entry){ .is_scope = slice_is(kind, "scope") };
	e->name = slice_word(&line);
	if (has_nul || !slice_number(slice_word(&line), INT64_MAX, &date))
		return false;
	e->date = (int64_t)date;
	e->signer = optional_word(&line);
	e->serial = optional_word(&line);
	e->id = slice_trim(line);
	return (e->is_scope || slice_is(kind, "group")) && msgid_valid(e->id);
}

static void
entry_format(struct buf *b, const struct obeyed_entry *e)
{
	const struct slice signer =
	    e->signer.len > 0 ? e->signer : slice_of(NONE);
	const struct slice serial =
	    e->serial.len > 0 ? e->serial : slice_of(NONE);

	buf_printf(b, "%s %.*s %" PRId64 " %.*s %.*s %.*s\n",
	    e->is_scope ? "scope" : "group", SLICE_ARGS(e->name),
	    e->date > 0 ? e->date : 0, SLICE_ARGS(signer), SLICE_ARGS(serial),
	    SLICE_ARGS(e->id));
}

static void
add_entry(struct obeyed *o, struct obeyed_entry *e)
{
	struct obeyed_entry *first;

	if (e->is_scope) {
		e->next = o->scopes;
		o->scopes = e;
	} else if ((first = table_add(&o->groups, e->name, e)) != NULL) {
		e->next = first->next;
		first->next = e;
	}
}

int
obeyed_parse(struct obeyed *o, const char *name, struct buf *text,
    struct error *err)
{
	struct slice rest = buf_slice(text);

	*o = (struct obeyed){ .text = *text };
	*text = (struct buf){ 0 };
	if (rest.len > 0 && state_check(&format, name, &rest, err) == -1)
		return -1;
	(void)slice_line(&rest);
	for (unsigned number = 2; rest.len > 0; number++) {
		struct obeyed_entry *e = arena_alloc(&o->arena, sizeof *e);

		if (!entry_parse(slice_cut(&rest, '\n'), e))
			return error_set(err, ERROR_SETTINGS,
			    "%s:%u: garbled; mend or delete the line", name,
			    number);
		add_entry(o, e);
	}
	return 0;
}

int
obeyed_load(struct obeyed *o, const struct site *site, struct error *err)
{
	struct settings_file f;
	int result = settings_file_load(&f, &site->ctl, OBEYED_FILE, err);

	*o = (struct obeyed){ 0 };
	if (result != -1)
		result = obeyed_parse(o, f.path, &f.text, err);
	settings_file_free(&f);
	return result;
}

void
obeyed_free(struct obeyed *o)
{
	buf_free(&o->text);
	table_free(&o->groups);
	arena_free(&o->arena);
	o->scopes = NULL;
}

static bool
same_subject(const struct obeyed_entry *a, const struct obeyed_entry *b)
{
	return a->is_scope == b->is_scope && slice_equal(a->name, b->name) &&
	    (!a->is_scope || slice_equal(a->signer, b->signer));
}

static const char *
order_objection(const struct obeyed_entry *old, const struct obeyed_entry *e)
{
	/* The date of an unsigned message proves nothing. */
	if (e->signer.len == 0)
		return NULL;
	if (msgid_equal(old->id, e->id))
		return "it has been obeyed before";
	return old->date > e->date ? "a later message has been obeyed" : NULL;
}

const char *
obeyed_objection(const struct obeyed *o, const struct obeyed_entry *e,
    struct slice group)
{
	const struct obeyed_entry *old = table_get(&o->groups, group);
	const char *objection = NULL;

	for (; old != NULL && objection == NULL; old = old->next)
		objection = order_objection(old, e);
	for (old = o->scopes; old != NULL && objection == NULL;
	     old = old->next) {
		if (same_subject(old, e) &&
		    serial_compare(e->serial, old->serial) < 0)
			return "a higher serial has been obeyed";
		if (slice_equal(old->signer, e->signer) &&
		    scope_covers(old->name, group))
			objection = order_objection(old, e);
	}
	return objection;
}

/* Of signed messages from one second, only their IDs tell which were seen. */
static bool
outdates(const struct obeyed_entry *e, const struct obeyed_entry *old)
{
	return same_subject(old, e) &&
	    (e->signer.len == 0 || old->date < e->date);
}

void
obeyed_format(struct buf *b, const struct obeyed *o,
    const struct obeyed_entry *e)
{
	struct slice rest = buf_slice(&o->text);
	struct obeyed_entry old;

	state_heading(b, &format);
	buf_add_char(b, '\n');
	while (rest.len > 0)
		if (entry_parse(slice_cut(&rest, '\n'), &old) &&
		    !outdates(e, &old))
			entry_format(b, &old);
	entry_format(b, e);
}

int
obeyed_save(const struct obeyed *o, const struct obeyed_entry *e,
    const struct site *site, struct error *err)
{
	struct buf text = { 0 };
	int result;

	obeyed_format(&text, o, e);
	result = file_replace(&site->ctl, OBEYED_FILE, buf_slice(&text), err);
	buf_free(&text);
	return result;
}
