/* newsmigrate - turn INN's settings into ours.  See newsmigrate(8). */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sysexits.h>
#include <unistd.h>

#include "convert.h"
#include "install.h"
#include "news/base/stream.h"
#include "news/cli/program.h"
#include "news/config/keyfile.h"
#include "news/groups/groupedit.h"
#include "news/history/innhistory.h"

static const char help[] =
    "usage: newsmigrate [-n] [-H history] dir\n"
    "\n"
    "Write the site's settings from those of INN in dir, and report what cannot be\n"
    "carried over.  news.conf is added to; any other file that exists is kept, and\n"
    "NAME.migrated is put beside it.\n"
    "  -n          only show what would be written\n"
    "  -H history  also refuse from now on the IDs in this history file of INN's\n";

/* For struct folder.  context is INN's directory. */
static int
load(void *context, const char *name, struct buf *text, struct error *err)
{
	struct file f;
	struct stream s;
	int result = file_open_optional(&f, context, name, O_RDONLY, err);

	if (result != 0)
		return result;
	stream_from_range(&s, &f, 0, FOLDER_MAX + 1);
	if ((result = stream_fill(&s, FOLDER_MAX + 1, err)) == 0)
		buf_add(text, stream_view(&s));
	stream_free(&s);
	file_drop(&f);
	return result;
}

/* A key that cannot be listed only leaves its issuer out, with a note. */
static void
list_nocem_keys(struct buf *listing, const struct site *site,
    const struct dir *dir)
{
	char *path = dir_path(dir, NOCEM_KEYS);
	struct keyring ring = { 0 };
	struct error err;
	bool forms[2] = { false, false };

	if (keyfile_read(&ring, path, &err) == -1 && err.cause != ENOENT)
		program_warn("%s", err.text);
	for (const struct keypart *k = ring.keys.parts; k != NULL; k = k->next)
		forms[key_is_pgp2(k)] = true;
	for (size_t pgp2 = 0; pgp2 < COUNT_OF(forms); pgp2++)
		if (forms[pgp2] &&
		    keyfile_list(listing, site, path, pgp2, &err) == -1)
			program_warn("%s", err.text);
	keyring_free(&ring);
	free(path);
}

/* Without one, the first signed message would hold up all that follow it. */
static int
provide_keyring(const struct site *site, struct error *err)
{
	char *path = keyfile_path(site);
	uint64_t size;
	int result = dir_size(NULL, path, &size, err);

	if (result == 0 && size == 0)
		result = keyfile_save(site, slice_of(KEYRING_NO_KEYS), err);
	free(path);
	return result;
}

/* active.times is with INN's history, unless it was copied to the settings. */
static int
carry_times(const struct site *site, const struct inn *inn, const char *history,
    bool pretend, struct error *err)
{
	const struct value *db = block_find(inn->conf, "pathdb");
	const char *slash = history != NULL ? strrchr(history, '/') : NULL;
	struct buf path = { 0 }, text = { 0 };
	int result = FILE_ABSENT;

	for (int place = 0; place < 3 && result == FILE_ABSENT; place++) {
		path.len = 0;
		if (place == 0 && history != NULL)
			buf_printf(&path, "%.*s",
			    slash != NULL ? (int)(slash - history) + 1 : 0,
			    history);
		else if (place == 1)
			buf_printf(&path, "%s/", inn->path);
		else if (place == 2 && db != NULL)
			buf_printf(&path, "%s/", db->line.text.p);
		else
			continue;
		buf_add_string(&path, TIMES_FILE);
		result = file_load(NULL, buf_string(&path), &text, err);
	}
	if (result == 0)
		result = install_times(site, buf_string(&path),
		    buf_slice(&text), pretend, err);
	else if (result == FILE_ABSENT && inn->has_conf)
		program_warn(TIMES_FILE
		    " was not found, so NEWGROUPS will not list INN's groups; copy it into %s and run this again",
		    inn->path);
	buf_free(&path);
	buf_free(&text);
	return result == -1 ? -1 : 0;
}

static int
add_if_junked(void *context, const struct group *g, struct error *err)
{
	(void)err;
	if (g->flag == GROUP_JUNKED)
		buf_printf(context, "%.*s ", SLICE_ARGS(g->name));
	return 0;
}

