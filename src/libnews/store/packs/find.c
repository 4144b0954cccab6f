/*
 * find.c - from a link to its record.
 *
 * Overview leads the way, but the record has the last word on whether it is the
 * link, and live.  Where overview leads to nothing, the packs are searched.
 */
#include <inttypes.h>
#include <string.h>

#include "packs.h"

/*
 * A reader who twice moves on by less than this will want most of the pack. One
 * who wants few records, as a small feed does, had better read each by itself.
 */
#define NEAR (12 * KIB)
/* Beside FILE_ABSENT, which here says that the record calls the link dead. */
#define NOT_THERE 2
/* A stretch is so many numbers of one group, from a multiple of it. */
#define STRETCH 64
/* The places that a server keeps take 4 MB; those of others, a sixteenth. */
#define MOST_STRETCHES 4096

struct stretch {
	struct place places[STRETCH]; /* an unknown one is zeroed */
	bool vouched;		      /* see store_vouch() */
};

void
places_free(struct places *p)
{
	table_free(&p->stretches);
	arena_free(&p->arena);
	buf_free(&p->key);
}

static struct slice
key_of(struct places *p, struct link link)
{
	const uint32_t stretch = link.number / STRETCH;

	p->key.len = 0;
	buf_add(&p->key,
	    (struct slice){ (const char *)&stretch, sizeof stretch });
	buf_add(&p->key, link.group);
	return buf_slice(&p->key);
}

static struct stretch *
places_find(struct places *p, struct link link)
{
	return table_get(&p->stretches, key_of(p, link));
}

/* Add a link's stretch.  If there are `most' already, those go. */
static struct stretch *
places_add(struct places *p, struct link link, size_t most)
{
	struct stretch *stretch;

	if (p->stretches.count >= most)
		places_free(p);
	stretch =
	    memset(arena_alloc(&p->arena, sizeof *stretch), 0, sizeof *stretch);
	(void)table_add(&p->stretches, arena_copy(&p->arena, key_of(p, link)),
	    stretch);
	return stretch;
}

static int
add_place(void *context, const struct entry *e, struct error *err)
{
	struct stretch *stretch = context;

	(void)err;
	stretch->places[e->number % STRETCH] = e->place;
	return 0;
}

static bool
known_place(struct packs *s, struct link link, struct place *place)
{
	const struct stretch *stretch = places_find(&s->places, link);

	if (stretch != NULL)
		*place = stretch->places[link.number % STRETCH];
	s->base.vouched = stretch != NULL && stretch->vouched;
	return stretch != NULL && place->pack != 0;
}

/* Ask the survey, or else overview, where a link is.  May return FILE_ABSENT.
 */
static int
look_up(struct packs *s, struct link link, struct place *place,
    struct error *err)
{
	const struct known_place *surveyed = survey_find(&s->survey, link);
	const bool serving = s->base.requests > 0;
	struct stretch alone, *stretch;
	uint32_t first = link.number, last = link.number;

	if (surveyed != NULL)
		*place = (struct place){ surveyed->pack, surveyed->key };
	if (surveyed != NULL || s->base.use == STORE_CHECKING)
		return surveyed != NULL ? 0 : FILE_ABSENT;
	/* Others read ahead only in a group that they are reading on in. */
	if ((stretch = places_find(&s->places, link)) == NULL &&
	    (serving || slice_equal(buf_slice(&s->group), link.group))) {
		stretch = places_add(&s->places, link,
		    serving ? MOST_STRETCHES : MOST_STRETCHES / 16);
		first -= first % STRETCH;
		last = first + (STRETCH - 1);
		s->base.unvouched = &stretch->vouched;
	} else if (stretch == NULL) {
		stretch = &alone;
	} else if (stretch->vouched) {
		s->base.unvouched = &stretch->vouched;
	}
	s->base.vouched = stretch->vouched = false;
	s->group.len = 0;
	buf_add(&s->group, link.group);
	stretch->places[link.number % STRETCH] = (struct place){ 0 };
	if (packs_update(&s->base, err) == -1 ||
	    overview_each(&s->pool, s->base.site, link.group, first, last,
		add_place, stretch, err) == -1)
		return -1;
	*place = stretch->places[link.number % STRETCH];
	return place->pack != 0 ? 0 : FILE_ABSENT;
}

/* Only the whole pack can tell a record that has gone from a damaged one. */
static int
read_whole(struct packs *s, struct place place, const struct record **r,
    struct error *err)
{
	const struct site *site = s->base.site;
	struct pack_name n;

