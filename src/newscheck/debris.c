/* debris.c - leftovers of crashes and of C News, and files of other owners. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "news/base/progress.h"
#include "news/base/stop.h"
#include "news/format/names.h"
#include "news/history/index.h"
#include "news/incoming/bad.h"
#include "news/incoming/incoming.h"
#include "news/site/lock.h"
#include "news/store/store.h"
#include "newscheck.h"

/* One of the site's two trees, being walked. */
struct walk {
	struct check *check;
	const struct dir *top;
	struct names pending; /* directories, each with a final slash */
	const char *parent;
	uint64_t seen, foreign;
	char *first_foreign;
};

/* Is it a draft that we write under our locks, and that no admin would? */
static bool
is_our_draft(const struct walk *w, struct slice entry)
{
	if (w->top == &w->check->site.ctl)
		return slice_is(entry, "history.new") ||
		    slice_is(entry, ACTIVE_INDEX_FILE ".new") ||
		    index_owns_name(entry);
	return store_owns_name(slice_of(w->parent),
	    slice_head(entry, entry.len - strlen(".new")));
}

static int
check_draft(struct walk *w, const char *name, struct slice entry,
    struct error *err)
{
	const bool ours = is_our_draft(w, entry);

	found_warning(w->check, "%s/%s: a draft that was never finished; %s",
	    w->top->path, name,
	    ours ? "newscheck -r removes it" :
		   "remove it, unless it is your own");
	if (ours && w->check->repair && dir_remove(w->top, name, err) == -1)
		return -1;
	return 0;
}

/* C News's locks hold a process ID; ours are empty, and stay. */
static bool
is_old_lock(struct slice entry, const struct stat *st)
{
	if (slice_is(entry, LOCK_SITE) || slice_is(entry, LOCK_EXPIRE))
		return false;
	return slice_starts(entry, "L.") ||
	    (slice_starts(entry, "LOCK") && st->st_size > 0);
}

static int
check_file(struct walk *w, const char *name, struct slice entry,
    const struct stat *st, struct error *err)
{
	if (slice_ends(entry, ".new"))
		return check_draft(w, name, entry, err);
	if (is_old_lock(entry, st))
		found_warning(w->check,
		    "%s/%s: a lock that C News left; make sure that C News is stopped, then remove it",
		    w->top->path, name);
	else if (strcmp(w->parent, "out.master/") == 0 && st->st_size > 0)
		found_warning(w->check,
		    "%s/%s: C News never passed these articles to its queues, and they will not be sent; run its explode on the file, or remove it",
		    w->top->path, name);
	return 0;
}

static void
add_pending(struct walk *w, const char *name, const char *end)
{
	struct buf path = { 0 };

	buf_printf(&path, "%s%s", name, end);
	names_add(&w->pending, buf_string(&path));
}

/*
 * Root makes these when it edits the settings, and the programs only read or
 * replace them.  The last three are those of Debian's newsreaders.
 */
static bool
may_be_roots(const struct walk *w, const char *name, const struct stat *st)
{
	return w->top == &w->check->site.ctl && st->st_uid == 0 &&
	    faccessat(w->top->fd, name, R_OK, 0) == 0 &&
	    slice_is_one_of(slice_of(name),
		"batchparms controlperm distrib.pats distributions explist "
		"filter mailname mailpaths motd news.conf nntp.access "
		"nntp.trust nocem organization rules subscriptions sys whoami "
		"server slrn.rc slrn-help.txt");
}

static int
check_name(struct walk *w, const char *name, struct slice entry,
    struct error *err)
{
	struct stat st;

	if (fstatat(w->top->fd, name, &st, AT_SYMLINK_NOFOLLOW) == -1)
		return errno == ENOENT ?
		    0 :
		    dir_error(err, "examine", w->top, name);
	if (st.st_uid != geteuid() && !S_ISLNK(st.st_mode) &&
	    !may_be_roots(w, name, &st) && w->foreign++ == 0)
		w->first_foreign = mem_string(slice_of(name));
	if (S_ISDIR(st.st_mode) && w->top == &w->check->site.arts &&
	    strcmp(name, INCOMING_DIR) != 0)
		add_pending(w, name, "/");
	return S_ISREG(st.st_mode) ? check_file(w, name, entry, &st, err) : 0;
}

static int
visit(void *context, const char *entry, struct error *err)
{
	struct walk *w = context;
	struct buf name = { 0 };
	int result = stop_check(err);

	progress_show("looking for debris", ++w->seen, 0);
	buf_printf(&name, "%s%s", w->parent, entry);
	if (result == 0 && strcmp(entry, "lost+found") != 0)
		result = check_name(w, buf_string(&name), slice_of(entry), err);
	buf_free(&name);
	return result;
}

static int
check_tree(struct check *c, const struct dir *top, struct error *err)
{
	struct walk w = { .check = c, .top = top };
	int result = 0;

	add_pending(&w, "", "");
	while (result != -1 && w.pending.count > 0) {
		char *parent = w.pending.v[--w.pending.count];

		w.parent = parent;
		result = dir_each(top, parent[0] != '\0' ? parent : ".", visit,
		    &w, err);
		free(parent);
	}
	if (w.foreign > 0)
		found_warning(c,
		    "%s/%s: it does not belong to the site's owner (%" PRIu64
		    " in all), who may be unable to change it; chown it to %ju",
		    top->path, w.first_foreign, w.foreign,
		    (uintmax_t)geteuid());
	free(w.first_foreign);
	names_free(&w.pending);
	return result == -1 ? -1 : 0;
}

/* Anyone in the transport's group may write here, so only names are counted. */
struct inputs {
	uint64_t waiting, unfinished, stop;
};

static int
count_input(void *context, const char *entry, struct error *err)
{
	struct inputs *n = context;
	const struct slice name = slice_of(entry);

	(void)err;
	n->waiting += is_digit(entry[0]) && !slice_ends(name, WHY_SUFFIX);
	n->unfinished +=
	    slice_starts(name, ".part.") || slice_starts(name, "nspool.");
	n->stop += slice_is(name, "stop");
	return 0;
}

static int
check_incoming(struct check *c, struct error *err)
{
	const struct dir *arts = &c->site.arts;
	struct inputs in = { 0 }, bad = { 0 };

	if (dir_each(arts, INCOMING_DIR, count_input, &in, err) == -1 ||
	    dir_each(arts, BAD_DIR, count_input, &bad, err) == -1)
		return -1;
	if (in.stop > 0)
		found_warning(c,
		    "%s/%s/stop: filing is paused; remove the file to go on",
		    arts->path, INCOMING_DIR);
	if (in.waiting > 0)
		found_warning(c,
		    "%s/%s: input waits (%" PRIu64
		    " in all); rnews -U files it",
		    arts->path, INCOMING_DIR, in.waiting);
	if (in.unfinished > 0)
		found_warning(c,
		    "%s/%s: input is half written (%" PRIu64
		    " in all), and its sender still has it; rnews -U clears its own after two days",
		    arts->path, INCOMING_DIR, in.unfinished);
	if (bad.waiting > 0)
		found_warning(c,
		    "%s/%s: input was set aside (%" PRIu64
		    " in all); read each .why file, then give the input to rnews or remove it",
		    arts->path, BAD_DIR, bad.waiting);
	return 0;
}

int
check_debris(struct check *c, struct error *err)
{
	if (check_tree(c, &c->site.ctl, err) == -1 ||
	    check_tree(c, &c->site.arts, err) == -1)
		return -1;
	return check_incoming(c, err);
}
