/*
 * newsinit - make a site.  See newsinit(8).
 *
 * No file that exists is touched, but news.conf under -s or -r, and whoami
 * comes last; so a run that was cut short can be repeated, and one on a
 * finished site does nothing but add a provider.
 */
#include <pwd.h>
#include <stdio.h>
#include <sysexits.h>
#include <unistd.h>
#include <zlib.h>

#include "leaf.h"
#include "news/base/draft.h"
#include "news/base/os.h"
#include "news/cli/program.h"
#include "news/config/explist.h"
#include "news/feed/queue.h"
#include "news/format/grouplist.h"
#include "news/format/names.h"
#include "news/groups/active.h"
#include "news/groups/groupedit.h"
#include "news/incoming/incoming.h"
#include "news/post/post.h"
#include "news/site/disks.h"
#include "news/site/escapes.h"
#include "news/site/lock.h"
#include "news/store/store.h"

#define NOBODY (-1) /* as chown(2) takes it */

static const char help[] =
    "usage: newsinit [-a groups] [-d descriptions] [-o owner] [-g group]\n"
    "                [-s store] [-p URL | -r URL] [name]\n"
    "\n"
    "Make a site in NEWSCTL and NEWSARTS, by default named after the host.\n"
    "  -p URL    as a leaf of the provider at nntps://host[:port] or nntp://...;\n"
    "            or add that provider to the site that is there\n"
    "  -r URL    as a replica of that server, with its numbers and bytes\n"
    "  -a file   carry the groups in this active or newsgroups file\n"
    "  -d file   take descriptions from this newsgroups file\n"
    "  -o owner  as root, give the site to this user, such as news\n"
    "  -g group  let this group, such as uucp, queue input for the site\n"
    "  -s store  keep articles as files, which is the default, or in packs\n"
    "Either file may be compressed with gzip.\n";

struct plan {
	char name[256];
	uid_t owner;
	gid_t owner_group, transport;
	struct active *active;
	size_t groups;
	struct buf descriptions;
	enum store_choice store;
	bool store_chosen;
	struct leaf leaf;
	const char *primary; /* NULL unless it is to be a replica */
	struct site site;    /* only its directories and settings */
};

/* zlib reads a file that is not compressed just as well. */
static int
read_list(const char *name, struct buf *text, struct error *err)
{
	const unsigned step = 1U << 16;
	gzFile in = gzopen(name, "rbe");
	int n, code;

	if (in == NULL)
		return error_sys(err, "open %s", name);
	while ((n = gzread(in, buf_reserve(text, step), step)) > 0)
		text->len += (size_t)n;
	error_set(err, ERROR_DATA, "read %s", gzerror(in, &code));
	(void)gzclose(in);
	if (code != Z_OK)
		return -1;
	if (slice_has(buf_slice(text), '\0'))
		return error_set(err, ERROR_DATA,
		    "%s is in UTF-16, or is not text; save it as UTF-8", name);
	return 0;
}

/* One list, being read. */
struct reading {
	const char *name;
	size_t taken, skipped, titles, recoded;
};

static void
skip(struct reading *r, const struct listed *e, const char *why)
{
	program_warn("%s:%u: skipped `%.*s': %s", r->name, e->line,
	    SLICE_ARGS(slice_head(e->name, 80)), why);
	if (e->kind == LISTED_TITLE)
		r->titles++;
	else
		r->skipped++;
}

static void
describe(struct plan *p, struct reading *r, const struct listed *e)
{
	r->taken++;
	if (e->description.len == 0)
		return;
	r->recoded +=
	    !grouplist_describe(&p->descriptions, e->name, e->description);
	buf_add_char(&p->descriptions, '\n');
}

static void
carry(struct plan *p, struct reading *r, const struct listed *e)
{
	/* Some servers write flags in capitals. */
	const char letter = to_lower(e->flag.p[0]);
	const struct slice flag =
	    e->flag.len == 1 ? (struct slice){ &letter, 1 } : e->flag;
	struct error err;

	if (active_find(p->active, e->name) != NULL)
		return;
	if (active_check_flag(flag, &err) == -1) {
		skip(r, e, err.text);
		return;
	}
	if (e->high > NUMBER_MAX)
		program_warn(
		    "%s:%u: %.*s starts again from 1, since newsreaders cannot hold its numbers",
		    r->name, e->line, SLICE_ARGS(e->name));
	(void)active_add(p->active, e->name, flag,
	    e->high > NUMBER_MAX ? 0 : (uint32_t)e->high);
	describe(p, r, e);
}

