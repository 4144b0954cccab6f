/* site.c - a site's two directories, its name and its settings. */
#include "news/site/site.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "config.h"
#include "news/base/mem.h"
#include "news/base/os.h"
#include "news/format/names.h"
#include "news/format/settings.h"
#include "news/site/disks.h"
#include "news/site/escapes.h"
#include "news/site/settingsfile.h"

static const char *
setting(const char *variable, const char *fallback)
{
	const char *value = getenv(variable);

	return value != NULL && value[0] != '\0' ? value : fallback;
}

const char *
site_ctl_path(void)
{
	return setting("NEWSCTL", NEWS_CTL);
}

const char *
site_arts_path(void)
{
	return setting("NEWSARTS", NEWS_ARTS);
}

bool
site_is_foreign(void)
{
	struct stat st;

	if (geteuid() == 0)
		return false;
	if (stat(site_ctl_path(), &st) == -1)
		return errno == EACCES;
	return st.st_uid != geteuid();
}

static int
open_directory(struct dir *d, char **name, const char *variable,
    const char *path, struct error *err)
{
	char *absolute = realpath(path, NULL);
	int result;

	if (absolute == NULL && errno == ENOENT)
		return error_set(err, ERROR_SETTINGS,
		    "there is no directory %s; set %s, or make a site with newsinit",
		    path, variable);
	if (absolute == NULL)
		return error_sys(err, "find %s", path);
	*name = mem_string(slice_of(path[0] == '/' ? path : absolute));
	result = dir_open(d, NULL, absolute, err);
	if (result == 0 && setenv(variable, *name, 1) == -1)
		result = error_sys(err, "set %s", variable);
	free(absolute);
	return result;
}

static int
open_spool(struct site *site, struct error *err)
{
	const char *path = site_arts_path();

	if (open_directory(&site->arts, &site->arts_name, "NEWSARTS", path,
		err) == 0)
		return 0;
	if (err->kind != ERROR_SETTINGS || !disks_expected(site))
		return -1;
	error_set(err, ERROR_SYSTEM,
	    "there is no directory %s; if its disk is away, mount it, or else set NEWSARTS",
	    path);
	err->cause = DISK_AWAY;
	return -1;
}

/* Files that root made would lock the owner out, so root must not make any. */
static int
become_owner(struct site *site, struct error *err)
{
	struct stat st;

	if (dir_stat(&site->ctl, ".", &st, err) == -1)
		return -1;
	if (geteuid() == 0 && st.st_uid != 0 &&
	    os_become(st.st_uid, st.st_gid) == -1)
		return error_sys(err, "become the owner of %s", site->ctl.path);
	site->ours = geteuid() == st.st_uid;
	return 0;
}

static int
take_word(void *context, struct slice line, unsigned number, struct error *err)
{
	struct buf *word = context;
	struct slice rest = settings_uncomment(line), first = slice_word(&rest);

	(void)number;
	if (word->len > 0 || rest.len > 0)
		return settings_refuse(err, "the file must hold one word only");
	buf_add(word, first);
	return 0;
}

int
site_read_word(const struct site *site, const char *name, struct buf *word,
    struct error *err)
{
	struct settings_file f;
	int result = settings_file_load(&f, &site->ctl, name, err);

	word->len = 0;
	if (result == 0)
		result = settings_parse(f.path, buf_slice(&f.text), take_word,
		    word, err);
	settings_file_free(&f);
	return result;
}

static int
read_name(struct site *site, struct error *err)
{
	struct buf name = { 0 };
	int result = site_read_word(site, "whoami", &name, err);

	site->name = buf_string(&name);
	if (result == FILE_ABSENT) {
		/*
		 * It may be a bare mount point, where not even errlog belongs.
		 */
		site->ours = false;
		return error_set(err, ERROR_SETTINGS,
		    "there is no %s/whoami; set NEWSCTL, or make a site with newsinit",
		    site->ctl.path);
	}
	if (result == 0 && !site_name_valid(buf_slice(&name)))
		return error_set(err, ERROR_SETTINGS,
		    "%s/whoami:1: bad site name `%s'; use letters, digits, dots, - and _",
		    site->ctl.path, site->name);
	return result;
}

int
site_open(struct site *site, struct error *err)
{
	*site = (struct site){ 0 };
	if (open_directory(&site->ctl, &site->ctl_name, "NEWSCTL",
		site_ctl_path(), err) == -1 ||
	    open_spool(site, err) == -1 || become_owner(site, err) == -1 ||
	    conf_load(&site->conf, &site->ctl, err) == -1)
		return -1;
	(void)umask((mode_t)site->conf.umask);
	if (read_name(site, err) == -1 || disks_check(site, err) == -1)
		return -1;
	return escapes_choose(site, err);
}

int
site_open_as_owner(struct site *site, struct error *err)
{
	if (site_open(site, err) == -1)
		return -1;
	if (site->ours)
		return 0;
	errno = EPERM;
	return error_sys(err, "only root or the owner of %s may do this",
	    site->ctl.path);
}

int
site_check_unmoved(const struct site *site, struct error *err)
{
	/* One that is still being made was not opened by name. */
	if (site->ctl_name == NULL)
		return 0;
	if (dir_check_name(&site->ctl, site->ctl_name, err) == -1)
		return -1;
	return dir_check_name(&site->arts, site->arts_name, err);
}

void
site_close(struct site *site)
{
	conf_free(&site->conf);
	free(site->name);
	free(site->ctl_name);
	free(site->arts_name);
	dir_close(&site->ctl);
	dir_close(&site->arts);
	*site = (struct site){ 0 };
}

struct barrier *
site_barrier(const struct site *site)
{
	return barrier_new(site->conf.barrier == BARRIER_FSYNC);
}

int
site_sync_names(const struct site *site, struct error *err)
{
	return dir_sync(&site->ctl, err);
}

int
site_sync(const struct site *site, const struct dir *d, const char *name,
    enum change change, struct error *err)
{
	struct barrier *barrier = site_barrier(site);
	int result;

	barrier_note(barrier, d, name, change);
	result = barrier_wait(barrier, err);
	barrier_free(barrier);
	return result;
}

bool
site_peek_conf(struct dir *ctl, struct conf *conf)
{
	struct error ignored; /* site_open() says it better */

	*conf = (struct conf){ 0 };
	if (dir_open(ctl, NULL, site_ctl_path(), &ignored) == 0 &&
	    conf_load(conf, ctl, &ignored) == 0)
		return true;
	conf_free(conf);
	(void)conf_parse(conf, "", slice_of(""), &ignored);
	return false;
}
