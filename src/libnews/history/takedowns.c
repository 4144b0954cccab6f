/* takedowns.c - the Message-IDs that the admin took down. */
#include "news/history/takedowns.h"

#include <inttypes.h>
#include <stdlib.h>

#include "news/base/draft.h"
#include "news/base/os.h"
#include "news/format/names.h"
#include "news/site/statefile.h"

/* Starts a line "lifted <id> SIZE", of a takedown that was undone. */
#define LIFTED "lifted"

#define INDEX_NAME TAKEDOWNS_FILE ".index"
/* The list's inode, size and time; then how many bytes follow this line. */
#define INDEX_FORMAT "#tidings-takedowns-index 1 %jx %jx %jx %016" PRIx64 "\n"
/* A line of the index is a folded ID, perhaps with a size after it. */
#define KEY_MAX (MSGID_MAX + 32)
/* A list up to this size is as quick to read as an index is to search. */
#define SMALL_LIST (4 * KIB)
/* One search of the file costs about as much as reading this much of it. */
#define SEARCH_COST (32 * KIB)

static const struct state_format format = { "#tidings-takedowns", 1,
	STATE_EDITED, NULL };

/* The admin may put a remark after an ID.  *size is 0 unless it is lifted. */
static void
parse_line(struct slice line, struct buf *id, uint64_t *size)
{
	struct slice word = slice_word(&line), rest = line;
	const struct slice second = slice_word(&rest);

	if (slice_is(word, LIFTED) &&
	    slice_number(slice_word(&rest), UINT64_MAX, size))
		word = second;
	else
		*size = 0;
	id->len = 0;
	msgid_add_bracketed(id, word);
}

static void
add_key(struct buf *b, struct slice id, uint64_t size)
{
	char folded[MSGID_MAX];

	buf_add(b, msgid_fold(id, folded));
	if (size > 0)
		buf_printf(b, " %" PRIu64, size);
}

struct reading {
	int (*visit)(void *context, struct slice id, struct error *err);
	void *context;
	struct buf *keys; /* if not NULL, it gets each line's key instead */
	struct buf id;
};

static int
read_line(void *context, struct slice line, unsigned number, struct error *err)
{
	struct reading *r = context;
	uint64_t size;

	(void)number;
	parse_line(line, &r->id, &size);
	if (r->keys == NULL)
		return size > 0 ? 0 :
				  r->visit(r->context, buf_slice(&r->id), err);
	add_key(r->keys, buf_slice(&r->id), size);
	buf_add_char(r->keys, '\n');
	return 0;
}

static int
read_list(const struct site *site, const char *file, struct reading r,
    struct error *err)
{
	const int result =
	    state_each_line(&format, &site->ctl, file, read_line, &r, err);

	buf_free(&r.id);
	return result;
}

int
takedowns_each(const struct site *site, const char *file,
    int (*visit)(void *context, struct slice id, struct error *err),
    void *context, struct error *err)
{
	return read_list(site, file,
	    (struct reading){ .visit = visit, .context = context }, err);
}

static void
add_heading(struct buf *b, const struct stat *list, uint64_t length)
{
	buf_printf(b, INDEX_FORMAT, (uintmax_t)list->st_ino,
	    (uintmax_t)list->st_size, (uintmax_t)os_mtime(list), length);
}

/* False, whatever the reason, unless it is whole and is of this very list. */
static bool
open_index(struct takedowns *t, const struct site *site,
    const struct stat *list)
{
	struct buf wanted = { 0 }, found = { 0 };
	struct error ignored; /* the list itself is read instead */
	bool fits;

	add_heading(&wanted, list, 0);
	t->start = wanted.len;
	fits = file_open_optional(&t->file, &site->ctl, INDEX_NAME, O_RDONLY,
		   &ignored) == 0 &&
	    file_size(&t->file, &t->end, &ignored) == 0;
	wanted.len = 0;
	add_heading(&wanted, list, t->end - t->start);
	fits = fits &&
	    file_read_at(&t->file, buf_reserve(&found, wanted.len), wanted.len,
		0, &ignored) == (ssize_t)wanted.len &&
	    memcmp(found.p, wanted.p, wanted.len) == 0;
	if (!fits)
		takedowns_free(t);
	buf_free(&wanted);
	buf_free(&found);
	return fits;
}

static int
compare_keys(const void *a, const void *b)
{
	return slice_compare(*(const struct slice *)a,
	    *(const struct slice *)b);
}

static int
make_index(struct takedowns *t, const struct site *site,
    const struct stat *list, struct error *err)
{
	struct buf keys = { 0 };
	const int result = read_list(site, TAKEDOWNS_FILE,
	    (struct reading){ .keys = &keys }, err);
	struct slice rest = buf_slice(&keys);
	const size_t count = slice_count(rest, '\n');
	struct slice *lines = mem_alloc(count + 1, sizeof *lines);

	for (size_t i = 0; i < count; i++)
		lines[i] = slice_cut(&rest, '\n');
	mem_sort(lines, count, sizeof *lines, compare_keys);
	add_heading(&t->text, list, keys.len);
	t->start = t->text.len;
	for (size_t i = 0; i < count; i++) {
		buf_add(&t->text, lines[i]);
		buf_add_char(&t->text, '\n');
	}
	t->end = t->text.len;
	free(lines);
	buf_free(&keys);
	return result == -1 ? -1 : 0;
}

