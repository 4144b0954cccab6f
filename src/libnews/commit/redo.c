/* redo.c - carrying out a redo record's notes. */
#include "redo.h"

#include <stdlib.h>
#include <unistd.h>

#include "journalfile.h"
#include "news/base/parallel.h"
#include "news/history/history.h"

static bool
appends_lines(const struct note *note)
{
	return note->kind == JOURNAL_LENGTH || note->kind == JOURNAL_HISTORY;
}

/* What finishes a last line that has no end. */
static const char *
mend_for(const struct note *note)
{
	return note->kind == JOURNAL_HISTORY ? HISTORY_TORN : "\n";
}

/* Set the note's offset to the end of its file, and *last to the byte there. */
static int
find_end(struct targets *targets, struct note *to, char *last,
    struct error *err)
{
	struct target *t;

	*last = '\n';
	if ((to->offset = targets_promised(targets, to)) != 0)
		return 0;
	if ((t = target_for(targets, to, err)) == NULL)
		return -1;
	to->offset = t->size;
	if (t->size == 0 || t->ends_line)
		return 0;
	return target_read(targets, t, last, 1, t->size - 1, err) == -1 ? -1 :
									  0;
}

int
redo_note_lines(struct buf *record, struct targets *targets, struct note to,
    struct slice lines, struct error *err)
{
	struct slice mend;
	char last, *room;

	if (find_end(targets, &to, &last, err) == -1)
		return -1;
	mend = slice_of(last == '\n' ? "" : mend_for(&to));
	room = note_add(record, to, mend.len + lines.len);
	(void)slice_put(slice_put(room, mend), lines);
	return 0;
}

/* How a file compares with a note's data. */
enum likeness {
	LIKENESS_TROUBLE = -1,
	LIKENESS_WHOLE,
	LIKENESS_PART, /* it ends sooner, or a power cut has left zeros */
	LIKENESS_OTHER
};

static enum likeness
compare(struct targets *targets, struct target *t, const struct note *note,
    struct error *err)
{
	char *there = mem_resize(NULL, note->data.len + 1, 1);
	const ssize_t got =
	    target_read(targets, t, there, note->data.len, note->offset, err);
	enum likeness l =
	    t->size < note->offset ? LIKENESS_OTHER : LIKENESS_PART;

	if (got == -1)
		l = LIKENESS_TROUBLE;
	else if (slice_equal((struct slice){ there, (size_t)got }, note->data))
		l = LIKENESS_WHOLE;
	for (ssize_t i = 0; l == LIKENESS_PART && i < got; i++)
		if (there[i] != '\0' && there[i] != note->data.p[i])
			l = LIKENESS_OTHER;
	free(there);
	return l;
}

/*
 * If the file has been emptied or edited by hand, the offset means nothing any
 * more.  The lines then go to its end, so as to leave no hole and spoil no
 * line.
 */
static int
write_data(struct targets *targets, const struct note *note, struct error *err)
{
	struct target *t = target_for(targets, note, err);
	enum likeness l = LIKENESS_PART;

	if (t == NULL ||
	    (appends_lines(note) && t->size != note->offset &&
		(l = compare(targets, t, note, err)) == LIKENESS_TROUBLE))
		return -1;
	if (l != LIKENESS_OTHER)
		return target_write(targets, t, note->data, note->offset, err);
	targets_outdate(targets);
	return file_append(t->dir, t->name, note->data, mend_for(note), err);
}

/* For each article, the notes from its own on. */
struct articles {
	const struct dir *dir;
	struct slice *v;
	size_t count, room;
};

static int
write_file(const struct dir *d, const char *name, struct slice text,
    struct error *err)
{
	struct file f;

	if (file_create(&f, d, name, O_WRONLY, err) == -1)
		return -1;
	return file_close(&f, file_write(&f, text, err), err);
}

/* Where no link can be made, or the name is there already, the text is written.
 */
