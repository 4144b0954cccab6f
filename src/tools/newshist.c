/* newshist - say what became of articles.  See newshist(1). */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sysexits.h>
#include <unistd.h>

#include "news/cancel.h"
#include "news/date.h"
#include "news/history.h"
#include "news/index.h"
#include "news/os.h"
#include "news/program.h"
#include "news/progress.h"
#include "news/queue.h"
#include "news/spool.h"
#include "news/stop.h"
#include "news/table.h"
#include "news/turn.h"

#define EX_UNKNOWN 1
/* IDs sought in one turn; then the microseconds left for whoever waits. */
#define ROUND 5000
#define BETWEEN_TURNS 1000

static const char help[] =
    "usage: newshist [-a | -t] [message-id ...]\n"
    "\n"
    "Say what became of articles; exit 1 if one is unknown.  The brackets of an\n"
    "ID may be left out.  With no ID, they are read from stdin.\n"
    "  -a  print the article instead\n"
    "  -t  print a line of five fields: ID, state, arrival, files, feeds\n";

/* One ID, however often it was asked for. */
struct query {
	struct slice id;
	bool known, cancel_waits;
	struct histline entry;
	struct buf feeds;      /* for which it is queued, each after a space */
	const char *last_feed; /* of those */
};

struct inquiry {
	struct site site;
	struct query **asked; /* in order, with any repeats */
	size_t count, room;
	struct table by_id, by_link;
	struct arena arena;
	uint64_t length;  /* of history */
	const char *feed; /* whose queue is being read */
	struct buf text;
	int status;
};

static struct query *
find_query(const struct inquiry *in, struct slice id)
{
	char folded[MSGID_MAX];

	return table_get(&in->by_id, msgid_fold(id, folded));
}

static void
ask(struct inquiry *in, struct slice given)
{
	char folded[MSGID_MAX];
	struct query *q;

	in->text.len = 0;
	buf_add_string(&in->text, slice_starts(given, "<") ? "" : "<");
	buf_add(&in->text, given);
	buf_add_string(&in->text, slice_ends(given, ">") ? "" : ">");
	if ((q = find_query(in, buf_slice(&in->text))) == NULL) {
		q = arena_alloc(&in->arena, sizeof *q);
		*q = (struct query){ 0 };
		q->id = arena_copy(&in->arena, buf_slice(&in->text));
		(void)table_add(&in->by_id,
		    arena_copy(&in->arena, msgid_fold(q->id, folded)), q);
	}
	in->asked =
	    mem_grow(in->asked, in->count, &in->room, sizeof(struct query *));
	in->asked[in->count++] = q;
}

static void
ask_words(struct inquiry *in, struct slice words)
{
	for (struct slice word; (word = slice_word(&words)).len > 0;)
		ask(in, word);
}

static int
ask_stdin(struct inquiry *in, struct error *err)
{
	char name[] = "standard input";
	const struct file input = { STDIN_FILENO, name };
	struct stream s;
	struct slice line;
	int result;

	stream_from_pipe(&s, &input);
	while ((result = stream_line(&s, &line, err)) == 1)
		ask_words(in, line);
	stream_free(&s);
	return result;
}

static struct slice
link_key(struct inquiry *in, struct link link)
{
	in->text.len = 0;
	link_format(&in->text, link, '/');
	return buf_slice(&in->text);
}

static void
answer(struct inquiry *in, struct query *q, struct slice line)
{
	struct histlink l;

	q->known = histline_parse(arena_copy(&in->arena, line), &q->entry);
	for (struct slice rest = q->entry.links;
	     q->known && histline_next(&rest, &l);)
		if (l.state == LINK_LIVE)
			(void)table_add(&in->by_link,
			    arena_copy(&in->arena, link_key(in, l.link)), q);
}

/* In one turn, seek the IDs from *next on for which there is time. */
static int
seek_some(struct inquiry *in, struct index *x, size_t *next, struct error *err)
{
	int result = turn_begin(&in->site, err);

	if (result == 0)
		result = index_update(x, err);
	for (size_t n = 0; n < ROUND && *next < in->count && result != -1;
	     n++) {
		struct query *q = in->asked[(*next)++];
		struct index_hit hit;

		if (!q->known &&
		    (result = index_find(x, q->id, &hit, err)) == 1)
			answer(in, q, hit.line);
	}
	turn_end(&in->site);
	return result;
}

static int
seek_in_index(struct inquiry *in, struct error *err)
{
	struct index *x = index_new(&in->site);
	int result = 0;

	for (size_t next = 0; next < in->count && result != -1;) {
		if (next > 0)
			os_pause(BETWEEN_TURNS);
		result = seek_some(in, x, &next, err);
	}
	index_free(x);
	return result;
}

