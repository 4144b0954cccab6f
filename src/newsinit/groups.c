/* groups.c - the groups of a new site, from lists as people save them. */
#include <zlib.h>

#include "news/cli/program.h"
#include "news/format/grouplist.h"
#include "news/format/names.h"
#include "newsinit.h"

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

int
groups_carry(struct plan *p, const char *name, struct error *err)
{
	return read_groups(p, name, carry, err);
}

int
groups_describe(struct plan *p, const char *name, struct error *err)
{
	p->descriptions.len = 0;
	return read_groups(p, name, describe, err);
}

void
groups_from_provider(struct plan *p)
{
	const struct catalogue *all = &p->leaf.groups;
	struct reading r = { .name = p->leaf.provider.remote.name };
	struct buf text = { 0 };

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
}