static int
read_groups(struct plan *p, const char *name,
    void (*take)(struct plan *p, struct reading *r, const struct listed *e),
    struct error *err)
{
	struct reading r = { .name = name };
	struct buf text = { 0 };
	const int result = read_list(name, &text, err);
	struct grouplist list = { .text = buf_slice(&text) };
	struct listed e;

	while (result == 0 && grouplist_next(&list, &e))
		if (e.kind == LISTED_GROUP)
			take(p, &r, &e);
		else
			skip(&r, &e,
			    e.kind == LISTED_TITLE ?
				"it looks like a title" :
				"it cannot be a group's name; save a list without quotes or marks, with tabs between its columns");
	buf_free(&text);
	if (r.recoded > 0)
		program_warn(
		    "%s: descriptions that are not UTF-8 (%zu in all) are taken as ISO 8859-1",
		    name, r.recoded);
	if (r.skipped + r.titles > 0 && r.skipped >= r.taken)
		return error_set(err, ERROR_DATA,
		    "%s is no list of groups: half or more of its lines were skipped",
		    name);
	return result;
}

static int
choose_name(struct plan *p, const char *name, struct error *err)
{
	if (name == NULL && gethostname(p->name, sizeof p->name - 1) == -1)
		return error_sys(err, "find the host's name");
	if (!site_name_valid(slice_of(name != NULL ? name : p->name)))
		return error_set(err, ERROR_DATA,
		    "`%s' cannot be a site's name; give one of letters, digits, dots, - and _",
		    name != NULL ? name : p->name);
	if (name != NULL)
		(void)snprintf(p->name, sizeof p->name, "%s", name);
	return 0;
}

static int
choose_owner(struct plan *p, const char *name, struct error *err)
{
	const struct passwd *user = getpwnam(name);

	if (user == NULL)
		return error_set(err, ERROR_DATA,
		    "this system has no user `%s'", name);
	p->owner = user->pw_uid;
	p->owner_group = user->pw_gid;
	return 0;
}

static int
read_options(struct plan *p, int argc, char **argv, struct error *err)
{
	const char *descriptions = NULL;
	int c, result = 0;

	while (result == 0 && (c = getopt(argc, argv, "a:d:g:o:p:r:s:")) != -1)
		if (c == 'a')
			result = read_groups(p, optarg, carry, err);
		else if (c == 'd')
			descriptions = optarg;
		else if (c == 'o')
			result = choose_owner(p, optarg, err);
		else if (c == 'p')
			result = leaf_choose(&p->leaf, optarg, err);
		else if (c == 'r')
			result = remote_parse(&(struct remote){ 0 },
			    slice_of(p->primary = optarg), err);
		else if (c == 's' &&
		    conf_store_parse(slice_of(optarg), &p->store))
			p->store_chosen = true;
		else if (c != 'g')
			program_usage();
		else if (!os_find_group(optarg, &p->transport))
			result = error_set(err, ERROR_DATA,
			    "this system has no group `%s'", optarg);
	if (result == 0 &&
	    (argc - optind > 1 ||
		(p->primary != NULL &&
		    (p->leaf.chosen ||
			active_next(p->active, &(size_t){ 0 }) != NULL))))
		program_usage();
	if (result == 0 && descriptions != NULL) {
		p->descriptions.len = 0;
		result = read_groups(p, descriptions, describe, err);
	}
	return result == -1 ?
	    -1 :
	    choose_name(p, optind < argc ? argv[optind] : NULL, err);
}

static bool
has_file(const char *name)
{
	struct buf path = { 0 };
	bool exists;

	buf_printf(&path, "%s/%s", site_ctl_path(), name);
	exists = access(buf_string(&path), F_OK) == 0;
	buf_free(&path);
	return exists;
}

