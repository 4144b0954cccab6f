/* newsinit - make a site, or add a provider to one.  See newsinit(8). */
#include <pwd.h>
#include <stdio.h>
#include <sysexits.h>
#include <unistd.h>

#include "news/base/os.h"
#include "news/cli/program.h"
#include "news/format/names.h"
#include "newsinit.h"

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
			result = groups_carry(p, optarg, err);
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
	if (result == 0 && descriptions != NULL)
		result = groups_describe(p, descriptions, err);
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
	if (leaf_call(&p->leaf, err) == -1)
		return -1;
	groups_from_provider(p);
	if (!p->store_chosen && !has_file("news.conf")) {
		p->store = STORE_PACKS;
		p->store_chosen = true;
	}
	return 0;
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
	if (make_site(p, &err) == -1) {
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
