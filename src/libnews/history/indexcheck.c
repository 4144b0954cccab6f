/*
 * indexcheck.c - checking the index against history.
 *
 * The keys are sought in their own order, so that each page is read once.
 */
#include "chain.h"
#include "news/base/progress.h"
#include "news/base/stop.h"
#include "news/history/history.h"
#include "news/history/index.h"

static int
gather(void *context, struct slice line, uint64_t offset, struct error *err)
{
	struct histline h;

	(void)err;
	progress_show("reading history", offset, 0);
	if (histline_parse(line, &h))
		keys_add(context, line, offset);
	return 0;
}

/* A key on a page that cannot be read is not there. */
static bool
has_key(struct chain *c, struct run *r, struct key wanted)
{
	struct run_cursor cursor;
	struct error ignored;
	struct key key;

	if (run_seek(r, wanted.hash, &c->filter_bytes, &cursor, &ignored) != 1)
		return false;
	while (run_next(&cursor, &key, &ignored) == 1 &&
	    key.hash == wanted.hash)
		if (key.offset == wanted.offset)
			return true;
	return false;
}

static int
check_run(const struct site *site, struct chain *c, struct run *r,
    struct index_verdict *v, struct error *err)
{
	const struct range *range = &r->header.range;
	struct keys keys = { .range = *range };
	int result =
	    history_each(site, range->start, range->end, gather, &keys, err);
	struct keys_cursor cursor = keys_seek(&keys, 0);
	struct key key;

	for (size_t n = 0; result == 0 && keys_next(&cursor, &key); n++) {
		progress_show("checking the index", n, keys.count);
		if (!has_key(c, r, key) &&
		    (v->missed++ == 0 || key.offset < v->first_missed))
			v->first_missed = key.offset;
		result = stop_check(err);
	}
	keys_free(&keys);
	return result;
}

int
index_verify(const struct site *site, struct index_verdict *v,
    struct error *err)
{
	struct chain c = { .ctl = &site->ctl };
	int result = chain_open(&c, err);

	*v = (struct index_verdict){ .trusted = c.count > 0 && !c.stale };
	for (size_t i = 0; v->trusted && i < c.count && result == 0; i++)
		result = check_run(site, &c, c.runs[i], v, err);
	chain_cut(&c, 0);
	return result;
}
