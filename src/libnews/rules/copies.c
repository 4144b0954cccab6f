/*
 * copies.c - how often each body has come lately.
 *
 * After a page for the heading come pages of buckets, in this machine's byte
 * order.  Any bytes are a valid bucket, so damage costs only counts.
 */
#include "news/rules/copies.h"

#include <stdlib.h>

#include "news/base/mem.h"
#include "news/format/date.h"

#define HEADING "tidings-copies 1\n"
#define PAGE (4 * KIB)
#define PAGES 512
#define BUCKET 8
/* Seconds in a unit of a slot's time, which wraps round after 227 days. */
#define TICK 300

struct slot {
	uint32_t mark;	/* more of the hash than chose the bucket */
	uint16_t since; /* the first copy, from which its day runs */
	uint16_t count;
};

#define PAGE_SLOTS (PAGE / sizeof(struct slot))

struct copies {
	const struct dir *ctl;
	struct file file;
	struct slot *slots; /* NULL until one is wanted */
	bool loaded[PAGES];
};

struct copies *
copies_new(const struct dir *ctl)
{
	struct copies *c = mem_alloc(1, sizeof *c);

	c->ctl = ctl;
	return c;
}

/* A file of another version, or of none, starts afresh. */
static int
open_file(struct copies *c, struct error *err)
{
	char heading[sizeof HEADING] = "";
	const struct file *f = &c->file;

	if (file_open(&c->file, c->ctl, COPIES_FILE, O_RDWR | O_CREAT, err) ==
		-1 ||
	    file_read_at(f, heading, sizeof heading - 1, 0, err) == -1)
		return -1;
	if (strcmp(heading, HEADING) == 0)
		return 0;
	if (file_truncate(f, 0, err) == -1 ||
	    file_truncate(f, (PAGES + 1) * PAGE, err) == -1)
		return -1;
	return file_write_at(f, slice_of(HEADING), 0, err);
}

static int
load_page(struct copies *c, size_t page, struct error *err)
{
	struct slot *slots;
	ssize_t got = 0;

	if (c->slots == NULL)
		c->slots = mem_resize(NULL, PAGES, PAGE);
	slots = c->slots + page * PAGE_SLOTS;
	if (c->ctl != NULL &&
	    ((!file_is_open(&c->file) && open_file(c, err) == -1) ||
		(got = file_read_at(&c->file, slots, PAGE, (page + 1) * PAGE,
		     err)) == -1))
		return -1;
	memset((char *)slots + got, 0, PAGE - (size_t)got);
	c->loaded[page] = true;
	return 0;
}

int
copies_add(struct copies *c, uint64_t body, int64_t now, struct error *err)
{
	const size_t first =
	    (body >> 32) % (PAGES * PAGE_SLOTS / BUCKET) * BUCKET;
	const struct slot fresh = { (uint32_t)body, (uint16_t)(now / TICK), 1 };
	size_t weakest = first;
	uint32_t least = UINT32_MAX;

	if (!c->loaded[first / PAGE_SLOTS] &&
	    load_page(c, first / PAGE_SLOTS, err) == -1)
		return -1;
	/* A full bucket gives up the oldest of the bodies that came least. */
	for (size_t i = first; i < first + BUCKET; i++) {
		struct slot *s = &c->slots[i];
		const uint16_t age = (uint16_t)(fresh.since - s->since);
		const uint32_t worth = age >= DAY / TICK ?
		    0 :
		    (uint32_t)s->count << 16 | (uint16_t)~age;

		if (s->mark == fresh.mark && worth > 0)
			return s->count < UINT16_MAX ? ++s->count : s->count;
		if (worth < least) {
			least = worth;
			weakest = i;
		}
	}
	c->slots[weakest] = fresh;
	return 1;
}

int
copies_save(struct copies *c, struct error *err)
{
	for (size_t page = 0, end;
	     c != NULL && file_is_open(&c->file) && page < PAGES;
	     page = end + 1) {
		for (end = page; end < PAGES && c->loaded[end];)
			end++;
		if (end > page &&
		    file_write_at(&c->file,
			(struct slice){ (char *)c->slots + page * PAGE,
			    (end - page) * PAGE },
			(page + 1) * PAGE, err) == -1)
			return -1;
	}
	return 0;
}

void
copies_forget(struct copies *c)
{
	if (c == NULL)
		return;
	file_drop(&c->file);
	memset(c->loaded, 0, sizeof c->loaded);
}

void
copies_free(struct copies *c)
{
	if (c == NULL)
		return;
	file_drop(&c->file);
	free(c->slots);
	free(c);
}
