/* summary.c - finding one article, and checking it against the site. */
#include "news/format/article.h"
#include "news/history/takedowns.h"
#include "news/search/text.h"
#include "reading.h"
#include "writing.h"

/* Nearly every header ends within this. */
#define USUAL_HEAD (4 * KIB)
/* Of whole articles, in one request. */
#define MOST_KEPT MIB

int
catalog_card(struct catalog *c, int64_t serial, struct card *card,
    struct arena *arena, struct error *err)
{
	const bool recent = serial >> SERIAL_BITS >= PRIVATE_STRETCH;
	const size_t i = serials_find(&c->gone, serial);
	struct histlink l;
	int result;

	if (catalog_check_time(c, err) == -1)
		return -1;
	if (i < c->gone.count && c->gone.v[i].hash == serial)
		return FILE_ABSENT;
	result = card_get(c->parts[recent ? PART_RECENT : PART_KEPT], serial,
	    card, arena, err);
	if (result != 0)
		return result;
	if (c->scope.public && card->unarchived)
		return FILE_ABSENT;
	for (struct slice rest = card->links; histline_next(&rest, &l);)
		if (catalog_has_group(c, l.link.group))
			return 0;
	return FILE_ABSENT;
}

/* Read so many bytes, or all if the header is longer. */
static int
read_head(struct catalog *c, struct link link, size_t most, struct error *err)
{
	const int result = view_read(c->view, link, most, &c->text, err);
	struct slice head, body;

	if (result != 0 || c->text.len < most ||
	    article_split(buf_slice(&c->text), &head, &body))
		return result;
	return view_read(c->view, link, SIZE_MAX, &c->text, err);
}

static struct slice
id_in(const struct buf *article)
{
	return header_find(buf_slice(article), "Message-ID");
}

static struct slice
keep_header(struct catalog *c, const char *name)
{
	c->value.len = 0;
	text_header(&c->value, buf_slice(&c->text), name);
	return arena_copy(&c->arena, buf_slice(&c->value));
}

int
catalog_summary(struct catalog *c, const struct card *card, bool keep,
    struct summary *s, struct error *err)
{
	const size_t room = keep ? MOST_KEPT - c->kept.len : 0;
	const size_t most = room > USUAL_HEAD ? room : USUAL_HEAD;
	struct link *links = arena_alloc(&c->arena,
	    (slice_count(card->links, ' ') + 1) * sizeof *links);
	struct slice rest = card->links;
	struct histlink l;
	int result = catalog_check_time(c, err);

	*s = (struct summary){ .place = place_of(card), .links = links };
	while (result != -1 && histline_next(&rest, &l))
		if (catalog_has_group(c, l.link.group) &&
		    (s->link_count > 0 ||
			((result = read_head(c, l.link, most, err)) == 0 &&
			    card_key(s->id = id_in(&c->text)) == card->key)))
			links[s->link_count++] = l.link;
	if (s->link_count == 0)
		return result == -1 ? -1 : FILE_ABSENT;
	s->id = arena_copy(&c->arena, s->id);
	s->subject = keep_header(c, "Subject");
	s->from = keep_header(c, "From");
	if (c->text.len < room) {
		s->text =
		    (struct slice){ buf_reserve(&c->kept, room), c->text.len };
		buf_add(&c->kept, buf_slice(&c->text));
	}
	return 0;
}

static int
find_in(struct catalog *c, struct db *db, int64_t key, struct summary *s,
    struct error *err)
{
	struct rows r = db_select(db, SELECT_BY_KEY, ARGUMENTS(NUMBER(key)));
	int result = FILE_ABSENT, more = 0;
	struct card card;

	while (result == FILE_ABSENT && (more = rows_next(&r, err)) == 1)
		if ((result = catalog_card(c, rows_number(&r, 0), &card,
			 &c->arena, err)) == 0)
			result = catalog_summary(c, &card, true, s, err);
	return more == -1 ? -1 : result;
}

static int
find(struct catalog *c, struct slice id, struct summary *s, struct error *err)
{
	int result = FILE_ABSENT;

	for (enum part i = 0; i < PARTS && result == FILE_ABSENT; i++)
		if (c->parts[i] != NULL)
			result = find_in(c, c->parts[i], card_key(id), s, err);
	return result == 0 && !msgid_equal(id, s->id) ?
	    FILE_ABSENT :
	    catalog_result(c, result, err);
}

/* Striking a link out costs its group's first byte, so each is tried. */
static bool
was_in_scope(struct catalog *c, struct slice links)
{
	struct histlink l;

	while (histline_next(&links, &l)) {
		c->value.len = 0;
		buf_add(&c->value, l.link.group);
		for (int first = '0'; first <= 'z'; first++) {
			c->value.p[0] = (char)first;
			if (catalog_has_group(c, buf_slice(&c->value)))
				return true;
		}
	}
	return false;
}

/* Once history has lost its groups, only the admin's list can speak for it. */
static int
was_taken_down(struct catalog *c, struct slice id, struct error *err)
{
	struct index_hit hit;
	const int known = view_find(c->view, id, &hit, err);

	if (known == -1)
		return -1;
	if (known == 1 && hit.entry.links.len > 0) {
		if (!was_in_scope(c, hit.entry.links))
			return 0;
		if (histline_is_cancelled(&hit.entry))
			return 1;
	}
	return takedowns_update(&c->takedowns, c->site, NULL, err) == -1 ?
	    -1 :
	    takedowns_has(&c->takedowns, id, err);
}

int
catalog_find(struct catalog *c, struct slice id, struct summary *s,
    struct error *err)
{
	int result = find(c, id, s, err);

	if (result != FILE_ABSENT || !msgid_valid(id))
		return result;
	if ((result = was_taken_down(c, id, err)) == -1)
		return -1;
	return result == 1 ? CATALOG_TAKEN_DOWN : FILE_ABSENT;
}

int
catalog_find_link(struct catalog *c, struct link link, struct summary *s,
    struct error *err)
{
	const int result = catalog_has_group(c, link.group) ?
	    read_head(c, link, USUAL_HEAD, err) :
	    FILE_ABSENT;

	return result != 0 ?
	    result :
	    find(c, arena_copy(&c->arena, id_in(&c->text)), s, err);
}

int
catalog_read(struct catalog *c, const struct summary *s, struct slice *text,
    struct error *err)
{
	int result = FILE_ABSENT;

	if ((*text = s->text).len > 0)
		return 0;
	for (size_t i = 0; i < s->link_count && result == FILE_ABSENT; i++)
		if ((result = view_read(c->view, s->links[i], SIZE_MAX,
			 &c->text, err)) == 0 &&
		    !msgid_equal(id_in(&c->text), s->id))
			result = FILE_ABSENT;
	*text = buf_slice(&c->text);
	return result;
}
