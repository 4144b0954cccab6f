/*
 * absent.c - telling an article that has gone from one that is elsewhere, away
 * or damaged.
 */
#include <inttypes.h>
#include <stdarg.h>

#include "kind.h"
#include "news/site/disks.h"
#include "news/site/log.h"

#define REMEDY "; run newscheck -r"

void
store_log_damage(const struct site *site, const char *format, ...)
{
	struct error ignored; /* newscheck will find it all the same */
	struct buf line = { 0 };
	va_list args;

	buf_add_string(&line, LOG_DAMAGE);
	va_start(args, format);
	buf_vprintf(&line, format, args);
	va_end(args);
	buf_add_string(&line, REMEDY);
	if (site->ours)
		(void)log_line(site, LOG_ERRORS, buf_slice(&line), &ignored);
	buf_free(&line);
}

bool
store_first_damage(struct store *s)
{
	const bool first = !s->met_damage;

	s->met_damage = true;
	return first;
}

/* The spool is searched only while there are no packs: that can take long. */
static int
confirm_kind(const struct site *site, struct error *err)
{
	const bool wants_packs = site->conf.store == STORE_PACKS;
	struct stat st;
	int packs, other;

	if (site->converting)
		return 0;
	if ((other = dir_stat(&site->ctl, STORE_CONVERTING, &st, err)) == 0)
		return error_set(err, ERROR_SETTINGS,
		    "%s is being converted; if newsconvert has stopped, run it again",
		    site->arts.path);
	if (other == -1 || (packs = packs_store.is_on_disk(site, err)) == -1)
		return -1;
	if (packs == wants_packs)
		return 0;
	if ((other = packs ? 1 : files_store.is_on_disk(site, err)) != 1)
		return other;
	return error_set(err, ERROR_SETTINGS,
	    "%s holds %s, but the store in news.conf is %s; set it back, or run newsconvert %s",
	    site->arts.path, conf_store_name(packs ? STORE_PACKS : STORE_FILES),
	    conf_store_name(site->conf.store),
	    conf_store_name(site->conf.store));
}

int
store_confirm(const struct site *site, struct error *err)
{
	if (site_check_unmoved(site, err) == -1)
		return -1;
	if (confirm_kind(site, err) == 0)
		return 0;
	if (err->kind == ERROR_SETTINGS)
		err->cause = SITE_OUTDATED;
	return -1;
}

/* The size has a bit for each kind, since a cancel does not finish an expiry.
 */
void
store_set_removing(const struct expire_lock *lock, enum link_state state,
    bool removing)
{
	const uint64_t bit = state == LINK_EXPIRED ? 1 : 2;
	struct error ignored; /* at worst, a reader suspects damage */
	uint64_t size;

	if (file_size(&lock->file, &size, &ignored) == 0)
		(void)file_truncate(&lock->file,
		    (size & (3 ^ bit)) | (removing ? bit : 0), &ignored);
}

bool
store_is_removing(const struct site *site)
{
	struct error ignored;
	uint64_t size;

	return dir_size(&site->ctl, LOCK_EXPIRE, &size, &ignored) == 0 &&
	    size > 0;
}

static int
note_listed(void *context, uint32_t number, struct slice fields,
    struct error *err)
{
	(void)number;
	(void)fields;
	(void)err;
	*(bool *)context = true;
	return STORE_STOP;
}

static bool
is_listed(struct store *s, struct link link)
{
	struct error ignored; /* whoever needs overview will meet it */
	bool listed = false;

	(void)s->kind->overview(s, link.group, link.number, link.number,
	    note_listed, &listed, &ignored);
	return listed;
}

/* The second looks rule out a commit, and a removal, that ended meanwhile. */
static bool
is_lost(struct store *s, struct link link)
{
	struct error ignored;
	struct stored unused;

	return link.number > 0 && is_listed(s, link) &&
	    s->kind->stat(s, link, &unused, &ignored) == FILE_ABSENT &&
	    !store_is_removing(s->site) && is_listed(s, link);
}

/* A removal takes the article before its line, so look in the other order. */
void
store_check_listed(struct store *s, struct link link)
{
	struct error ignored;
	struct stored unused;

	if (!is_listed(s, link) &&
	    s->kind->stat(s, link, &unused, &ignored) == 0 &&
	    store_first_damage(s))
		store_log_damage(s->site,
		    "%.*s:%" PRIu32 " is in %s, but not in overview",
		    SLICE_ARGS(link.group), link.number, s->site->arts.path);
}

static int
meet_damage(struct store *s, struct link link, struct error *err)
{
	const struct error found = *err;

	if (s->use != STORE_CHECKING && store_first_damage(s))
		store_log_damage(s->site, "read %.*s:%" PRIu32 ": %s",
		    SLICE_ARGS(link.group), link.number, found.text);
	if (s->trusting && !s->site->converting)
		return FILE_ABSENT;
	error_set(err, found.kind, "read %.*s:%" PRIu32 ": %s" REMEDY,
	    SLICE_ARGS(link.group), link.number, found.text);
	err->cause = STORE_DAMAGED;
	return -1;
}

int
store_confirm_read(struct store *s, struct link link, int result,
    struct error *err)
{
	if (result == -1 && err->cause == STORE_DAMAGED)
		return meet_damage(s, link, err);
	if (result != FILE_ABSENT)
		return result;
	if (disks_check(s->site, err) == -1 ||
	    store_confirm(s->site, err) == -1)
		return -1;
	if (s->use != STORE_CHECKING && !s->site->converting &&
	    !s->met_damage && is_lost(s, link) && store_first_damage(s))
		store_log_damage(s->site,
		    "%.*s:%" PRIu32 " is in overview, but not in %s",
		    SLICE_ARGS(link.group), link.number, s->site->arts.path);
	return FILE_ABSENT;
}