int
takedowns_update(struct takedowns *t, const struct site *site,
    const struct turn *turn, struct error *err)
{
	struct error ignored; /* the next run makes it again */
	struct stat list;
	bool large;

	if (dir_stat(&site->ctl, TAKEDOWNS_FILE, &list, err) == -1)
		return -1;
	if (file_unchanged(&t->seen, &list))
		return 0;
	takedowns_free(t);
	large = list.st_size > (off_t)SMALL_LIST;
	if (!large || !open_index(t, site, &list)) {
		if (make_index(t, site, &list, err) == -1)
			return -1;
		if (large && turn != NULL)
			(void)file_replace(&site->ctl, INDEX_NAME,
			    buf_slice(&t->text), &ignored);
	}
	t->seen = list;
	return 0;
}

/* Two lines' worth from an offset on, in room or in core. */
static int
read_index(const struct takedowns *t, uint64_t offset, char room[2 * KEY_MAX],
    struct slice *text, struct error *err)
{
	ssize_t got;

	*text = slice_from(buf_slice(&t->text), (size_t)offset);
	if (!file_is_open(&t->file))
		return 0;
	got = file_read_at(&t->file, room, 2 * (size_t)KEY_MAX, offset, err);
	*text = (struct slice){ room, got > 0 ? (size_t)got : 0 };
	return got == -1 ? -1 : 0;
}

static int
bisect(const struct takedowns *t, struct slice key, struct error *err)
{
	/* Each is at the start of a line. */
	uint64_t low = t->start, high = t->end;

	while (low < high) {
		/* Far enough from the end, a whole line follows the middle. */
		const bool wide = high - low > 2 * (uint64_t)KEY_MAX;
		uint64_t at = wide ? low + (high - low) / 2 : low;
		char room[2 * KEY_MAX];
		struct slice text, line;
		int order;

		if (read_index(t, at, room, &text, err) == -1)
			return -1;
		if (wide)
			at += slice_line(&text).len;
		line = slice_cut(&text, '\n');
		if ((order = slice_compare(key, line)) == 0)
			return 1;
		if (order < 0)
			high = at < high ? at : low;
		else
			low = at + line.len + 1;
	}
	return 0;
}

static int
search(struct takedowns *t, struct slice id, uint64_t size, struct error *err)
{
	struct buf key = { 0 };
	int result;

	if (t->start == t->end)
		return 0;
	if (file_is_open(&t->file) &&
	    ++t->searches > 1 + t->end / SEARCH_COST) {
		t->text.len = 0;
		if (file_read_all(&t->file, &t->text, err) == -1)
			return -1;
		file_drop(&t->file);
	}
	add_key(&key, id, size);
	result = bisect(t, buf_slice(&key), err);
	buf_free(&key);
	return result;
}

int
takedowns_has(struct takedowns *t, struct slice id, struct error *err)
{
	return search(t, id, 0, err);
}

int
takedowns_lifted(struct takedowns *t, struct slice id, uint64_t size,
    struct error *err)
{
	return search(t, id, size, err);
}

void
takedowns_free(struct takedowns *t)
{
	file_drop(&t->file);
	buf_free(&t->text);
	*t = (struct takedowns){ 0 };
}

/* Free f in any case.  Its text is ready for more lines. */
static int
begin_edit(struct settings_file *f, const struct site *site, struct error *err)
{
	if (settings_file_load(f, &site->ctl, TAKEDOWNS_FILE, err) == -1 ||
	    state_check(&format, f->path,
		&(struct slice){ f->text.p, f->text.len }, err) == -1)
		return -1;
	if (f->text.len == 0)
		state_heading(&f->text, &format);
	if (!slice_ends(buf_slice(&f->text), "\n"))
		buf_add_char(&f->text, '\n');
	return 0;
}

int
takedowns_record(const struct expire_lock *lock, const struct id_list *ids,
    struct error *err)
{
	const struct site *site = lock->site;
	struct takedowns t = { 0 };
	struct settings_file f;
	int result = begin_edit(&f, site, err);
	const size_t before = f.text.len;

	if (result == 0)
		result = takedowns_update(&t, site, NULL, err);
	for (size_t i = 0; i < ids->count && result != -1; i++)
		if (msgid_valid(ids->v[i]) &&
		    (result = takedowns_has(&t, ids->v[i], err)) == 0)
			buf_printf(&f.text, "%.*s\n", SLICE_ARGS(ids->v[i]));
	if (result != -1)
		result = f.text.len > before ?
		    file_replace(&site->ctl, TAKEDOWNS_FILE, buf_slice(&f.text),
			err) :
		    site_sync_names(site, err);
	settings_file_free(&f);
	takedowns_free(&t);
	return result;
}

int
takedowns_lift(const struct expire_lock *lock, const struct id_list *ids,
    const uint64_t *sizes, struct error *err)
{
	struct buf kept = { 0 }, id = { 0 };
	struct settings_file f;
	int result = begin_edit(&f, lock->site, err);
	struct slice rest = buf_slice(&f.text);
	uint64_t size;

	(void)slice_take(&rest, BYTE_ORDER_MARK);
	while (rest.len > 0) {
		const struct slice line = settings_take_line(&rest);

		parse_line(line, &id, &size);
		if (!id_list_has(ids, buf_slice(&id)))
			buf_printf(&kept, "%.*s\n", SLICE_ARGS(line));
	}
	for (size_t i = 0; i < ids->count; i++)
		if (sizes[i] > 0)
			buf_printf(&kept, LIFTED " %.*s %" PRIu64 "\n",
			    SLICE_ARGS(ids->v[i]), sizes[i]);
	if (result == 0)
		result = file_replace(&lock->site->ctl, TAKEDOWNS_FILE,
		    buf_slice(&kept), err);
	settings_file_free(&f);
	buf_free(&kept);
	buf_free(&id);
	return result;
}
