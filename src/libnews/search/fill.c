/*
 * fill.c - putting articles into an index.
 *
 * One thread reads history, reads and decodes the articles, and folds their
 * words; the caller's gives them to SQLite, a bundle at a time.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "card.h"
#include "news/base/os.h"
#include "news/base/parallel.h"
#include "news/base/progress.h"
#include "news/search/text.h"
#include "news/search/words.h"
#include "writing.h"

#define BUNDLES 4
#define BUNDLE_WEIGHT (256 * KIB)
/* Of words.  It bounds what one takedown costs. */
#define STRETCH_BYTES (64 * MIB)

struct item {
	struct card card;
	struct slice subject, from, body, groups; /* folded */
	uint64_t offset;			  /* of its line */
	struct item *next;
};

struct bundle {
	struct item *first, *last;
	struct arena arena;
};

struct stretch {
	int64_t id, used, bytes, oldest, newest;
};

struct filler {
	const struct lag *lag;
	struct pipeline pipeline;
	struct bundle bundles[BUNDLES];

	/* The reading thread's. */
	struct view *view;
	struct buf article, links, refs, value, words;
	struct text text;
	atomic_size_t unread;

	/* The caller's. */
	struct db *db;
	struct filling *job;
	struct stretch stretch;
	struct buf sql;
	struct serials mentions;     /* of this stretch, not yet written */
	uint64_t reached, committed; /* an offset, and a count of articles */
};

static struct slice
keep_words(struct filler *f, struct bundle *b, struct slice text)
{
	f->words.len = 0;
	words_fold(&f->words, text);
	return arena_copy(&b->arena, buf_slice(&f->words));
}

static struct slice
keep_header(struct filler *f, struct bundle *b, const char *name)
{
	f->value.len = 0;
	text_header(&f->value, buf_slice(&f->article), name);
	return keep_words(f, b, buf_slice(&f->value));
}

static struct slice
keep_groups(struct filler *f, struct bundle *b)
{
	struct histlink l;

	f->words.len = 0;
	for (struct slice rest = buf_slice(&f->links);
	     histline_next(&rest, &l);)
		card_add_group_word(&f->words, l.link.group);
	return arena_copy(&b->arena, buf_slice(&f->words));
}

static void
bundle_add(struct filler *f, struct bundle *b, struct card card,
    uint64_t offset)
{
	struct item *item = arena_alloc(&b->arena, sizeof *item);

	*item = (struct item){ .card = card, .offset = offset };
	item->card.refs = arena_copy(&b->arena, card.refs);
	item->card.links = arena_copy(&b->arena, buf_slice(&f->links));
	item->subject = keep_header(f, b, "Subject");
	item->from = keep_header(f, b, "From");
	item->groups = keep_groups(f, b);
	text_decode(&f->text, buf_slice(&f->article));
	for (size_t i = 0; i < f->text.count; i++) {
		buf_add_char(&f->text.body, '\n');
		buf_add(&f->text.body, f->text.attachments[i].name);
	}
	item->body = keep_words(f, b, buf_slice(&f->text.body));
	*(b->first == NULL ? &b->first : &b->last->next) = item;
	b->last = item;
}

static int
read_line(void *context, struct slice line, uint64_t offset, struct error *err)
{
	struct filler *f = context;
	struct bundle *b = &f->bundles[pipeline_filling(&f->pipeline)];
	struct card card = { 0 };
	struct histline h;
	int result;

	if (!histline_parse(line, &h))
		return 0;
	card.digest = card_digest(&h, &f->links);
	if (f->links.len == 0 || lag_has(f->lag, card.digest))
		return 0;
	result = view_read_any(f->view, h.links, SIZE_MAX, &f->article, err);
	if (result != 0) {
		f->unread++;
		return result == -1 ? -1 : 0;
	}
	card.key = card_key(h.id);
	card_describe(&card, buf_slice(&f->article), h.arrival, &f->refs);
	bundle_add(f, b, card, offset);
	if (b->arena.used < BUNDLE_WEIGHT)
		return 0;
	return pipeline_hand_over(&f->pipeline, err) == -1 ?
	    -1 :
	    pipeline_await_room(&f->pipeline, 1, err);
}

static int
read_all(void *context, struct error *err)
{
	struct filler *f = context;
	const struct lag *l = f->lag;

	if ((f->view = view_open(l->site, STORE_IN_ORDER, err)) == NULL ||
	    history_each(l->site, l->from, l->length, read_line, f, err) == -1)
		return -1;
	return pipeline_hand_over(&f->pipeline, err);
}

/* Put the name of the stretch's table for each @. */
static const char *
with_table(struct filler *f, const char *sql)
{
	f->sql.len = 0;
	for (struct slice rest = slice_of(sql); rest.len > 0;) {
		buf_add(&f->sql, slice_cut(&rest, '@'));
		if (rest.len > 0) {
			buf_add_string(&f->sql, "words_");
			buf_add_number(&f->sql, (uint64_t)f->stretch.id);
		}
	}
	return buf_string(&f->sql);
}

static bool
is_full(const struct filler *f)
{
	return f->stretch.used >= f->job->stretch ||
	    f->stretch.bytes >= (int64_t)STRETCH_BYTES;
}

static int
load_stretch(struct filler *f, struct error *err)
{
	struct rows r = db_select(f->db,
	    "SELECT id, used, bytes, oldest, newest FROM stretch ORDER BY id DESC LIMIT 1",
	    NO_ARGUMENTS);
	const int found = rows_next(&r, err);

	f->stretch = (struct stretch){ .id = f->job->first_stretch };
	if (found == 1)
		f->stretch = (struct stretch){ rows_number(&r, 0),
			rows_number(&r, 1), rows_number(&r, 2),
			rows_number(&r, 3), rows_number(&r, 4) };
	return found == -1 ? -1 : 0;
}

