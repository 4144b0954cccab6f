/* dismantle.c - removing what is left of the packs after a conversion. */
#include <stdlib.h>
#include <unistd.h>

#include "packs.h"

/* What history did not lead to has not been moved, and so must be kept. */
static int
remove_pack(struct pack *p, const struct site *site, uint64_t id,
    struct error *err)
{
	int result = pack_load(p, site, id, err);
	bool wanted = pack_is_damaged(p);

	for (size_t i = 0; i < p->count; i++)
		wanted |= record_is_live(&p->records[i]);
	if (result == 0 && wanted && p->text.len > 0)
		result = pack_set_aside(p, site, buf_slice(&p->text),
		    "had text that newsconvert could not move", err);
	if (result != 0)
		return result;
	p->text.len = p->count = 0;
	return pack_rewrite(p, site, REWRITE_NO_DAMAGE, err);
}

static int
remove_packs(const struct site *site, struct error *err)
{
	struct pack p = { 0 };
	struct pack_ids ids;
	int result = pack_list(site, &ids, err);

	for (size_t i = 0; i < ids.count && result != -1; i++)
		result = remove_pack(&p, site, ids.v[i], err);
	pack_free(&p);
	free(ids.v);
	return result == -1 ? -1 : 0;
}

/* Anything else in packs.d was put there by the admin. */
static bool
is_ours(struct slice name)
{
	return slice_starts(name, OVERVIEW_DIR "/") ||
	    slice_is(name, LAST_FILE) || slice_is(name, RESERVE_FILE) ||
	    is_pack_draft(name);
}

/* Remove our files in a directory; then it too, if that leaves it empty. */
static int
remove_directory(const struct site *site, const char *directory,
    struct error *err)
{
	struct buf name = { 0 };
	struct names names;
	int result = dir_list(&site->arts, directory, &names, err);

	for (size_t i = 0; i < names.count && result != -1; i++) {
		name.len = 0;
		buf_printf(&name, "%s/%s", directory, names.v[i]);
		if (is_ours(buf_slice(&name)))
			result =
			    dir_remove(&site->arts, buf_string(&name), err);
	}
	names_free(&names);
	buf_free(&name);
	if (result == -1)
		return -1;
	(void)unlinkat(site->arts.fd, directory, AT_REMOVEDIR);
	return site_sync(site, &site->arts, POOL_FILE, CHANGE_NAME, err);
}

/* The packs go first: without the pool they would look damaged. */
int
packs_dismantle(struct store *s, struct error *err)
{
	if (remove_packs(s->site, err) == -1 ||
	    remove_directory(s->site, PACKS_DIR, err) == -1 ||
	    remove_directory(s->site, OVERVIEW_DIR, err) == -1)
		return -1;
	return remove_directory(s->site, PACKS_DIR, err);
}
