/*
 * erase.c - erasing from a pack whatever has one of some Message-IDs.
 *
 * It goes by the text alone, and so finds dead records, damaged ones, and those
 * that overview and history have lost.
 */
#include "news/format/article.h"
#include "packs.h"

/* Add the damage to `kept', less its copies.  Sets *mixed if one must stay. */
static void
keep_damage(struct buf *kept, struct slice rest, const struct id_list *ids,
    bool *mixed)
{
	struct slice unkept = rest;
	struct id_copy copy;

	while (id_list_next_copy(ids, &rest, &copy)) {
		*mixed |= copy.mixed;
		if (copy.mixed)
			continue;
		buf_add(kept,
		    slice_head(unkept, (size_t)(copy.text.p - unkept.p)));
		unkept = rest;
	}
	buf_add(kept, unkept);
}

/* Cut them out in core.  True if there were any. */
static bool
cut_copies(struct pack *p, const struct id_list *ids, bool *mixed)
{
	struct buf kept = { 0 };
	bool cut;

	for (size_t i = 0; i <= p->count; i++) {
		keep_damage(&kept, pack_damage(p, i), ids, mixed);
		if (i < p->count &&
		    !id_list_has(ids,
			header_find(p->records[i].text, "Message-ID")))
			buf_add(&kept, record_whole(&p->records[i]));
	}
	cut = kept.len < p->text.len;
	if (cut) {
		p->text.len = p->count = 0;
		buf_add(&p->text, buf_slice(&kept));
		pack_find_records(p);
	}
	buf_free(&kept);
	return cut;
}

int
pack_erase(const struct site *site, uint64_t id, const struct erasure *e,
    struct error *err)
{
	struct pack p = { 0 };
	struct pack_name n;
	bool mixed = false;
	int result = pack_load(&p, site, id, err);

	if (result == 0 && cut_copies(&p, e->ids, &mixed))
		result = pack_rewrite(&p, site, 0, err);
	if (result == 0 && (mixed || (e->in_doubt && pack_is_damaged(&p))))
		result = error_set(err, ERROR_SYSTEM,
		    "%s/%s is damaged; newscheck -r sets the damage aside",
		    site->arts.path, pack_name(&n, id, p.cold));
	pack_free(&p);
	return result == -1 ? -1 : 0;
}