/* Unless told otherwise, a leaf does without a directory for each group. */
static int
plan_leaf(struct plan *p, struct error *err)
{
	const struct catalogue *all = &p->leaf.groups;
	struct reading r = { .name = p->leaf.provider.remote.name };
	struct buf text = { 0 };

	if (leaf_call(&p->leaf, err) == -1)
		return -1;
	for (size_t i = 0; i < all->count; i++) {
		text.len = 0;
		catalogue_describe(&text, all->v[i]);
		if (group_name_objection(all->v[i]->name) == NULL)
			carry(p, &r,
			    &(struct listed){ .name = all->v[i]->name,
				.high = LEAF_SPENT,
				.flag =
				    slice_of(all->v[i]->moderated ? "m" : "y"),
				.description = buf_slice(&text) });
	}
	buf_free(&text);
	if (!p->store_chosen && !has_file("news.conf")) {
		p->store = STORE_PACKS;
		p->store_chosen = true;
	}
	return 0;
}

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

static void
print_next_steps(const struct plan *p)
{
	const char *ctl = p->site.ctl.path;

	program_print("made the site %s, with %zu group%s, in %s and %s",
	    p->name, p->groups, plural(p->groups), ctl, p->site.arts.path);
	program_print("next:");
	if (p->primary != NULL) {
		program_print("  copy the primary  nntppull");
		program_print("  follow it         nntppull -w 1");
		return;
	}
	if (p->leaf.chosen) {
		program_print(
		    "  serve your newsreader  nntpd -l 127.0.0.1:1119");
		program_print(
		    "  keep up to date        nntppull, from cron or a timer");
		return;
	}
	program_print("  carry a group     newsgroup add comp.lang.c");
	program_print("  take news in      rnews -v BATCH");
	program_print("  feed a neighbour  echo 'oak:all/all:f:' >>%s/sys",
	    ctl);
	program_print("                    and run batcher; see batchparms(5)");
	program_print("  expire old news   echo 'all x 30 -' >%s/explist", ctl);
	program_print("                    and run expire each night");
	program_print("  check it all      newscheck");
}

/* A killed run may have left the site's last name in the cache alone. */
static int
decline(void)
{
	struct error err;
	struct dir ctl;

	program_warn(
	    "%s is a site already, and is left as it is; set NEWSCTL and NEWSARTS to make another",
	    site_ctl_path());
	if (dir_open(&ctl, NULL, site_ctl_path(), &err) == -1 ||
	    dir_sync(&ctl, &err) == -1)
		(void)program_report(NULL, &err);
	dir_close(&ctl);
	return EX_CANTCREAT;
}

static int
add_provider(struct plan *p, struct error *err)
{
	size_t count;

	if (site_open_as_owner(&p->site, err) == -1)
		return -1;
	if (conf_is_replica(&p->site.conf))
		return error_set(err, ERROR_SETTINGS,
		    "%s is a replica, and takes news only from its primary",
		    p->site.name);
	if (leaf_call(&p->leaf, err) == -1)
		return -1;
	count = p->leaf.groups.count;
	if (leaf_install(&p->leaf, &p->site, true, err) == -1)
		return -1;
	program_print("%s is a provider of %s, with %zu group%s",
	    p->leaf.provider.name, p->site.name, count, plural(count));
	return 0;
}

/* Returns the exit code. */
static int
carry_out(struct plan *p)
{
	const bool exists = has_file("whoami");
	struct error err;

	if (p->leaf.chosen &&
	    (exists ? add_provider(p, &err) : plan_leaf(p, &err)) == -1)
		return program_report(NULL, &err);
	if (exists)
		return p->leaf.chosen ? EX_OK : decline();
	if (make_directories(p, &err) == -1 || make_files(p, &err) == -1) {
		(void)program_report(NULL, &err);
		return EX_CANTCREAT;
	}
	print_next_steps(p);
	return EX_OK;
}

int
main(int argc, char **argv)
{
	struct plan p = { .owner = (uid_t)NOBODY,
		.owner_group = (gid_t)NOBODY,
		.transport = (gid_t)NOBODY };
	struct error err;
	int status;

	program_start("newsinit", help, argc, argv);
	p.active = active_parse("", &(struct buf){ 0 }, &err);
	if (p.active == NULL || read_options(&p, argc, argv, &err) == -1)
		status = program_report(NULL, &err);
	else
		status = carry_out(&p);
	active_free(p.active);
	buf_free(&p.descriptions);
	leaf_free(&p.leaf);
	site_close(&p.site);
	return program_finish(status);
}
