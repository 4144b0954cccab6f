/* newsmigrate - turn INN's settings into ours.  See newsmigrate(8). */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sysexits.h>
#include <unistd.h>

#include "convert.h"
#include "news/base/stream.h"
#include "news/cli/program.h"
#include "news/config/keyfile.h"
#include "news/history/innhistory.h"

static const char help[] =
    "usage: newsmigrate [-n] [-H history] dir\n"
    "\n"
    "Write the site's settings from those of INN in dir, and report what cannot be\n"
    "carried over.  A file that exists is kept, and NAME.migrated is put beside it.\n"
    "  -n          only show what would be written\n"
    "  -H history  also refuse from now on the IDs in this history file of INN's\n";

#define BESIDE ".migrated"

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

static void
print_lines(struct slice text)
{
	while (text.len > 0) {
		const struct slice line = slice_cut(&text, '\n');

		(void)printf("%.*s\n", SLICE_ARGS(line));
	}
}

/* Durably, and never over a file that is there: link(2) sees to that. */
static int
create(const struct dir *ctl, const char *name, const struct output *o,
    bool replace, struct error *err)
{
	static const char draft[] = "newsmigrate.new";
	struct file f;
	int result;

	if (dir_remove(ctl, draft, err) == -1 ||
	    file_open_mode(&f, ctl, draft, O_WRONLY | O_CREAT | O_EXCL,
		o->secret ? 0600 : 0666, err) == -1)
		return -1;
	if ((result = file_write(&f, buf_slice(&o->text), err)) == 0)
		result = file_sync(&f, err);
	if (file_close(&f, result, err) == -1)
		return -1;
	if (replace)
		result = dir_rename(ctl, draft, name, err);
	else if (linkat(ctl->fd, draft, ctl->fd, name, 0) == -1)
		result = dir_error(err, "create", ctl, name);
	else
		result = dir_remove(ctl, draft, err);
	return result == -1 ? -1 : dir_sync(ctl, err);
}

static int
install(const struct site *site, const struct output *o, bool pretend,
    struct error *err)
{
	struct buf old = { 0 }, name = { 0 };
	int result = file_load(&site->ctl, o->name, &old, err);
	const bool taken = result == 0;

	buf_printf(&name, "%s%s", o->name, taken ? BESIDE : "");
	if (taken && slice_equal(buf_slice(&old), buf_slice(&o->text))) {
		program_print("%s is up to date", o->name);
	} else if (result != -1 && pretend) {
		program_print("==> %s <==", buf_string(&name));
		print_lines(o->secret ? slice_of("(passwords are not shown)") :
					buf_slice(&o->text));
	} else if (result != -1 &&
	    (result = create(&site->ctl, buf_string(&name), o, taken, err)) ==
		0) {
		program_print("wrote %s", buf_string(&name));
	}
	if (result != -1 && taken &&
	    !slice_equal(buf_slice(&old), buf_slice(&o->text)))
		program_warn(
		    "%s exists and is left as it is; what you want of %s must be copied into it",
		    o->name, buf_string(&name));
	buf_free(&old);
	buf_free(&name);
	return result == -1 ? -1 : 0;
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

static int
migrate(const struct site *site, struct dir *dir, bool pretend,
    struct error *err)
{
	struct folder folder = { .load = load, .context = dir };
	struct inn inn = { .folder = &folder, .whoami = slice_of(site->name) };
	struct output out[OUT_COUNT];
	struct buf keys = { 0 };
	int result;

	list_nocem_keys(&keys, site, dir);
	inn.nocem_keys = buf_slice(&keys);
	if ((result = convert_all(&inn, out, err)) == 0 && folder.files == 0)
		result = error_set(err, ERROR_DATA,
		    "%s has none of INN's settings; name the directory of inn.conf and newsfeeds",
		    dir->path);
	if (result == 0 && !pretend &&
	    out[OUT_CONTROLPERM].text.len + out[OUT_NOCEM].text.len > 0)
		result = provide_keyring(site, err);
	for (size_t i = 0; i < OUT_COUNT; i++) {
		struct slice notes = buf_slice(&out[i].notes);

		while (result == 0 && notes.len > 0) {
			const struct slice note = slice_cut(&notes, '\n');

			program_warn("%.*s", SLICE_ARGS(note));
		}
		if (result == 0 && out[i].text.len > 0)
			result = install(site, &out[i], pretend, err);
		output_free(&out[i]);
	}
	buf_free(&keys);
	arena_free(&folder.arena);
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
	if (migrate(site, &dir, pretend, &err) == -1 ||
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
