/* pruning.c - taking lines out of a group's overview while it grows. */
#include <stdlib.h>

#include "news/base/mem.h"
#include "news/base/stream.h"
#include "news/format/overline.h"
#include "overfile.h"

#define WRITE_SIZE (256 * KIB)
/* A copy pays if so many of the lines in a sample would go. */
#define SAMPLE_LINES 32
#define SAMPLE_GONE 4

int
pruning_begin(struct pruning *p, const struct dir *d, const char *name,
    struct due_group *due, struct error *err)
{
	struct stat st;

	*p = (struct pruning){
		.dir = d, .name = mem_string(slice_of(name)), .due = due
	};
	if (dir_stat(d, name, &st, err) == -1)
		return -1;
	p->inode = st.st_ino;
	p->length = (uint64_t)st.st_size;
	return 0;
}

static bool
has_draft(const struct pruning *p)
{
	return p->draft.temporary != NULL;
}

/* Write kept lines to the draft, which is not made until there are some. */
static int
keep(struct pruning *p, struct buf *lines, struct error *err)
{
	if (lines->len == 0)
		return 0;
	if (!has_draft(p) && draft_begin(&p->draft, p->dir, p->name, err) == -1)
		return -1;
	if (!file_is_open(&p->draft.file) &&
	    file_open(&p->draft.file, p->dir, p->draft.temporary,
		O_WRONLY | O_APPEND, err) == -1)
		return -1;
	return file_drain(&p->draft.file, lines, 0, err);
}

static bool
stays(const struct pruning *p, struct slice line)
{
	uint32_t number;

	return slice_ends(line, "\n") && overline_number(line, &number) &&
	    !due_goes(p->due, number) &&
	    slice_trim(slice_from(line, slice_find(line, '\t'))).len > 0;
}

struct sample {
	const struct pruning *pruning;
	unsigned gone;
};

static int
sample_line(void *context, uint32_t number, struct slice line, uint64_t offset,
    struct error *err)
{
	struct sample *s = context;

	(void)number;
	(void)offset;
	(void)err;
	s->gone += !stays(s->pruning, line);
	return 0;
}

bool
pruning_pays(const struct pruning *p)
{
	struct sample s = { p, 0 };
	struct error ignored; /* the removal will meet it again */
	struct file f;
	int result = file_open(&f, p->dir, p->name, O_RDONLY, &ignored);

	for (unsigned i = 0; i < SAMPLE_LINES && result == 0; i++)
		result = overfile_at(&f, p->length * i / SAMPLE_LINES,
		    sample_line, &s, &ignored);
	file_drop(&f);
	return s.gone >= SAMPLE_GONE;
}

static int
copy_range(struct pruning *p, uint64_t from, uint64_t to, struct error *err)
{
	struct buf lines = { 0 };
	struct stream s;
	struct slice line;
	struct file f;
	int result;

	if (from >= to)
		return 0;
	if (file_open(&f, p->dir, p->name, O_RDONLY, err) == -1)
		return -1;
	stream_from_range(&s, &f, from, to);
	while ((result = stream_line(&s, &line, err)) == 1) {
		if (stays(p, line))
			buf_add(&lines, line);
		if (lines.len >= WRITE_SIZE &&
		    (result = keep(p, &lines, err)) == -1)
			break;
	}
	if (result == 0)
		result = keep(p, &lines, err);
	buf_free(&lines);
	stream_free(&s);
	file_drop(&f);
	return result;
}

static void
drop_copy(struct pruning *p)
{
	draft_discard(&p->draft);
	p->copied = false;
}

void
pruning_copy(struct pruning *p)
{
	struct error err;
	int result = copy_range(p, 0, p->length, &err);

	p->copied = file_close(&p->draft.file, result, &err) == 0;
	if (!p->copied)
		drop_copy(p);
}

void
pruning_note(const struct pruning *p, struct barrier *barrier)
{
	if (has_draft(p))
		barrier_note(barrier, p->dir, p->draft.temporary,
		    CHANGE_NEW_FILE);
}

int
pruning_finish(struct pruning *p, struct barrier *barrier, struct error *err)
{
	struct stat st;
	int result = dir_stat(p->dir, p->name, &st, err);

	/* An import may have put lines in order meanwhile. */
	if (result == 0 && st.st_ino != p->inode)
		drop_copy(p);
	if (result == -1 ||
	    copy_range(p, p->copied ? p->length : 0, (uint64_t)st.st_size,
		err) == -1) {
		drop_copy(p);
		return -1;
	}
	/* A killed run's copy may have the lines too. */
	if (!has_draft(p) && draft_remove(p->dir, p->name, err) == -1)
		return -1;
	if (st.st_size == 0)
		return 0;
	barrier_note(barrier, p->dir, p->name, CHANGE_FILE);
	if (file_is_open(&p->draft.file)) /* it has grown since its barrier */
		return draft_finish(&p->draft, 0, err);
	if (has_draft(p))
		return draft_rename(&p->draft, err);
	return dir_shorten(p->dir, p->name, 0, err);
}

void
pruning_free(struct pruning *p)
{
	drop_copy(p);
	free(p->name);
}
