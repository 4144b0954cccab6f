/* takedowns.c - the Message-IDs that are refused for good. */
#include "news/history/takedowns.h"

#include "news/base/draft.h"
#include "news/format/names.h"
#include "news/format/settings.h"
#include "news/site/settingsfile.h"

#define TAKEDOWNS_FORMAT "#tidings-takedowns 1\n"

bool
takedowns_has(const struct takedowns *t, struct slice id)
{
	char folded[MSGID_MAX];

	return t->ids.count > 0 &&
	    table_get(&t->ids, msgid_fold(id, folded)) != NULL;
}

/* False if the ID was there. */
static bool
add_id(struct takedowns *t, struct slice id)
{
	char folded[MSGID_MAX];

	return table_add(&t->ids, arena_copy(&t->arena, msgid_fold(id, folded)),
		   t) == NULL;
}

/* The admin may edit the file, and put a remark after an ID. */
static int
add_line(void *t, struct slice line, unsigned number, struct error *err)
{
	struct buf id = { 0 };

	(void)number;
	(void)err;
	msgid_add_bracketed(&id, slice_word(&line));
	(void)add_id(t, buf_slice(&id));
	buf_free(&id);
	return 0;
}

/* Free f in any case. */
static int
read_ids(struct takedowns *t, struct settings_file *f, const struct site *site,
    const char *file, struct error *err)
{
	if (settings_file_load(f, &site->ctl, file, err) == -1)
		return -1;
	return settings_parse(f->path, buf_slice(&f->text), add_line, t, err);
}

int
takedowns_load(struct takedowns *t, const struct site *site, const char *file,
    struct error *err)
{
	struct settings_file f;
	struct stat st;
	int result;

	if (dir_stat(&site->ctl, file, &st, err) == -1)
		return -1;
	if (file_unchanged(&t->loaded, &st))
		return 0;
	takedowns_free(t);
	if ((result = read_ids(t, &f, site, file, err)) == 0)
		t->loaded = st;
	settings_file_free(&f);
	return result;
}

void
takedowns_free(struct takedowns *t)
{
	table_free(&t->ids);
	arena_free(&t->arena);
	*t = (struct takedowns){ 0 };
}

/* Add to text a line for each ID that t lacks.  False if there is none. */
static bool
add_new(struct buf *text, struct takedowns *t, struct slice ids)
{
	bool any = false;

	if (text->len == 0)
		buf_add_string(text, TAKEDOWNS_FORMAT);
	else if (!slice_ends(buf_slice(text), "\n"))
		buf_add_char(text, '\n');
	for (struct slice id; slice_item(&ids, '\n', &id);)
		if (add_id(t, id)) {
			buf_printf(text, "%.*s\n", SLICE_ARGS(id));
			any = true;
		}
	return any;
}

int
takedowns_record(const struct expire_lock *lock, const char *file,
    struct slice ids, struct error *err)
{
	const struct site *site = lock->site;
	struct takedowns t = { 0 };
	struct settings_file f;
	int result;

	if (ids.len == 0)
		return 0;
	if ((result = read_ids(&t, &f, site, file, err)) == 0)
		result = add_new(&f.text, &t, ids) ?
		    file_replace(&site->ctl, file, buf_slice(&f.text), err) :
		    site_sync_names(site, err);
	settings_file_free(&f);
	takedowns_free(&t);
	return result;
}
