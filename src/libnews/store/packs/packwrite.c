/* packwrite.c - replacing packs, on a full disk too, and noting the newest. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "news/base/draft.h"
#include "news/base/os.h"
#include "news/base/parallel.h"
#include "news/base/stop.h"
#include "news/base/table.h"
#include "news/format/bgzf.h"
#include "news/incoming/bad.h"
#include "news/site/statefile.h"
#include "pack.h"

/* It stands for what was lost, so that a repair still knows of the loss. */
#define LOSS_NOTE "The compression of this pack was damaged.\n"
/* A pack is as much work as this many files, for the sharing out of threads. */
#define FILES_PER_PACK 100

static const struct state_format format = { "tidings-last-pack", 1,
	STATE_DERIVED, NULL };

/* The new text of a pack. */
struct copy {
	bool cold;
	struct buf out;
	struct buf block; /* not yet compressed */
};

static void
end_block(struct copy *c)
{
	bgzf_add(&c->out, buf_slice(&c->block));
	c->block.len = 0;
}

/* Returns where it went, until the next. */
static char *
add(struct copy *c, struct slice text)
{
	struct buf *to = c->cold ? &c->block : &c->out;

	if (c->cold && c->block.len + text.len > BGZF_TEXT_MAX)
		end_block(c);
	buf_add(to, text);
	return to->p + to->len - text.len;
}

static void
copy_live(struct copy *c, const struct pack *p, unsigned options)
{
	for (size_t i = 0; i <= p->count; i++) {
		const struct slice damage = pack_damage(p, i);

		if (damage.len > 0 && !(options & REWRITE_NO_DAMAGE))
			(void)add(c, damage);
		if (i < p->count && record_is_live(&p->records[i])) {
			const struct record *r = &p->records[i];

			add(c, record_whole(r))[r->statuses.p - 1 - r->line.p] =
			    PACK_ALL_LIVE;
		}
	}
	if (p->badly_packed && !(options & REWRITE_NO_DAMAGE))
		(void)add(c, slice_of(LOSS_NOTE));
	end_block(c);
	if (c->cold && c->out.len > 0)
		bgzf_add_end(&c->out);
}

int
pack_set_aside(const struct pack *p, const struct site *site, struct slice part,
    const char *why, struct error *err)
{
	struct bad_part kept = { .bad = bad_new(site) };
	struct pack_name n;
	int result = bad_write(&kept, part, err);

	if (result == 0)
		result = bad_explain(&kept,
		    slice_of(pack_name(&n, p->id, p->cold)), why, err);
	result = bad_finish(&kept, result, err);
	bad_free(kept.bad);
	return result;
}

int
pack_remove_cold(const struct pack *p, const struct site *site,
    struct error *err)
{
	struct buf packed = { 0 };
	struct pack_name n;
	int result = pack_is_damaged(p) ?
	    file_load(&site->arts, pack_name(&n, p->id, true), &packed, err) :
	    FILE_ABSENT;

	if (result == 0)
		result = pack_set_aside(p, site, buf_slice(&packed),
		    "is damaged, and had this compressed copy", err);
	buf_free(&packed);
	if (result != -1)
		result =
		    dir_remove(&site->arts, pack_name(&n, p->id, true), err);
	return result == -1 ? -1 : 0;
}

int
pack_rewrite(const struct pack *p, const struct site *site, unsigned options,
    struct error *err)
{
	struct copy c = { .cold = p->cold || (options & REWRITE_COLD) };
	struct pack_name kept, warm;
	int result;

	(void)pack_name(&kept, p->id, c.cold);
	(void)pack_name(&warm, p->id, false);
	if (!p->cold && pack_remove_cold(p, site, err) == -1)
		return -1;
	if (p->unread.len > 0 &&
	    pack_set_aside(p, site, buf_slice(&p->unread),
		"had gzip members that could not be read", err) == -1)
		return -1;
	copy_live(&c, p, options);
	if (c.out.len > 0)
		result = file_replace(&site->arts, kept.text, buf_slice(&c.out),
		    err);
	else
		result = dir_remove(&site->arts, kept.text, err);
	if (result != -1 && c.cold)
		result = dir_remove(&site->arts, warm.text, err);
	buf_free(&c.out);
	buf_free(&c.block);
	return result == -1 ? -1 : 0;
}