static int
look_at_history(
    void *context, struct slice line, uint64_t offset, struct error *err)
{
	struct inquiry *in = context;
	struct query *q =
	    find_query(in, slice_head(line, slice_find(line, '\t')));

	(void)err;
	progress_show("reading history", offset, in->length);
	if (q != NULL && !q->known)
		answer(in, q, line);
	return 0;
}

static int
read_history(struct inquiry *in, struct error *err)
{
	if (history_length(&in->site, &in->length, err) == -1)
		return -1;
	if (in->length == 0 || (in->site.ours && seek_in_index(in, err) != -1))
		return 0;
	/* The text is the truth, and reading it needs no lock and no space. */
	return history_each(&in->site, 0, UINT64_MAX, look_at_history, in, err);
}

static int
look_at_queue(void *context, struct slice line, struct error *err)
{
	struct inquiry *in = context;
	const struct slice word = slice_word(&line);
	struct query *q = NULL;
	struct spool_name n;
	struct link link;

	if (slice_starts(word, "<"))
		q = find_query(in, word);
	else if (spool_parse_name(&in->site, word, &n, &link))
		q = table_get(&in->by_link, link_key(in, link));
	if (q != NULL && q->last_feed != in->feed) {
		buf_printf(&q->feeds, " %s", in->feed);
		q->last_feed = in->feed;
	}
	return stop_check(err);
}

/* Trouble here is reported, but withholds no other part of the answer. */
static void
read_what_waits(struct inquiry *in)
{
	struct waiting *cancels = waiting_new(&in->site);
	struct queue_list queues;
	struct error err;

	if (queue_list(&in->site, &queues, &err) == -1)
		in->status = program_report(NULL, &err);
	for (size_t i = 0; i < queues.count && !stop_requested(); i++) {
		in->feed = arena_copy(&in->arena, slice_of(queues.v[i].feed)).p;
		if (queue_each(&in->site, queues.v[i].name, look_at_queue, in,
			&err) == -1)
			in->status = program_report(NULL, &err);
	}
	if (waiting_update(cancels, &err) == -1)
		in->status = program_report(NULL, &err);
	for (size_t i = 0; i < in->count; i++)
		in->asked[i]->cancel_waits =
		    waiting_names(cancels, in->asked[i]->id);
	queue_list_free(&queues);
	waiting_free(cancels);
}

static const char *
state_of(const struct query *q)
{
	const struct histline *h = &q->entry;

	if (!q->known)
		return q->cancel_waits ? "cancel-waits" : "unknown";
	if (histline_has(h, LINK_LIVE))
		return "filed";
	if (histline_has(h, LINK_CANCELLED) ||
	    slice_is(h->note, NOTE_CANCELLED))
		return "cancelled";
	if (slice_is(h->note, NOTE_REFUSED))
		return "refused";
	/* C News gave no size to what it never filed, and once to nothing. */
	return h->links.len > 0 || h->size > 0 ? "expired" : "seen";
}

/* A dead link has lost its first byte.  Restore it, if just one group fits. */
static void
restore_initial(struct site *site, char *name, size_t len)
{
	struct error ignored; /* the question mark will do */
	const struct active *active = turn_active(site, &ignored);
	unsigned fits = 0;
	char initial = '?';

	for (char c = '!'; active != NULL && c <= '~'; c++) {
		name[0] = c;
		if (active_find(active, (struct slice){ name, len }) != NULL) {
			initial = c;
			fits++;
		}
	}
	name[0] = (char)(fits == 1 ? initial : '?');
}

/* Set in->text to the links in a state, each after a space; are there any? */
static bool
list_links(struct inquiry *in, const struct query *q, enum link_state state)
{
	struct slice rest = q->entry.links;
	struct histlink l;

	in->text.len = 0;
	while (q->known && histline_next(&rest, &l)) {
		const size_t start = in->text.len + 1;

		if (l.state != state)
			continue;
		buf_add_char(&in->text, ' ');
		link_format(&in->text, l.link, '/');
		if (state != LINK_LIVE)
			restore_initial(
			    &in->site, in->text.p + start, l.link.group.len);
	}
	return buf_string(&in->text)[0] != '\0';
}

static void
print_date(struct inquiry *in, const char *label, int64_t when)
{
	in->text.len = 0;
	date_format(&in->text, when);
	program_print("  %s %s", label, buf_string(&in->text));
}

