/*
 * find.c - from a link to its record.
 *
 * Overview leads the way, but the record has the last word on whether it is the
 * link, and live.  Where overview leads to nothing, the packs are searched.
 */
#include <inttypes.h>

#include "packs.h"

/*
 * A reader who twice moves on by less than this will want most of the pack. One
 * who wants few records, as a small feed does, had better read each by itself.
 */
#define NEAR (12 * KIB)
/* Beside FILE_ABSENT, which here says that the record calls the link dead. */
#define NOT_THERE 2

static int
add_place(void *context, const struct entry *e, struct error *err)
{
	struct packs *s = context;

	(void)err;
	s->places[s->place_count++] =
	    (struct known_place){ e->number, e->place.key, e->place.pack };
	return s->place_count < PLACES_AHEAD ? 0 : STORE_STOP;
}

static bool
known_place(const struct packs *s, struct link link, struct place *place)
{
	for (size_t i = 0; i < s->place_count; i++)
		if (s->places[i].number == link.number) {
			*place = (struct place){ s->places[i].pack,
				s->places[i].key };
			return slice_equal(buf_slice(&s->group), link.group);
		}
	return false;
}

/* Does it fall between the places that were read ahead? */
static bool
is_gap(const struct packs *s, struct link link)
{
	struct place unused;

	return s->place_count > 0 && link.number > s->places[0].number &&
	    link.number < s->places[s->place_count - 1].number &&
	    slice_equal(buf_slice(&s->group), link.group) &&
	    !known_place(s, link, &unused);
}

int
packs_place(struct store *base, struct link link, struct place *place,
    struct error *err)
{
	struct packs *s = packs_of(base);
	/* Read ahead only in a group that is being read on in. */
	const uint32_t last = slice_equal(buf_slice(&s->group), link.group) ?
	    UINT32_MAX :
	    link.number;
	const struct known_place *surveyed = survey_find(&s->survey, link);

	/* Those places are kept for the next link, unless the gap has filled.
	 */
	if (is_gap(s, link)) {
		const int listed = packs_update(base, err) == 0 ?
		    overview_lists(&s->log, base->site, link, err) :
		    -1;

		if (listed != 1)
			return listed == -1 ? -1 : FILE_ABSENT;
	}
	s->place_count = s->group.len = 0;
	buf_add(&s->group, link.group);
	if (surveyed != NULL)
		s->places[s->place_count++] = *surveyed;
	else if (base->use == STORE_CHECKING)
		return FILE_ABSENT;
	else if (packs_update(base, err) == -1 ||
	    overview_each(&s->log, base->site, link.group, link.number, last,
		add_place, s, err) == -1)
		return -1;
	return known_place(s, link, place) ? 0 : FILE_ABSENT;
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
		    pack_read(&s->reader, s->base.site, place, &s->record, err);
	s->last = place;
	s->was_near = near;
	if (result == FILE_ABSENT)
		result = read_whole(s, place, r, err);
	if (result != 0 || record_holds(*r, link))
		return result;
	return record_mark_of(*r, link) != NULL ? FILE_ABSENT : NOT_THERE;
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
	for (uint64_t back = PLACES_AHEAD; *pack == 0 && first > 1; back *= 4) {
		const uint32_t last = first - 1;

		first -= back < first ? (uint32_t)back : last;
		if (overview_each(&s->log, s->base.site, link.group, first,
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
		    overview_file(&n, link.group), link.number);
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
		result = survey_seek(&s->search, s->base.site, &s->log, link,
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

	if (read_on(s, link, r))
		return 0;
	if (known_place(s, link, &place))
		result = read_place(s, link, place, r, err);
	if (result > 0 && (result = packs_place(base, link, &place, err)) != -1)
		result = result == 0 ? read_place(s, link, place, r, err) :
				       NOT_THERE;
	if (result == NOT_THERE && !base->trusting &&
	    base->use != STORE_CHECKING)
		result = search(s, link, queued, r, err);
	return result == NOT_THERE ? FILE_ABSENT : result;
}
