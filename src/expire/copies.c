/*
 * copies.c - finding the copies that we made of articles being taken down.
 *
 * History forgets a link once it has expired, and an archive may have given the
 * copy another name, so only reading an archive shows what is in it.
 */
#include "copies.h"

#include <sysexits.h>

#include "news/base/progress.h"
#include "news/base/stop.h"
#include "news/base/stream.h"
#include "news/cli/program.h"
#include "news/config/batchparms.h"
#include "news/format/article.h"
#include "news/incoming/bad.h"
#include "rules.h"

#define ID_FIELD "Message-ID"

/* One directory, being read. */
struct walk {
	const struct copy_search *search;
	struct dir dir;
	uint64_t *files; /* read so far */
};

static int
remove_if_listed(const struct walk *w, const char *entry, struct error *err)
{
	const struct copy_search *s = w->search;
	struct buf text = { 0 };
	int result = file_load(&w->dir, entry, &text, err);
	const struct slice id = header_find(buf_slice(&text), ID_FIELD);

	progress_show("searching archives", ++*w->files, 0);
	if (result == 0 && id_list_has(s->ids, id)) {
		if (!s->dry_run)
			result = dir_remove(&w->dir, entry, err);
		if (result == 0 && (s->dry_run || s->verbose))
			program_print("%s %s/%s %.*s",
			    s->dry_run ? "remove" : "removed", w->dir.path,
			    entry, SLICE_ARGS(id));
	}
	buf_free(&text);
	return result;
}

/* Is it a name that archiving gives, such as 7 or 7.1? */
static bool
is_copy_name(struct slice name)
{
	uint64_t number;

	return slice_number(slice_cut(&name, '.'), UINT64_MAX, &number) &&
	    (name.len == 0 || slice_number(name, UINT64_MAX, &number));
}

/* Add the directories below it to `pending'. */
static int
search_directory(const struct walk *w, struct names *pending, struct error *err)
{
	struct names names = { 0 };
	int result = dir_list(&w->dir, ".", &names, err);

	for (size_t i = 0; i < names.count && result != -1; i++) {
		const struct slice name = slice_of(names.v[i]);
		struct stat st;

		if (stop_check(err) == -1 ||
		    dir_stat(&w->dir, names.v[i], &st, err) == -1) {
			result = -1;
		} else if (S_ISREG(st.st_mode) && is_copy_name(name)) {
			result = remove_if_listed(w, names.v[i], err);
		} else if (S_ISDIR(st.st_mode) && !slice_has(name, '.') &&
		    !slice_is(name, "lost+found")) {
			names_add(pending, dir_path(&w->dir, names.v[i]));
		}
	}
	names_free(&names);
	return result == -1 ? -1 : 0;
}

static int
search_archive(const struct copy_search *s, const char *path, struct error *err)
{
	struct names pending = { 0 };
	uint64_t files = 0;
	int result = 0;

	names_add(&pending, mem_string(slice_of(path)));
	for (size_t i = 0; i < pending.count && result == 0; i++) {
		struct walk w = { .search = s, .files = &files };

		/*
		 * Even with nothing removed: a killed run may have done that.
		 */
		if (dir_open(&w.dir, NULL, pending.v[i], err) == -1 ||
		    search_directory(&w, &pending, err) == -1 ||
		    (!s->dry_run && dir_sync(&w.dir, err) == -1))
			result =
			    error_wrap(err, "a copy may remain in %s", path);
		dir_close(&w.dir);
	}
	names_free(&pending);
	return result;
}

static int
search_archives(const struct copy_search *s)
{
	struct table done = { 0 };
	struct rules rules;
	struct error err;
	int status = EX_OK;

	/* A slip in explist must not be in the way of an urgent takedown. */
	const bool sound =
	    rules_read(&rules, s->site, NULL, s->archive, &err) != -1;

	if (!sound)
		program_warn("no archive was searched for copies: %s",
		    err.text);
	for (size_t i = 0; sound && i < rules.list.count; i++) {
		const struct rule *rule = &rules.list.rules[i];
		const char *path = rules_archive(&rules, rule);

		if (rule->archiving != ARCHIVE_NONE && path == NULL)
			program_warn(
			    "%s:%u: this archive was not searched for copies; give it with -a",
			    rules.path, rule->line);
		if (path != NULL &&
		    table_add(&done, slice_of(path), &done) == NULL &&
		    search_archive(s, path, &err) == -1)
			status =
			    program_report(s->dry_run ? NULL : s->site, &err);
	}
	table_free(&done);
	rules_free(&rules);
	return status;
}

/* One file of in.coming/bad, being read. */
struct bad_reading {
	const struct copy_search *search;
	const char *name;
	bool folded; /* the line before had the field's name alone */
};

/* Its framing may be what is wrong with it, so any line may be in a header. */
static int
check_bad_line(void *context, struct slice line, struct error *err)
{
	struct bad_reading *r = context;
	const bool has_id =
	    r->folded || slice_is_nocase(slice_cut(&line, ':'), ID_FIELD);
	const struct slice id = slice_trim(line);

	if (has_id && id_list_has(r->search->ids, id))
		program_warn("a copy of %.*s remains in %s/%s", SLICE_ARGS(id),
		    r->search->site->arts.path, r->name);
	r->folded = has_id && id.len == 0 && !r->folded;
	return stop_check(err);
}

static int
search_bad(const struct copy_search *s, struct error *err)
{
	const struct dir *arts = &s->site->arts;
	struct names names = { 0 };
	struct buf name = { 0 };
	int result = dir_list(arts, BAD_DIR, &names, err);

	for (size_t i = 0; i < names.count && result != -1; i++) {
		struct bad_reading r = { .search = s };

		name.len = 0;
		buf_printf(&name, "%s/%s", BAD_DIR, names.v[i]);
		r.name = buf_string(&name);
		if (is_digit(names.v[i][0]))
			result = file_each_line(arts, r.name, check_bad_line,
			    &r, err);
	}
	names_free(&names);
	buf_free(&name);
	return result == -1 ? -1 : 0;
}

/* They are compressed, and their reader may take them at any moment. */
static void
name_batches(const struct site *site)
{
	struct batchparms list;
	struct error ignored; /* batcher reports what is wrong with either */

	(void)batchparms_load(&list, site, &ignored);
	for (size_t i = 0; i < list.count; i++) {
		const struct batchparm *p = &list.v[i];
		struct names names = { 0 };

		if (p->fault == NULL && p->sender == SENDER_DIR &&
		    (dir_list(NULL, p->argument, &names, &ignored) == -1 ||
			names.count > 0))
			program_warn("the batches in %s may hold a copy",
			    p->argument);
		names_free(&names);
	}
	batchparms_free(&list);
}

int
copies_pursue(const struct copy_search *s)
{
	int status = search_archives(s);
	struct error err;

	if (search_bad(s, &err) == -1)
		status = program_report(s->dry_run ? NULL : s->site, &err);
	name_batches(s->site);
	return status;
}