/* A file system that compresses, as ZFS does, would keep no room for less. */
static void
add_noise(struct buf *b)
{
	struct hash_key key;

	os_random(&key, sizeof key);
	for (uint64_t word = 0; b->len < PACK_SIZE;) {
		const struct slice bytes = { (const char *)&word, sizeof word };

		word = hash_slice(key, bytes);
		buf_add(b, bytes);
	}
}

void
pack_reserve(const struct site *site)
{
	struct error ignored; /* a later run tries again */
	struct buf noise = { 0 };
	uint64_t last_word = 0;
	struct file f;

	if (file_open(&f, &site->arts, RESERVE_FILE, O_RDWR | O_CREAT,
		&ignored) == -1)
		return;
	/* One that is short, or made of zeros, is written again. */
	if (file_read_at(&f, &last_word, sizeof last_word,
		PACK_SIZE - sizeof last_word, &ignored) != -1 &&
	    last_word == 0) {
		add_noise(&noise);
		(void)file_write(&f, buf_slice(&noise), &ignored);
	}
	file_drop(&f);
	buf_free(&noise);
}

struct jobs {
	int (*job)(void *context, size_t i, struct error *err);
	void *context;
	struct error **faults; /* for each job */
};

static int
try_job(void *context, size_t i, struct error *err)
{
	struct jobs *j = context;

	free(j->faults[i]);
	j->faults[i] = NULL;
	if (stop_check(err) == -1)
		return -1;
	if (j->job(j->context, i, err) == -1) {
		j->faults[i] = mem_alloc(1, sizeof *err);
		*j->faults[i] = *err;
	}
	return 0;
}

int
pack_jobs(const struct site *site, size_t count,
    int (*job)(void *context, size_t i, struct error *err), void *context,
    struct error *err)
{
	struct jobs j = { job, context,
		mem_alloc(count, sizeof(struct error *)) };
	int result =
	    parallel_for_files(count, count * FILES_PER_PACK, try_job, &j, err);

	for (size_t i = 0; i < count && result != -1; i++)
		if (j.faults[i] != NULL && error_lacks_room(j.faults[i]) &&
		    (result = dir_remove(&site->arts, RESERVE_FILE, err)) != -1)
			result = try_job(&j, i, err);
	for (size_t i = 0; i < count; i++) {
		if (result != -1 && j.faults[i] != NULL) {
			*err = *j.faults[i];
			result = -1;
		}
		free(j.faults[i]);
	}
	free(j.faults);
	/* The jobs' unlinks, and whatever a killed run did not sync. */
	if (result == -1)
		return -1;
	return site_sync(site, &site->arts, RESERVE_FILE, CHANGE_NAME, err);
}

/* If the note is lost, the next pack need only have a higher ID than all. */
static int
find_last(const struct site *site, struct last_pack *last, struct error *err)
{
	struct pack_ids ids;
	const int result = pack_list(site, &ids, err);

	*last =
	    (struct last_pack){ ids.count > 0 ? ids.v[ids.count - 1] : 0, 0 };
	free(ids.v);
	return result;
}

int
last_pack_read(const struct site *site, struct last_pack *last,
    struct error *err)
{
	struct settings_file f;
	int result = state_load(&f, &format, &site->arts, LAST_FILE, err);
	struct slice rest = buf_slice(&f.text);
	struct pack_name n;
	uint64_t size = 0;

	if (result == 0 && pack_id_parse(slice_word(&rest), &last->id) &&
	    slice_number(slice_word(&rest), UINT32_MAX, &last->length)) {
		/* At another length it was undone, or cut: it may be torn. */
		result = dir_size(&site->arts, pack_name(&n, last->id, false),
		    &size, err);
		if (size != last->length)
			last->length = 0;
	} else if (result != -1) {
		result = find_last(site, last, err);
	}
	settings_file_free(&f);
	return result;
}

/* Always of one length, so that it can be written in place and need no room. */
void
last_pack_format(struct buf *text, struct last_pack last)
{
	state_heading(text, &format);
	buf_printf(text, " %016" PRIx64 " %010" PRIu64 "\n", last.id,
	    last.length);
}

int
last_pack_write(const struct site *site, struct last_pack last,
    struct barrier *barrier, struct error *err)
{
	struct buf text = { 0 };
	struct file f;
	int result =
	    file_open(&f, &site->arts, LAST_FILE, O_WRONLY | O_CREAT, err);

	last_pack_format(&text, last);
	barrier_note(barrier, &site->arts, LAST_FILE, CHANGE_FILE);
	if (result == 0)
		result = file_write_at(&f, buf_slice(&text), 0, err);
	buf_free(&text);
	return file_close(&f, result, err);
}
