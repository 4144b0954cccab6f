/* ledger.c - the latest message obeyed for each group and scope. */
#include "ledger.h"

#include <inttypes.h>

#include "news/base/draft.h"
#include "news/format/groupmsg.h"
#include "news/format/names.h"
#include "news/site/settingsfile.h"

#define LEDGER_FILE "control.obeyed"
#define LEDGER_FORMAT "#tidings-obeyed 1"
#define NONE "-"

static struct slice
optional_word(struct slice *line)
{
	const struct slice word = slice_word(line);

	return slice_is(word, NONE) ? (struct slice){ 0 } : word;
}

/* "group|scope name date signer serial <id>" */
static bool
deed_parse(struct slice line, struct deed *d)
{
	const bool has_nul = slice_has(line, '\0');
	const struct slice kind = slice_word(&line);
	uint64_t date;

	*d = (struct deed){ .is_scope = slice_is(kind, "scope") };
	d->name = slice_word(&line);
	if (has_nul || !slice_number(slice_word(&line), INT64_MAX, &date))
		return false;
	d->date = (int64_t)date;
	d->signer = optional_word(&line);
	d->serial = optional_word(&line);
	d->id = slice_trim(line);
	return (d->is_scope || slice_is(kind, "group")) && msgid_valid(d->id);
}

static void
deed_format(struct buf *b, const struct deed *d)
{
	const struct slice signer =
	    d->signer.len > 0 ? d->signer : slice_of(NONE);
	const struct slice serial =
	    d->serial.len > 0 ? d->serial : slice_of(NONE);

	buf_printf(b, "%s %.*s %" PRId64 " %.*s %.*s %.*s\n",
	    d->is_scope ? "scope" : "group", SLICE_ARGS(d->name),
	    d->date > 0 ? d->date : 0, SLICE_ARGS(signer), SLICE_ARGS(serial),
	    SLICE_ARGS(d->id));
}

static void
add_deed(struct ledger *l, struct deed *d)
{
	struct deed *first;

	if (d->is_scope) {
		d->next = l->scopes;
		l->scopes = d;
	} else if ((first = table_add(&l->groups, d->name, d)) != NULL) {
		d->next = first->next;
		first->next = d;
	}
}

int
ledger_parse(struct ledger *l, const char *name, struct buf *text,
    struct error *err)
{
	struct slice rest = buf_slice(text);

	*l = (struct ledger){ .text = *text };
	*text = (struct buf){ 0 };
	if (rest.len > 0 && !slice_is(slice_cut(&rest, '\n'), LEDGER_FORMAT))
		return error_set(err, ERROR_SETTINGS,
		    "%s:1: not `" LEDGER_FORMAT "', the format of this version",
		    name);
	for (unsigned number = 2; rest.len > 0; number++) {
		struct deed *d = arena_alloc(&l->arena, sizeof *d);

		if (!deed_parse(slice_cut(&rest, '\n'), d))
			return error_set(err, ERROR_SETTINGS,
			    "%s:%u: garbled; mend or delete the line", name,
			    number);
		add_deed(l, d);
	}
	return 0;
}

int
ledger_load(struct ledger *l, const struct site *site, struct error *err)
{
	struct settings_file f;
	int result = settings_file_load(&f, &site->ctl, LEDGER_FILE, err);

	*l = (struct ledger){ 0 };
	if (result != -1)
		result = ledger_parse(l, f.path, &f.text, err);
	settings_file_free(&f);
	return result;
}

void
ledger_free(struct ledger *l)
{
	buf_free(&l->text);
	table_free(&l->groups);
	arena_free(&l->arena);
	l->scopes = NULL;
}

static bool
same_subject(const struct deed *a, const struct deed *b)
{
	return a->is_scope == b->is_scope && slice_equal(a->name, b->name) &&
	    (!a->is_scope || slice_equal(a->signer, b->signer));
}

static const char *
order_objection(const struct deed *old, const struct deed *d)
{
	/* The date of an unsigned message proves nothing. */
	if (d->signer.len == 0)
		return NULL;
	if (msgid_equal(old->id, d->id))
		return "it has been obeyed before";
	return old->date > d->date ? "a later message has been obeyed" : NULL;
}

const char *
ledger_objection(const struct ledger *l, const struct deed *d,
    struct slice group)
{
	const struct deed *old = table_get(&l->groups, group);
	const char *objection = NULL;

	for (; old != NULL && objection == NULL; old = old->next)
		objection = order_objection(old, d);
	for (old = l->scopes; old != NULL && objection == NULL;
	     old = old->next) {
		if (same_subject(old, d) &&
		    serial_compare(d->serial, old->serial) < 0)
			return "a higher serial has been obeyed";
		if (slice_equal(old->signer, d->signer) &&
		    scope_covers(old->name, group))
			objection = order_objection(old, d);
	}
	return objection;
}

/* Of signed messages from one second, only their IDs tell which were seen. */
static bool
outdates(const struct deed *d, const struct deed *old)
{
	return same_subject(old, d) &&
	    (d->signer.len == 0 || old->date < d->date);
}

void
ledger_format(struct buf *b, const struct ledger *l, const struct deed *d)
{
	struct slice rest = buf_slice(&l->text);
	struct deed old;

	buf_add_string(b, LEDGER_FORMAT "\n");
	while (rest.len > 0)
		if (deed_parse(slice_cut(&rest, '\n'), &old) &&
		    !outdates(d, &old))
			deed_format(b, &old);
	deed_format(b, d);
}

int
ledger_save(const struct ledger *l, const struct deed *d,
    const struct site *site, struct error *err)
{
	struct buf text = { 0 };
	int result;

	ledger_format(&text, l, d);
	result = file_replace(&site->ctl, LEDGER_FILE, buf_slice(&text), err);
	buf_free(&text);
	return result;
}
