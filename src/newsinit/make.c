/*
 * make.c - a new site's directories and files.
 *
 * No file that exists is touched, but news.conf under -s or -r, and whoami
 * comes last; so a run that was cut short can be repeated.
 */
#include <errno.h>
#include <unistd.h>

#include "news/base/draft.h"
#include "news/base/os.h"
#include "news/cli/program.h"
#include "news/config/explist.h"
#include "news/feed/queue.h"
#include "news/groups/groupedit.h"
#include "news/incoming/incoming.h"
#include "news/post/post.h"
#include "news/site/disks.h"
#include "news/site/escapes.h"
#include "news/site/lock.h"
#include "news/store/store.h"
#include "newsinit.h"

static int
give(const struct dir *d, uid_t owner, gid_t group, struct error *err)
{
	if (fchown(d->fd, owner, group) == -1)
		return error_sys(err, "set the owner of %s", d->path);
	return 0;
}

static int
make_top(struct dir *d, const char *path, struct error *err)
{
	struct buf inside = { 0 };
	struct dir parent;
	int result;

	buf_printf(&inside, "%s/.", path);
	result = dir_make_parents(NULL, buf_string(&inside), err);
	buf_free(&inside);
	if (result == -1)
		return error_wrap(err,
		    "be root, or set NEWSCTL and NEWSARTS to places of your own");
	if (dir_open(d, NULL, path, err) == -1)
		return -1;
	/* The parent need not be ours to read. */
	if (dir_open(&parent, d, "..", err) == 0)
		result = dir_sync(&parent, err);
	dir_close(&parent);
	return result;
}

static int
make_directory(const struct plan *p, const char *name, gid_t group, mode_t mode,
    struct error *err)
{
	struct dir d;
	int result = dir_provide(&d, &p->site.arts, name, 0755, err);

	if (result == 0)
		result = give(&d, p->owner, group, err);
	if (result == 0 && fchmod(d.fd, mode) == -1)
		result = error_sys(err, "set the mode of %s", d.path);
	dir_close(&d);
	return result;
}

/* All that may need root; then, if we are root, become the owner. */
static int
make_directories(struct plan *p, struct error *err)
{
	const bool shared = p->transport != (gid_t)NOBODY;
	struct stat st;

	if (make_top(&p->site.ctl, site_ctl_path(), err) == -1 ||
	    make_top(&p->site.arts, site_arts_path(), err) == -1 ||
	    give(&p->site.ctl, p->owner, p->owner_group, err) == -1 ||
	    dir_stat(&p->site.ctl, ".", &st, err) == -1)
		return -1;
	if (geteuid() == 0) {
		p->owner = st.st_uid;
		p->owner_group = st.st_gid;
	}
	if (give(&p->site.arts, p->owner, p->owner_group, err) == -1 ||
	    make_directory(p, INCOMING_DIR,
		shared ? p->transport : p->owner_group, shared ? 01775 : 01755,
		err) == -1 ||
	    make_directory(p, INCOMING_DIR "/posts", p->owner_group, 01777,
		err) == -1 ||
	    make_directory(p, QUEUE_DIR, p->owner_group, 0755, err) == -1)
		return -1;
	/* The admin may have had to write it before there was an owner. */
	if ((p->leaf.chosen || p->primary != NULL) && geteuid() == 0 &&
	    fchownat(p->site.ctl.fd, LOGINS_FILE, p->owner, p->owner_group,
		AT_SYMLINK_NOFOLLOW) == -1 &&
	    errno != ENOENT)
		return dir_error(err, "set the owner of", &p->site.ctl,
		    LOGINS_FILE);
	if (geteuid() == 0 && st.st_uid != 0 &&
	    os_become(st.st_uid, st.st_gid) == -1)
		return error_sys(err, "become the owner of %s",
		    p->site.ctl.path);
	return 0;
}

/* Write text as a file of NEWSCTL, unless there is one, and empty text. */
static int
provide(const struct plan *p, const char *name, struct buf *text, mode_t mask,
    struct error *err)
{
	struct stat st;
	int result = dir_stat(&p->site.ctl, name, &st, err);

	if (result == 0)
		program_print("kept the %s/%s that was there", p->site.ctl.path,
		    name);
	mask = umask(mask);
	if (result == FILE_ABSENT)
		result = file_replace(&p->site.ctl, name, buf_slice(text), err);
	else if (result == 0) /* a killed run may have renamed, not synced */
		result = dir_sync(&p->site.ctl, err);
	(void)umask(mask);
	buf_free(text);
	return result;
}

/* From the file, which may be one that was there already. */
static int
count_and_index(struct plan *p, struct error *err)
{
	struct active *active = active_load(&p->site.ctl, err);

	if (active == NULL)
		return -1;
	for (size_t at = 0; active_next(active, &at) != NULL;)
		p->groups++;
	/* No writer can come before there is a whoami. */
	if (active_verify(active, err) == 1)
		(void)active_reindex(active);
	active_free(active);
	return 0;
}

static int
make_groups(const struct plan *p, struct error *err)
{
	struct store *store = store_open(&p->site, STORE_ANY_ORDER, err);
	const struct group *g;
	int result = store != NULL ? 0 : -1;

	for (size_t at = 0;
	     result == 0 && (g = active_next(p->active, &at)) != NULL;)
		if (g->flag != GROUP_ALIAS)
			result = store_make_group(store, g->name, err);
	store_close(store);
	return result;
}

static int
label_spool(const struct site *site, struct error *err)
{
	struct disk_survey survey = { 0 };
	const int result = disks_note(&survey, site, INCOMING_DIR "/", err);

	disk_survey_free(&survey);
	return result;
}

static int
make_files(struct plan *p, struct error *err)
{
	unsigned char secret[32];
	struct buf text = { 0 };
	const struct group *g;

	if (lock_provide(&p->site.ctl, LOCK_SITE, err) == -1 ||
	    lock_provide(&p->site.ctl, LOCK_EXPIRE, err) == -1 ||
	    provide(p, DESCRIPTIONS_FILE, &p->descriptions, 022, err) == -1)
		return -1;
	os_random(secret, sizeof secret);
	for (size_t i = 0; i < sizeof secret; i++)
		buf_printf(&text, "%02x", secret[i]);
	buf_add_char(&text, '\n');
	if (provide(p, SECRET_FILE, &text, 077, err) == -1)
		return -1;

	if ((p->store_chosen &&
		conf_set_store(&p->site.ctl, p->store, err) == -1) ||
	    (p->primary != NULL &&
		conf_set(&p->site.ctl, "primary", p->primary, err) == -1) ||
	    conf_load(&p->site.conf, &p->site.ctl, err) == -1 ||
	    escapes_choose(&p->site, err) == -1 ||
	    label_spool(&p->site, err) == -1 || make_groups(p, err) == -1)
		return -1;
	for (size_t at = 0; (g = active_next(p->active, &at)) != NULL;)
		active_format(&text, g);
	if (provide(p, "active", &text, 022, err) == -1 ||
	    count_and_index(p, err) == -1)
		return -1;
	if (p->leaf.chosen) {
		p->site.name = mem_string(slice_of(p->name));
		buf_add_string(&text, LEAF_EXPLIST);
		if (provide(p, EXPLIST_FILE, &text, 022, err) == -1 ||
		    leaf_install(&p->leaf, &p->site, false, err) == -1)
			return -1;
	}
	buf_printf(&text, "%s\n", p->name);
	return provide(p, "whoami", &text, 022, err);
}

int
make_site(struct plan *p, struct error *err)
{
	return make_directories(p, err) == -1 ? -1 : make_files(p, err);
}