static void
print_words(struct inquiry *in, struct query *q)
{
	const struct histline *h = &q->entry;
	const struct slice state = slice_of(state_of(q));

	if (!q->known) {
		program_print("%s: not in history%s", q->id.p,
		    q->cancel_waits ? "; a cancel waits for it" : "");
		return;
	}
	program_print("%.*s: %s%s", SLICE_ARGS(h->id), state.p,
	    slice_is(state, "refused")	? ", as not wanted here" :
		slice_is(state, "seen") ? ", but not in the spool" :
					  "");
	print_date(in,
	    slice_is(h->note, NOTE_IMPORTED) ? "imported" : "arrived",
	    h->arrival);
	if (h->expires != 0)
		print_date(in, "asks to expire", h->expires);
	if (h->size > 0)
		program_print("  %" PRIu64 " bytes", h->size);
	if (list_links(in, q, LINK_LIVE))
		program_print("  filed as%s", in->text.p);
	if (list_links(in, q, LINK_EXPIRED))
		program_print("  expired from%s", in->text.p);
	if (list_links(in, q, LINK_CANCELLED))
		program_print("  cancelled from%s", in->text.p);
	if (q->feeds.len > 0)
		program_print("  still queued for%s", buf_string(&q->feeds));
}

/* program_finish() notices a failure. */
static void
put(struct slice text)
{
	progress_clear();
	if (text.len > 0)
		(void)fwrite(text.p, 1, text.len, stdout);
}

static void
add_field(struct buf *line, struct slice field, char end)
{
	field = slice_trim(field);
	buf_add_printable(line, field.len > 0 ? field : slice_of("-"));
	buf_add_char(line, end);
}

static void
print_terse(struct inquiry *in, struct query *q)
{
	struct buf line = { 0 };

	add_field(&line, q->known ? q->entry.id : q->id, '\t');
	add_field(&line, slice_of(state_of(q)), '\t');
	if (q->known)
		buf_printf(&line, "%" PRId64 "\t", q->entry.arrival);
	else
		buf_add_string(&line, "-\t");
	(void)list_links(in, q, LINK_LIVE);
	add_field(&line, buf_slice(&in->text), '\t');
	add_field(&line, buf_slice(&q->feeds), '\n');
	put(buf_slice(&line));
	buf_free(&line);
}

/* Of the control characters, only tabs and newlines reach a terminal. */
static void
put_safely(struct slice text)
{
	struct buf safe = { 0 };

	while (text.len > 0) {
		size_t n = 0;

		while (n < text.len && text.p[n] != '\t' && text.p[n] != '\n')
			n++;
		buf_add_printable(&safe, slice_head(text, n));
		buf_add(&safe, slice_head(slice_from(text, n), 1));
		text = slice_from(text, n + 1);
	}
	put(buf_slice(&safe));
	buf_free(&safe);
}

static void
print_article(struct inquiry *in, struct query *q)
{
	struct slice rest = q->entry.links;
	struct histlink l;
	struct error err;
	int result = FILE_ABSENT;

	while (q->known && result == FILE_ABSENT && histline_next(&rest, &l))
		if (l.state == LINK_LIVE)
			result = spool_load(
			    &in->site, l.link, SIZE_MAX, &in->text, &err);
	if (result == 0) {
		(isatty(STDOUT_FILENO) ? put_safely : put)(
		    buf_slice(&in->text));
	} else if (result == -1) {
		in->status = program_report(NULL, &err);
	} else {
		program_warn("%s has no text here: %s", q->id.p,
		    slice_is(slice_of(state_of(q)), "filed") ?
			"its file is missing; run newscheck" :
			state_of(q));
		if (in->status == EX_OK)
			in->status = EX_UNKNOWN;
	}
}

typedef void printer(struct inquiry *in, struct query *q);

static int
inquire(struct inquiry *in, char **ids, printer *print, struct error *err)
{
	if (site_open(&in->site, err) == -1 ||
	    (*ids == NULL && ask_stdin(in, err) == -1))
		return -1;
	for (; *ids != NULL; ids++)
		ask(in, slice_trim(slice_of(*ids)));
	if (read_history(in, err) == -1)
		return -1;
	if (print != print_article)
		read_what_waits(in);
	for (size_t i = 0; i < in->count && !ferror(stdout); i++) {
		if (stop_check(err) == -1)
			return -1;
		print(in, in->asked[i]);
		if (!in->asked[i]->known && in->status == EX_OK)
			in->status = EX_UNKNOWN;
	}
	return 0;
}

int
main(int argc, char **argv)
{
	struct inquiry in = { 0 };
	printer *print = print_words;
	struct error err;

	program_start("newshist", help, argc, argv);
	for (int c; (c = getopt(argc, argv, "at")) != -1;)
		if (c != '?' && print == print_words)
			print = c == 'a' ? print_article : print_terse;
		else
			program_usage();
	if (inquire(&in, argv + optind, print, &err) == -1)
		in.status = program_report(NULL, &err);

	for (size_t i = 0; i < in.count; i++)
		buf_free(&in.asked[i]->feeds);
	free(in.asked);
	table_free(&in.by_id);
	table_free(&in.by_link);
	arena_free(&in.arena);
	buf_free(&in.text);
	site_close(&in.site);
	return program_finish(in.status);
}
