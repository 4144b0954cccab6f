/*
 * copies.c - finding the copies that we made of articles being taken down.
 *
 * History forgets a link once it has expired, and an archive may have given the
 * copy another name, so only reading an archive shows what is in it.
 */
#include "copies.h"

#include <stdlib.h>
#include <sysexits.h>

#include "inputs.h"
#include "news/base/progress.h"
#include "news/base/stop.h"
#include "news/cli/program.h"
#include "news/config/batchparms.h"
#include "news/feed/commands.h"
#include "news/feed/queue.h"
#include "news/format/article.h"
#include "news/rules/held.h"
#include "rules.h"

#define ID_FIELD "Message-ID"

/* One directory, being read. */
struct walk {
	const struct copy_search *search;
	struct dir dir;
	uint64_t *files; /* read so far */
};

void
copies_announce(const struct copy_search *s, const char *path, struct slice id)
{
	if (s->dry_run || s->verbose)
		program_print("%s %s %.*s", s->dry_run ? "remove" : "removed",
		    path, SLICE_ARGS(id));
}

int
copies_report(const struct copy_search *s, struct error *err)
{
	error_wrap(err, "a copy may remain");
	err->kind = ERROR_SYSTEM;
	return program_report(s->dry_run ? NULL : s->site, err);
}

/* Returns 1 if the file was a copy, 0 or -1. */
static int
remove_if_listed(const struct copy_search *s, const struct dir *d,
    const char *name, struct error *err)
{
	struct buf text = { 0 };
	int result = file_load(d, name, &text, err) == -1 ? -1 : 0;
	const struct slice id = header_find(buf_slice(&text), ID_FIELD);

	if (result == 0 && id_list_has(s->ids, id))
		result = s->dry_run || dir_remove(d, name, err) != -1 ? 1 : -1;
	if (result == 1) {
		char *path = dir_path(d, name);

		copies_announce(s, path, id);
		free(path);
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
			progress_show("searching archives", ++*w->files, 0);
			result = remove_if_listed(w->search, &w->dir,
			    names.v[i], err);
		} else if (S_ISDIR(st.st_mode) && !slice_has(name, '.') &&
		    !slice_is(name, "lost+found")) {
			names_add(pending, dir_path(&w->dir, names.v[i]));
		}
	}
	names_free(&names);
	return result == -1 ? -1 : 0;
}

static void
search_archive(const struct copy_search *s, const char *path, int *status)
{
	struct names pending = { 0 };
	uint64_t files = 0;
	struct error err;

	names_add(&pending, mem_string(slice_of(path)));
	for (size_t i = 0; i < pending.count && !stop_requested(); i++) {
		struct walk w = { .search = s, .files = &files };

		/*
		 * Even with nothing removed: a killed run may have done that.
		 */
		if (dir_open(&w.dir, NULL, pending.v[i], &err) == -1 ||
		    search_directory(&w, &pending, &err) == -1 ||
		    (!s->dry_run && dir_sync(&w.dir, &err) == -1))
			*status = copies_report(s, &err);
		dir_close(&w.dir);
	}
	names_free(&pending);
}

/* An archive is a full path or an @, so a file with neither has none. */
static bool
may_name_an_archive(const char *explist)
{
	struct buf text = { 0 };
	struct error ignored; /* the caller has one to report */
	bool may = file_load(NULL, explist, &text, &ignored) != 0;

	for (struct slice rest = buf_slice(&text); rest.len > 0 && !may;) {
		struct slice line = slice_trim(slice_line(&rest));

		if (slice_starts(line, "#"))
			continue;
		(void)(slice_take(&line, "/expired/") ||
		    slice_take(&line, "/bounds/"));
		may = slice_has(line, '/') || slice_has(line, '@');
	}
	buf_free(&text);
	return may;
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

	if (!sound && may_name_an_archive(rules.path)) {
		error_wrap(&err, "the archives in explist were not searched");
		status = copies_report(s, &err);
	}
	if (s->archive != NULL) {
		(void)table_add(&done, slice_of(s->archive), &done);
		search_archive(s, s->archive, &status);
	}
	for (size_t i = 0; sound && i < rules.list.count; i++) {
		const struct rule *rule = &rules.list.rules[i];
		const char *path = rules_archive(&rules, rule);

		if (rule->archiving != ARCHIVE_NONE && path == NULL) {
			error_set(&err, ERROR_SYSTEM,
			    "%s:%u: this archive was not searched; give it with -a",
			    rules.path, rule->line);
			status = copies_report(s, &err);
		}
		if (path != NULL &&
		    table_add(&done, slice_of(path), &done) == NULL)
			search_archive(s, path, &status);
	}
	table_free(&done);
	rules_free(&rules);
	return status;
}

/* A killed run may have left the file that it gave to a feed's command. */
static int
search_feed(const struct copy_search *s, const char *feed, struct error *err)
{
	const struct dir *arts = &s->site->arts;
	struct buf name = { 0 };
	struct names files;
	int result;

	buf_printf(&name, QUEUE_DIR "/%s", feed);
	result = dir_list(arts, buf_string(&name), &files, err);
	for (size_t i = 0; i < files.count && result != -1; i++) {
		if (!slice_ends(slice_of(files.v[i]), COMMAND_COPY))
			continue;
		name.len = 0;
		buf_printf(&name, QUEUE_DIR "/%s/%s", feed, files.v[i]);
		result = remove_if_listed(s, arts, buf_string(&name), err);
		if (result == 1 && !s->dry_run)
			result =
			    site_sync(s->site, arts, name.p, CHANGE_NAME, err);
	}
	names_free(&files);
	buf_free(&name);
	return result;
}

static int
search_feeds(const struct copy_search *s, struct error *err)
{
	struct names feeds;
	int result = dir_list(&s->site->arts, QUEUE_DIR, &feeds, err);

	for (size_t i = 0; i < feeds.count && result != -1; i++)
		result = search_feed(s, feeds.v[i], err);
	names_free(&feeds);
	return result;
}

static int
remove_held(const struct copy_search *s, struct error *err)
{
	const struct dir *arts = &s->site->arts;
	char name[HELD_NAME_SIZE];
	struct stat st;
	const int result = dir_stat(arts, HELD_DIR, &st, err);

	if (result != 0)
		return result;
	for (size_t i = 0; i < s->ids->count; i++) {
		int found;

		held_name(name, s->ids->v[i]);
		found = s->dry_run ? dir_stat(arts, name, &st, err) :
				     dir_remove(arts, name, err);
		if (found == -1)
			return -1;
		if (found == 0) {
			char *path = dir_path(arts, name);

			copies_announce(s, path, s->ids->v[i]);
			free(path);
		}
	}
	return s->dry_run ?
	    0 :
	    site_sync(s->site, arts, HELD_DIR "/.", CHANGE_NAME, err);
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
	int status = search_archives(s), inputs = inputs_pursue(s);
	struct error err;

	if (remove_held(s, &err) == -1)
		status = copies_report(s, &err);
	if (search_feeds(s, &err) == -1 || stop_check(&err) == -1)
		status = copies_report(s, &err);
	name_batches(s->site);
	return status != EX_OK ? status : inputs;
}