static int
list_junked(struct buf *names, const struct site *site, struct error *err)
{
	struct active *active = active_load(&site->ctl, err);
	const int result = active != NULL ?
	    active_each(active, add_if_junked, names, err) :
	    -1;

	active_free(active);
	return result;
}

static void
print_notes(struct slice notes)
{
	while (notes.len > 0) {
		const struct slice note = slice_cut(&notes, '\n');

		program_warn("%.*s", SLICE_ARGS(note));
	}
}

static int
migrate(const struct site *site, struct dir *dir, const char *history,
    bool pretend, struct error *err)
{
	struct folder folder = { .load = load, .context = dir };
	char *path = realpath(dir->path, NULL);
	struct inn inn = {
		.folder = &folder, .path = path, .whoami = slice_of(site->name)
	};
	struct output out[OUT_COUNT] = { 0 };
	struct buf keys = { 0 }, junked = { 0 };
	int result = path != NULL ? dir_list(dir, ".", &inn.names, err) :
				    error_sys(err, "resolve %s", dir->path);

	list_nocem_keys(&keys, site, dir);
	inn.nocem_keys = buf_slice(&keys);
	if (result == 0)
		result = list_junked(&junked, site, err);
	inn.junked = buf_slice(&junked);
	(void)passwd_load(&inn.own, &site->ctl, &(struct error){ 0 });
	if (result == 0 && (result = convert_all(&inn, out, err)) == 0 &&
	    folder.files == 0)
		result = error_set(err, ERROR_DATA,
		    "%s has none of INN's settings; name the directory of inn.conf and newsfeeds",
		    dir->path);
	if (result == 0 && !pretend &&
	    out[OUT_CONTROLPERM].text.len + out[OUT_NOCEM].text.len > 0)
		result = provide_keyring(site, err);
	for (size_t i = 0; i < OUT_COUNT && result == 0; i++)
		print_notes(buf_slice(&out[i].notes));
	if (result == 0 && (result = install_all(site, out, pretend, err)) == 0)
		result = carry_times(site, &inn, history, pretend, err);
	for (size_t i = 0; i < OUT_COUNT; i++)
		output_free(&out[i]);
	names_free(&inn.names);
	passwd_free(&inn.own);
	buf_free(&keys);
	buf_free(&junked);
	arena_free(&folder.arena);
	free(path);
	return result;
}

static int
remember(const struct site *site, const char *path, bool pretend,
    struct error *err)
{
	struct inn_hashes hashes = { 0 };
	int result = inn_history_read(&hashes, path, err);

	if (result == 0 && !pretend)
		result = inn_history_save(&hashes, site, err);
	if (result == 0)
		program_print("%s " INN_HISTORY_FILE ", with %zu ID%s",
		    pretend ? "would write" : "wrote", hashes.count,
		    plural(hashes.count));
	free(hashes.v);
	return result;
}

static int
run(const struct site *site, const char *path, const char *history,
    bool pretend)
{
	struct dir dir = { 0 };
	struct error err;
	int status = EX_OK;

	if (dir_open(&dir, NULL, path, &err) == -1) {
		program_warn("%s", err.text);
		return EX_NOINPUT;
	}
	if (migrate(site, &dir, history, pretend, &err) == -1 ||
	    (history != NULL && remember(site, history, pretend, &err) == -1))
		status = program_report(NULL, &err);
	dir_close(&dir);
	return status;
}

int
main(int argc, char **argv)
{
	const char *history = NULL;
	struct site site = { 0 };
	struct error err;
	bool pretend = false;
	int option, status;

	program_start("newsmigrate", help, argc, argv);
	while ((option = getopt(argc, argv, "nH:")) != -1)
		if (option == 'n')
			pretend = true;
		else if (option == 'H')
			history = optarg;
		else
			program_usage();
	if (argc - optind != 1)
		program_usage();
	if ((pretend ? site_open : site_open_as_owner)(&site, &err) == -1)
		status = program_report(NULL, &err);
	else
		status = run(&site, argv[optind], history, pretend);
	site_close(&site);
	return program_finish(status);
}