static void
note_mentions(struct filler *f, const struct card *c)
{
	struct slice refs = c->refs;
	int64_t key = c->key;

	do
		serials_add(&f->mentions, key, c->serial);
	while (card_next_ref(&refs, &key));
}

/* Keys are hashes.  In order, they visit each page of a large table once. */
static int
save_stretch(struct filler *f, struct error *err)
{
	const struct stretch *s = &f->stretch;
	struct serials *m = &f->mentions;

	serials_sort(m);
	for (size_t i = 0; i < m->count; i++)
		if (db_run(f->db, "INSERT OR IGNORE INTO mention VALUES (?, ?)",
			ARGUMENTS(NUMBER(m->v[i].hash), NUMBER(m->v[i].serial)),
			err) == -1)
			return -1;
	m->count = 0;
	return s->used == 0 ?
	    0 :
	    db_run(f->db, "REPLACE INTO stretch VALUES (?, ?, ?, ?, ?)",
		ARGUMENTS(NUMBER(s->id), NUMBER(s->used), NUMBER(s->bytes),
		    NUMBER(s->oldest), NUMBER(s->newest)),
		err);
}

/* An article that could not be read spoils the mark, and so is tried again. */
static int
commit(struct filler *f, uint64_t covered, struct error *err)
{
	f->committed = f->job->added;
	if (lag_position(f->lag, covered, &f->job->position, err) == -1 ||
	    position_save(f->db,
		f->unread > 0 ? (struct position){ covered, 0 } :
				f->job->position,
		err) == -1)
		return -1;
	return db_script(f->db, "COMMIT", err);
}

/*
 * A stretch that will get no more is merged, so that a word is in one place.  A
 * commit writes nearly all of `mention', so they come ever more seldom.
 */
static int
next_stretch(struct filler *f, uint64_t covered, struct error *err)
{
	if (db_script(f->db,
		with_table(f, "INSERT INTO @ (@) VALUES ('optimize')"),
		err) == -1 ||
	    save_stretch(f, err) == -1)
		return -1;
	f->stretch = (struct stretch){ .id = f->stretch.id + 1 };
	if (f->job->added - f->committed < f->committed / 2)
		return 0;
	if (commit(f, covered, err) == -1)
		return -1;
	return db_script(f->db, "BEGIN", err);
}

/*
 * The words come folded, so the plainest tokenizer will do.  FTS5 gathers a
 * megabyte of them before it writes; with more, it has far less to merge.
 */
static int
create_table(struct filler *f, struct error *err)
{
	return db_script(f->db,
	    with_table(f,
		"CREATE VIRTUAL TABLE @ USING fts5 (body, subject, author, groups,"
		"  content = '', columnsize = 0, tokenize = ascii);"
		"INSERT INTO @ (@, rank) VALUES ('hashsize', 24000000)"),
	    err);
}

static int
add_item(struct filler *f, struct item *item, struct error *err)
{
	struct stretch *s = &f->stretch;
	const int64_t date = item->card.date;

	if ((is_full(f) && next_stretch(f, item->offset, err) == -1) ||
	    (s->used == 0 && create_table(f, err) == -1))
		return -1;
	item->card.serial = s->id << SERIAL_BITS | s->used;
	if (card_add(f->db, &item->card, err) == -1 ||
	    db_run(f->db,
		with_table(f,
		    "INSERT INTO @ (rowid, subject, author, body, groups) VALUES (?, ?, ?, ?, ?)"),
		ARGUMENTS(NUMBER(s->used), TEXT(item->subject),
		    TEXT(item->from), TEXT(item->body), TEXT(item->groups)),
		err) == -1)
		return -1;
	note_mentions(f, &item->card);
	if (s->used == 0 || date < s->oldest)
		s->oldest = date;
	if (s->used == 0 || date > s->newest)
		s->newest = date;
	s->used++;
	s->bytes +=
	    (int64_t)(item->subject.len + item->from.len + item->body.len);
	f->job->added++;
	return 0;
}

static int
add_bundle(void *context, size_t slot, struct error *err)
{
	struct filler *f = context;
	struct bundle *b = &f->bundles[slot];

	for (struct item *item = b->first; item != NULL; item = item->next) {
		if (f->job->deadline > 0 && os_millis() >= f->job->deadline) {
			f->reached = item->offset;
			return 0;
		}
		if (f->job->deadline == 0)
			progress_show("indexing", item->offset, f->lag->length);
		if (add_item(f, item, err) == -1)
			return -1;
	}
	arena_free(&b->arena);
	b->first = NULL;
	return 1;
}

int
fill_index(struct db *db, const struct lag *lag, struct filling *job,
    struct error *err)
{
	struct filler f = {
		.lag = lag, .db = db, .job = job, .reached = lag->length
	};
	int result = load_stretch(&f, err);

	f.pipeline = (struct pipeline){
		.fill = read_all, .context = &f, .slots = BUNDLES
	};
	if (result == 0 && lag->from < lag->length)
		result = pipeline_run(&f.pipeline, add_bundle, &f, err);
	if (result != -1 && (result = save_stretch(&f, err)) == 0)
		result = commit(&f, f.reached, err);
	job->unread = f.unread;
	for (size_t i = 0; i < BUNDLES; i++)
		arena_free(&f.bundles[i].arena);
	free(f.mentions.v);
	view_close(f.view);
	text_free(&f.text);
	buf_free(&f.article);
	buf_free(&f.links);
	buf_free(&f.refs);
	buf_free(&f.value);
	buf_free(&f.words);
	buf_free(&f.sql);
	return result == -1 ? -1 : f.reached < lag->length;
}
