/* lag.c - how an index differs from history. */
#include "lag.h"

#include <stdlib.h>

#include "card.h"
#include "news/base/os.h"
#include "news/base/table.h"

/* So much of history, before a position, goes into its mark. */
#define MARKED_BYTES 256

int
position_load(struct db *db, struct position *p, struct error *err)
{
	int64_t covered;

	if (db_number(db, "SELECT covered FROM position", &covered, err) == -1)
		return -1;
	p->covered = (uint64_t)covered;
	return db_number(db, "SELECT mark FROM position", &p->mark, err);
}

int
position_save(struct db *db, struct position p, struct error *err)
{
	return db_run(db, "UPDATE position SET covered = ?, mark = ?",
	    ARGUMENTS(NUMBER(p.covered), NUMBER(p.mark)), err);
}

static int
compare_hashes(const void *a, const void *b)
{
	return COMPARE(((const struct serial *)a)->hash,
	    ((const struct serial *)b)->hash);
}

void
serials_add(struct serials *s, int64_t hash, int64_t serial)
{
	s->v = mem_grow(s->v, s->count, &s->room, sizeof *s->v);
	s->v[s->count++] = (struct serial){ hash, serial, false };
}

void
serials_sort(struct serials *s)
{
	mem_sort(s->v, s->count, sizeof *s->v, compare_hashes);
}

int
serials_load(struct serials *s, struct db *db, const char *sql,
    struct error *err)
{
	struct rows r = db_select(db, sql, NO_ARGUMENTS);
	int more;

	s->count = 0;
	while ((more = rows_next(&r, err)) == 1)
		serials_add(s, rows_number(&r, 0), rows_number(&r, 1));
	serials_sort(s);
	return more;
}

size_t
serials_find(const struct serials *s, int64_t hash)
{
	size_t low = 0, high = s->count;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (s->v[middle].hash < hash)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* Each removal changes the size of LOCKexpire twice: see store_set_removing().
 */
int
lag_begin(struct lag *l, const struct site *site, struct view *view,
    struct error *err)
{
	struct stat lock, history;
	uint64_t facts[3];

	*l = (struct lag){ .site = site };
	if (dir_stat(&site->ctl, LOCK_EXPIRE, &lock, err) == -1 ||
	    dir_stat(&site->ctl, HISTORY_FILE, &history, err) == -1)
		return -1;
	facts[0] = os_mtime(&lock);
	facts[1] = (uint64_t)lock.st_size;
	facts[2] = history.st_ino;
	l->stamp = hash_slice((struct hash_key){ 0, 0 },
	    (struct slice){ (const char *)facts, sizeof facts });
	return view_history_length(view, &l->length, err);
}

void
lag_free(struct lag *l)
{
	free(l->cards.v);
	l->cards = (struct serials){ 0 };
}

int
lag_position(const struct lag *l, uint64_t covered, struct position *p,
    struct error *err)
{
	const size_t len =
	    covered < MARKED_BYTES ? (size_t)covered : MARKED_BYTES;
	char last[MARKED_BYTES];
	ssize_t got = 0;
	struct file f;

	*p = (struct position){ covered, 0 };
	/* Cards of lines beyond it would be made again by one who followed. */
	if (covered < l->known_to)
		return 0;
	if (len > 0) {
		if (file_open(&f, &l->site->ctl, HISTORY_FILE, O_RDONLY, err) ==
		    -1)
			return -1;
		got = file_read_at(&f, last, len, covered - len, err);
		file_drop(&f);
		if (got == -1)
			return -1;
	}
	p->mark = (int64_t)(hash_slice((struct hash_key){ l->stamp, covered },
				(struct slice){ last, (size_t)got }) >>
		      1) |
	    1;
	return 0;
}

/* A restored article's line replaces an earlier one, which may have a card. */
static int
note_restore(void *restored, struct slice line, uint64_t offset,
    struct error *err)
{
	(void)offset;
	(void)err;
	*(bool *)restored |= slice_search(line, "~" NOTE_UNFED) < line.len;
	return 0;
}

int
lag_follows(struct lag *l, struct position p, struct error *err)
{
	bool restored = false;
	struct position now;

	if (p.covered > l->length)
		return 0;
	if (lag_position(l, p.covered, &now, err) == -1)
		return -1;
	if (now.mark != p.mark)
		return 0;
	l->from = p.covered;
	return history_each(l->site, l->from, l->length, note_restore,
		   &restored, err) == -1 ?
	    -1 :
	    !restored;
}

struct comparison {
	struct lag *lag;
	struct buf links;
};

static struct serial *
card_of(const struct lag *l, int64_t digest)
{
	const size_t i = serials_find(&l->cards, digest);

	return i < l->cards.count && l->cards.v[i].hash == digest ?
	    &l->cards.v[i] :
	    NULL;
}

static int
compare_line(void *context, struct slice line, uint64_t offset,
    struct error *err)
{
	struct comparison *c = context;
	struct lag *l = c->lag;
	struct serial *card;
	struct histline h;

	(void)err;
	if (!histline_parse(line, &h))
		return 0;
	if ((card = card_of(l, card_digest(&h, &c->links))) != NULL) {
		card->flag = true;
		l->known_to = offset + line.len;
	} else if (c->links.len > 0 && offset < l->from) {
		l->from = offset;
	}
	return 0;
}

int
lag_compare(struct lag *l, struct db *db, struct error *err)
{
	struct comparison c = { .lag = l };
	int result;

	l->cards.count = 0;
	l->from = l->known_to = 0;
	if (db != NULL &&
	    serials_load(&l->cards, db, "SELECT digest, serial FROM article",
		err) == -1)
		return -1;
	if (l->cards.count == 0)
		return 0;
	l->from = l->length;
	result = history_each(l->site, 0, l->length, compare_line, &c, err);
	buf_free(&c.links);
	return result;
}

bool
lag_has(const struct lag *l, int64_t digest)
{
	const struct serial *card = card_of(l, digest);

	return card != NULL && card->flag;
}