	if (pack_record(&s->pack, place.key) == NULL &&
	    pack_load(&s->pack, site, place.pack, err) == -1)
		return -1;
	if ((*r = pack_record(&s->pack, place.key)) != NULL) {
		s->cursor = (size_t)(*r - s->pack.records);
		return 0;
	}
	if (!pack_is_damaged_at(&s->pack, place.key))
		return NOT_THERE;
	error_set(err, ERROR_SYSTEM, "%s/%s is damaged", site->arts.path,
	    pack_name(&n, place.pack, s->pack.cold));
	err->cause = STORE_DAMAGED;
	return -1;
}

static int
read_place(struct packs *s, struct link link, struct place place,
    const struct record **r, struct error *err)
{
	const bool again =
	    s->base.use != STORE_ANY_ORDER && s->last.pack == place.pack;
	const bool near = again && place.key - s->last.key < NEAR;
	int result = FILE_ABSENT;

	if (!again)
		s->pack.count = 0;
	*r = &s->record;
	if (s->pack.count == 0 && !(near && s->was_near))
		result =
		    pack_read(&s->reader, &s->base, place, &s->record, err);
	s->last = place;
	s->was_near = near;
	if (result == FILE_ABSENT)
		result = read_whole(s, place, r, err);
	if (result != 0 || record_holds(*r, link))
		return result;
	return record_status_of(*r, link) != NULL ? FILE_ABSENT : NOT_THERE;
}

/* Queues and history list articles in the order of the packs. */
static bool
read_on(struct packs *s, struct link link, const struct record **r)
{
	for (size_t i = s->cursor;
	     s->base.use != STORE_ANY_ORDER && i < s->pack.count; i++)
		if (record_holds(*r = &s->pack.records[i], link)) {
			s->cursor = i;
			return true;
		}
	return false;
}

static int
note_pack(void *context, const struct entry *e, struct error *err)
{
	(void)err;
	*(uint64_t *)context = e->place.pack;
	return 0;
}

/* The pack of the last link below this one that overview lists; or 0. */
static int
pack_before(struct packs *s, struct link link, uint64_t *pack,
    struct error *err)
{
	uint32_t first = link.number;

	*pack = 0;
	for (uint64_t back = STRETCH; *pack == 0 && first > 1; back *= 4) {
		const uint32_t last = first - 1;

		first -= back < first ? (uint32_t)back : last;
		if (overview_each(&s->pool, s->base.site, link.group, first,
			last, note_pack, pack, err) == -1)
			return -1;
	}
	return 0;
}

int
packs_read_unlisted(struct store *base, struct link link, struct place place,
    const struct record **r, struct error *err)
{
	const struct site *site = base->site;
	struct overview_name n;
	int result;

	/* What is in core may be from before a removal. */
	packs_of(base)->pack.count = 0;
	result = read_place(packs_of(base), link, place, r, err);
	if (result == 0 && base->use != STORE_CHECKING &&
	    store_first_damage(base))
		store_log_damage(site,
		    "%s/%s does not lead to article %" PRIu32, site->arts.path,
		    overview_file(site, &n, link.group), link.number);
	return result == NOT_THERE ? FILE_ABSENT : result;
}

static int
search(struct packs *s, struct link link, bool queued, const struct record **r,
    struct error *err)
{
	struct place place;
	uint64_t oldest = 0;
	int result = queued ? pack_before(s, link, &oldest, err) : 0;

	if (result == 0)
		result = survey_seek(&s->search, s->base.site, &s->pool, link,
		    oldest, &place, err);
	return result == 0 ?
	    packs_read_unlisted(&s->base, link, place, r, err) :
	    result;
}

int
packs_find(struct store *base, struct link link, bool queued,
    const struct record **r, struct error *err)
{
	struct packs *s = packs_of(base);
	struct place place;
	int result = NOT_THERE;

	base->vouched = false;
	base->unvouched = NULL;
	if (read_on(s, link, r))
		return 0;
	if (known_place(s, link, &place))
		result = read_place(s, link, place, r, err);
	if (result > 0 && (result = look_up(s, link, &place, err)) != -1)
		result = result == 0 ? read_place(s, link, place, r, err) :
				       NOT_THERE;
	if (result == NOT_THERE && !base->trusting &&
	    base->use != STORE_CHECKING)
		result = search(s, link, queued, r, err);
	return result == NOT_THERE ? FILE_ABSENT : result;
}
