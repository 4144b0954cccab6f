/* workers.c - the site, and the few catalogs that all connections share. */
#include "workers.h"

#include <stdlib.h>

#include "markup.h"
#include "news/base/os.h"
#include "news/base/parallel.h"
#include "news/cli/program.h"

#define MOST_WORKERS 16
/* How long a worker keeps the index open unused, and articles at all. */
#define IDLE_MILLIS 60000
#define SHRINK_MILLIS 100
/* Anyone can ask for a page that fails, and must not fill errlog by it. */
#define REPORT_MILLIS 60000

struct worker {
	struct catalog *catalog; /* NULL until it is needed */
	struct descriptions descriptions;
	struct text text;
	bool busy;
	uint64_t last_used, last_shrunk;
};

struct workers {
	struct site site;
	char *name;
	struct scope scope;
	size_t count;

	pthread_mutex_t mutex;	 /* guards the rest */
	pthread_cond_t freed[2]; /* for requests that are not costly, and are */
	struct worker v[MOST_WORKERS];
	size_t busy, costly;
	bool outdated; /* no work starts until the site has been opened again */
	uint64_t next_report;
};

struct workers *
workers_open(const char *groups, struct error *err)
{
	struct workers *all = mem_alloc(1, sizeof *all);
	const size_t count = 2 * os_cores() + 2;

	*all = (struct workers){ .scope = { groups, true, REQUEST_MILLIS },
		.count = count < MOST_WORKERS ? count : MOST_WORKERS,
		.mutex = PTHREAD_MUTEX_INITIALIZER,
		.freed = {
		    PTHREAD_COND_INITIALIZER, PTHREAD_COND_INITIALIZER } };
	if (site_open(&all->site, err) == -1 ||
	    (all->v[0].catalog = catalog_open(&all->site, all->scope, err)) ==
		NULL) {
		workers_close(all);
		return NULL;
	}
	all->name = mem_string(slice_of(all->site.name));
	all->v[0].last_used = os_millis();
	return all;
}

static void
rest(struct worker *w)
{
	if (w->catalog != NULL)
		catalog_close(w->catalog);
	w->catalog = NULL;
	descriptions_free(&w->descriptions);
	text_free(&w->text);
}

static void
shrink(struct worker *w)
{
	if (w->catalog == NULL || os_millis() < w->last_shrunk + SHRINK_MILLIS)
		return;
	w->last_shrunk = os_millis();
	catalog_shrink(w->catalog);
	text_free(&w->text);
}

void
workers_close(struct workers *all)
{
	for (size_t i = 0; i < all->count; i++)
		rest(&all->v[i]);
	site_close(&all->site);
	free(all->name);
	free(all);
}

const char *
workers_site_name(const struct workers *all)
{
	return all->name;
}

static bool
has_room(const struct workers *all, bool costly)
{
	return !all->outdated && all->busy < all->count &&
	    (!costly || all->costly < all->count / 2);
}

/* The first that is free, since it has most in core; NULL if none is in time.
 */
static struct worker *
borrow(struct workers *all, bool costly)
{
	const uint64_t deadline = os_millis() + REQUEST_MILLIS;
	struct worker *w = NULL;

	mutex_lock(&all->mutex);
	while (!has_room(all, costly) && os_millis() < deadline)
		cond_wait(&all->freed[costly], &all->mutex);
	if (has_room(all, costly)) {
		for (w = all->v; w->busy; w++)
			continue;
		w->busy = true;
		all->busy++;
		all->costly += costly;
	}
	mutex_unlock(&all->mutex);
	return w;
}

/* With the mutex held. */
static void
report(struct workers *all, const struct error *err)
{
	if (os_millis() < all->next_report)
		return;
	all->next_report = os_millis() + REPORT_MILLIS;
	(void)program_report(&all->site, err);
}

/* trouble is NULL if there was none. */
static void
give_back(struct workers *all, struct worker *w, bool costly,
    const struct error *trouble)
{
	mutex_lock(&all->mutex);
	if (trouble != NULL && trouble->cause == SITE_OUTDATED)
		all->outdated = true;
	else if (trouble != NULL && trouble->cause != CATALOG_TOO_SLOW)
		report(all, trouble);
	w->busy = false;
	w->last_used = os_millis();
	all->busy--;
	all->costly -= costly;
	/* To wake all of a thousand would cost more than a page does. */
	for (size_t i = 0; i < COUNT_OF(all->freed); i++)
		(void)pthread_cond_signal(&all->freed[i]);
	mutex_unlock(&all->mutex);
}

static int
work(const struct workers *all, struct worker *w, struct request *r,
    page_fn *page, struct error *err)
{
	int result;

	if (w->catalog == NULL &&
	    (w->catalog = catalog_open(&all->site, all->scope, err)) == NULL)
		return -1;
	if (descriptions_update(&w->descriptions, &all->site, err) == -1)
		return -1;
	r->catalog = w->catalog;
	r->descriptions = &w->descriptions;
	r->text = &w->text;
	r->deadline = os_millis() + REQUEST_MILLIS;
	r->out.len = 0;
	result = catalog_begin(w->catalog, err);
	r->behind = result == CATALOG_BEHIND;
	if (result != -1)
		result = page(r, err);
	catalog_end(w->catalog);
	shrink(w);
	return result;
}

/* The error's own text is for the admin: it may name a file of any group. */
static void
explain(struct request *r, int result, const struct error *err)
{
	/* A 404 would tell a robot to forget a permanent link. */
	if (result == FILE_ABSENT && r->behind)
		say(r, STATUS_UNAVAILABLE, "Not found yet",
		    "Please try again later.");
	else if (result == FILE_ABSENT)
		say_not_found(r);
	else if (result == CATALOG_TAKEN_DOWN)
		say(r, STATUS_GONE, "Gone", "This article has been withdrawn.");
	else if (result == -1 && err->cause == CATALOG_TOO_SLOW)
		say(r, STATUS_UNAVAILABLE, "Too slow",
		    "That would take too long. If it was a search, try a narrower one.");
	else if (result == -1)
		say(r, STATUS_UNAVAILABLE, "Out of order",
		    "The archive cannot be read just now. Please try again later.");
}

void
workers_make(struct workers *all, struct request *r, page_fn *page, bool costly)
{
	struct error err;
	int result, tries = 0;

	do {
		struct worker *w = borrow(all, costly);

		if (w == NULL) {
			say_busy(r);
			return;
		}
		result = work(all, w, r, page, &err);
		give_back(all, w, costly, result == -1 ? &err : NULL);
	} while (result == -1 && err.cause == SITE_OUTDATED && ++tries < 2);
	explain(r, result, &err);
}

/* If this fails, the next request finds the old site outdated once more. */
static void
reopen(struct workers *all)
{
	struct site fresh;
	struct error err;

	if (site_open(&fresh, &err) == -1) {
		site_close(&fresh);
		report(all, &err);
	} else {
		site_close(&all->site);
		all->site = fresh;
	}
	all->outdated = false;
}

void
workers_tend(struct workers *all)
{
	mutex_lock(&all->mutex);
	for (struct worker *w = all->v; w < all->v + all->count; w++)
		if (!w->busy &&
		    (all->outdated || os_millis() > w->last_used + IDLE_MILLIS))
			rest(w);
		else if (!w->busy)
			shrink(w);
	if (all->outdated && all->busy == 0)
		reopen(all);
	mutex_unlock(&all->mutex);
}
