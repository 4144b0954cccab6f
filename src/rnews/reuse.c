/* reuse.c - telling a duplicate from a different article with its ID. */
#include "reuse.h"

#include "news/format/copy.h"

struct filed {
	uint64_t id_hash, digest;
};

static struct slice
key_of(const struct filed *f)
{
	return (struct slice){ (const char *)&f->id_hash, sizeof f->id_hash };
}

static void
forget(struct reuse *r)
{
	table_free(&r->by_id);
	arena_free(&r->arena);
}

static void
remember(struct reuse *r, struct filed filed)
{
	struct filed *kept = arena_alloc(&r->arena, sizeof *kept);

	*kept = filed;
	(void)table_add(&r->by_id, key_of(kept), kept);
}

/* Returns 1, 0 or -1.  One that has been removed differs from nothing. */
static int
differs_from_stored(struct reuse *r, const struct article *a, struct error *err)
{
	struct buf stored = { 0 };
	struct index_hit hit;
	int result;

	if (r->view == NULL &&
	    (r->view = view_open(r->site, STORE_ANY_ORDER, err)) == NULL)
		return -1;
	result = view_find(r->view, a->value[HEADER_MESSAGE_ID], &hit, err);
	if (result != 1)
		return result;
	result =
	    view_read_any(r->view, hit.entry.links, SIZE_MAX, &stored, err);
	/* If ours cannot be read, this copy is worth keeping too. */
	result = result == -1 ||
	    (result == 0 &&
		copy_digest(buf_slice(&stored)) != copy_digest(a->text));
	buf_free(&stored);
	return result;
}

int
reuse_check(struct reuse *r, const struct relay *relay, struct arrivals *list,
    struct arrival *a, struct error *err)
{
	const struct filed *known;
	struct filed this;
	int differs;

	if (a->kind != ARRIVAL_WHOLE || a->verdict == VERDICT_UNFIT ||
	    a->verdict == VERDICT_UNWANTED)
		return 0;
	if (r->turn != relay_turns(relay))
		forget(r);
	r->turn = relay_turns(relay);
	this =
	    (struct filed){ copy_id_hash(a->article.value[HEADER_MESSAGE_ID]),
		    copy_digest(a->article.text) };
	if (a->verdict != VERDICT_DUPLICATE) {
		remember(r, this);
		return 0;
	}
	known = table_get(&r->by_id, key_of(&this));
	differs = known != NULL ? known->digest != this.digest :
				  differs_from_stored(r, &a->article, err);
	if (differs == 1)
		arrivals_refuse(list, a, VERDICT_UNFIT,
		    "a different article has this Message-ID");
	return differs == -1 ? -1 : 0;
}

void
reuse_free(struct reuse *r)
{
	view_close(r->view);
	forget(r);
}