static int
write_other_name(const struct dir *d, const char *first, struct slice name,
    struct slice text, struct error *err)
{
	char *other = mem_string(name);
	int result = linkat(d->fd, first, d->fd, other, 0);

	if (result == -1 && errno == ENOENT &&
	    dir_make_parents(d, other, err) == 0)
		result = linkat(d->fd, first, d->fd, other, 0);
	if (result == -1)
		result = write_file(d, other, text, err);
	free(other);
	return result;
}

static int
write_article(void *context, size_t i, struct error *err)
{
	const struct articles *all = context;
	struct slice rest = all->v[i];
	struct note article, other;
	char *name;
	int result;

	(void)note_next(&rest, &article);
	name = mem_string(article.name);
	result = write_file(all->dir, name, article.data, err);
	while (result == 0 && note_next(&rest, &other) &&
	    other.kind == JOURNAL_ALSO)
		result = write_other_name(all->dir, name, other.name,
		    article.data, err);
	free(name);
	return result;
}

static int
write_articles(struct slice notes, const struct site *site, struct error *err)
{
	struct articles all = { .dir = &site->arts };
	struct note note;
	int result;

	for (struct slice from = notes; note_next(&notes, &note); from = notes)
		if (note.kind == JOURNAL_ARTICLE) {
			all.v =
			    mem_grow(all.v, all.count, &all.room, sizeof from);
			all.v[all.count++] = from;
		}
	result = parallel_for(all.count, write_article, &all, err);
	free(all.v);
	return result;
}

/* Articles come first, so that no reader is shown one that is not there. */
int
redo_apply(struct slice notes, struct targets *targets, struct active *active,
    struct error *err)
{
	int result = write_articles(notes, targets->site, err);
	struct note note;

	while (result == 0 && note_next(&notes, &note))
		if (note.kind == JOURNAL_LINKS)
			active_use(active, active_find(active, note.name),
			    note.first, note.last);
		else if (note.data.len > 0 && note.kind != JOURNAL_ARTICLE)
			result = write_data(targets, &note, err);
	return result;
}

void
redo_note_changes(struct slice notes, const struct site *site,
    struct barrier *barrier)
{
	struct buf name = { 0 };
	struct note note;

	while (note_next(&notes, &note)) {
		const enum change change = change_of_append(note.offset);

		name.len = 0;
		buf_add(&name, note.name);
		if (note.kind == JOURNAL_HISTORY)
			barrier_note(barrier, &site->ctl, HISTORY_FILE, change);
		else if (note.kind == JOURNAL_ARTICLE ||
		    note.kind == JOURNAL_ALSO)
			barrier_note(barrier, &site->arts, buf_string(&name),
			    CHANGE_ENTRY);
		else if (note.data.len > 0)
			barrier_note(barrier, &site->arts, buf_string(&name),
			    note.kind == JOURNAL_SET ? CHANGE_FILE : change);
	}
	buf_free(&name);
}

static int
has_data(struct targets *targets, const struct note *note, struct error *err)
{
	struct target *t = target_for(targets, note, err);
	const enum likeness l =
	    t != NULL ? compare(targets, t, note, err) : LIKENESS_TROUBLE;

	/* A file that the caller may not read counts as whole: it will serve
	 * nothing from it. */
	if (l == LIKENESS_TROUBLE)
		return err->cause == EACCES ? 1 : -1;
	return l == LIKENESS_WHOLE;
}

int
redo_is_applied(struct slice notes, struct targets *targets,
    const struct active *active, struct error *err)
{
	struct note note, before = { 0 };
	int result = 1;

	for (; result == 1 && note_next(&notes, &note); before = note) {
		const struct group *g;

		if (note.kind == JOURNAL_ALSO)
			note.data = before.data;
		if (note.data.len > 0 && note.kind != JOURNAL_SET)
			result = has_data(targets, &note, err);
		else if (note.kind == JOURNAL_LINKS && active != NULL &&
		    (g = active_find(active, note.name)) != NULL)
			result = g->high >= note.last;
	}
	return result;
}
