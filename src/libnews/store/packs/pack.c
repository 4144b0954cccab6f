/* pack.c - finding packs, and reading them. */
#include "pack.h"

#include <stdlib.h>
#include <string.h>

#include "news/format/bgzf.h"
#include "news/store/store.h"

const char *
pack_name(struct pack_name *n, uint64_t id, bool cold)
{
	const char *suffix = cold ? ".batch.gz" : ".batch";

	memcpy(n->text, PACKS_DIR "/", sizeof PACKS_DIR);
	pack_id_format(n->text + sizeof PACKS_DIR, id);
	memcpy(n->text + sizeof PACKS_DIR + PACK_DIGITS, suffix,
	    strlen(suffix) + 1);
	return n->text;
}

bool
is_pack_draft(struct slice name)
{
	return slice_ends(name, ".batch.new") ||
	    slice_ends(name, ".batch.gz.new");
}

void
pack_ids_add(struct pack_ids *ids, uint64_t id)
{
	if (ids->count > 0 && ids->v[ids->count - 1] == id)
		return;
	ids->v = mem_grow(ids->v, ids->count, &ids->room, sizeof *ids->v);
	ids->v[ids->count++] = id;
}

static int
compare_ids(const void *a, const void *b)
{
	return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

void
pack_ids_sort(struct pack_ids *ids)
{
	const size_t count = ids->count;

	mem_sort(ids->v, count, sizeof *ids->v, compare_ids);
	ids->count = 0;
	for (size_t i = 0; i < count; i++)
		pack_ids_add(ids, ids->v[i]);
}

static int
list_one(void *context, const char *entry, struct error *err)
{
	struct slice rest = slice_of(entry);
	uint64_t id;

	(void)err;
	if (pack_id_parse(slice_cut(&rest, '.'), &id) &&
	    (slice_is(rest, "batch") || slice_is(rest, "batch.gz")))
		pack_ids_add(context, id);
	return 0;
}

int
pack_list(const struct site *site, struct pack_ids *ids, struct error *err)
{
	*ids = (struct pack_ids){ 0 };
	if (dir_each(&site->arts, PACKS_DIR, list_one, ids, err) == -1)
		return -1;
	pack_ids_sort(ids);
	return 0;
}

/* The warm one goes only once the cold is there, and until then it counts. */
int
pack_open(struct file *f, bool *cold, const struct site *site, uint64_t id,
    struct error *err)
{
	struct pack_name n;
	const int result = file_open_optional(f, &site->arts,
	    pack_name(&n, id, false), O_RDONLY, err);

	*cold = result == FILE_ABSENT;
	if (!*cold)
		return result;
	return file_open_optional(f, &site->arts, pack_name(&n, id, true),
	    O_RDONLY, err);
}

void
pack_find_records(struct pack *p)
{
	struct slice rest = buf_slice(&p->text);
	struct record r;

	while (record_next(&rest, p->id, &r)) {
		p->records = mem_grow(p->records, p->count, &p->room, sizeof r);
		p->records[p->count++] = r;
	}
}

static int
read_cold(struct pack *p, const struct file *f, struct error *err)
{
	struct buf packed = { 0 };
	const int result = file_read_all(f, &packed, err);

	p->badly_packed =
	    !bgzf_unpack_all(&p->text, &p->unread, buf_slice(&packed));
	buf_free(&packed);
	return result;
}

int
pack_load(struct pack *p, const struct site *site, uint64_t id,
    struct error *err)
{
	struct file f;
	int result = pack_open(&f, &p->cold, site, id, err);

	p->id = id;
	p->text.len = p->unread.len = p->count = 0;
	p->badly_packed = false;
	if (result == 0)
		result = p->cold ? read_cold(p, &f, err) :
				   file_read_all(&f, &p->text, err);
	file_drop(&f);
	if (result == 0)
		pack_find_records(p);
	return result;
}

static int
compare_keys(const void *key, const void *record)
{
	return COMPARE(*(const uint32_t *)key,
	    ((const struct record *)record)->place.key);
}

const struct record *
pack_record(const struct pack *p, uint32_t key)
{
	return p->count == 0 ? NULL :
			       bsearch(&key, p->records, p->count,
				   sizeof *p->records, compare_keys);
}

struct slice
pack_damage(const struct pack *p, size_t i)
{
	struct slice gap = buf_slice(&p->text);

	if (i < p->count)
		gap.len = (size_t)(p->records[i].line.p - gap.p);
	if (i == 0)
		return gap;
	return slice_from(gap,
	    (size_t)(p->records[i - 1].line.p - gap.p) +
		record_whole(&p->records[i - 1]).len);
}

bool
pack_is_damaged(const struct pack *p)
{
	for (size_t i = 0; i <= p->count; i++)
		if (pack_damage(p, i).len > 0)
			return true;
	return p->badly_packed;
}

bool
pack_is_damaged_at(const struct pack *p, uint32_t key)
{
	size_t i = 0;

	while (i < p->count && p->records[i].place.key < key)
		i++;
	return p->badly_packed || pack_damage(p, i).len > 0;
}

void
pack_log_damage(const struct pack *p, const struct site *site)
{
	struct pack_name n;

	if (pack_is_damaged(p))
		store_log_damage(site, "%s/%s is damaged", site->arts.path,
		    pack_name(&n, p->id, p->cold));
}

void
pack_free(struct pack *p)
{
	buf_free(&p->unread);
	buf_free(&p->text);
	free(p->records);
	*p = (struct pack){ 0 };
}

bool
record_is_live(const struct record *r)
{
	return slice_has(r->statuses, STATUS_LIVE);
}
