/* newsfind - search a site's articles by their words. */
#include <glib.h>
#include <stdlib.h>
#include <sysexits.h>
#include <unistd.h>

#include "news/base/stop.h"
#include "news/base/table.h"
#include "news/cli/program.h"
#include "print.h"

#define NOTHING_FOUND 1
/* Hits are fetched so many at a time, and printed with the index let go. */
#define PAGE 20000
/* Of a query, before its fault. */
#define MOST_SHOWN 50

static const char help[] =
    "usage: newsfind [-t] [-n count] [-f list|ids|json|mbox] query ...\n"
    "\n"
    "Find articles, newest first.  Case and accents do not count.  A query has\n"
    "words, \"phrases\", prefix*, OR, NOT, (brackets), and from:, subject:, body:,\n"
    "group:, id: and date:1993..1994-06.\n"
    "\n"
    "  -f form   a list (the default), Message-IDs, JSON, or the articles as an mbox\n"
    "  -n count  stop after so many hits; with -t, threads\n"
    "  -t        give the whole thread of each hit\n";

struct search {
	struct query query;
	bool threads;
	uint64_t left; /* hits or threads */
	struct printer printer;

	struct catalog *catalog;
	struct find *finds; /* of one page */
	size_t count, room;
	struct table shown; /* the IDs of the threads so far */
	struct arena arena;
};

static enum form
form_option(const char *text)
{
	static const char *const names[] = { [FORM_LIST] = "list",
		[FORM_IDS] = "ids",
		[FORM_JSON] = "json",
		[FORM_MBOX] = "mbox" };
	size_t i = 0;

	while (!slice_is_nocase(slice_of(text), names[i]))
		if (++i == COUNT_OF(names))
			program_usage();
	return (enum form)i;
}

static void
show_fault(struct slice query, size_t where, const struct error *err)
{
	const size_t start = where > MOST_SHOWN ? where - MOST_SHOWN : 0;
	struct buf before = { 0 };

	buf_add_printable(&before, slice_from(slice_head(query, where), start));
	program_warn("%s:", err->text);
	program_warn("  %.*s",
	    SLICE_ARGS(slice_head(slice_from(query, start), 2 * MOST_SHOWN)));
	program_warn("  %*s^", (int)g_utf8_strlen(buf_string(&before), -1), "");
	buf_free(&before);
}

static bool
read_arguments(struct search *s, int argc, char *argv[])
{
	struct buf text = { 0 };
	struct error err;
	size_t where;
	int letter, result;

	/* The + keeps GNU's getopt out of the query, where -word is NOT. */
	while ((letter = getopt(argc, argv, "+f:n:t")) != -1)
		if (letter == 'f')
			s->printer.form = form_option(optarg);
		else if (letter == 't')
			s->threads = true;
		else if (letter != 'n' ||
		    !slice_number(slice_of(optarg), UINT64_MAX, &s->left) ||
		    s->left == 0)
			program_usage();
	if (optind == argc)
		program_usage();
	for (int i = optind; i < argc; i++) {
		/* It would be taken for NOT t, and change the answer. */
		if (i > optind && argv[i][0] == '-' && argv[i][1] != '\0' &&
		    strchr("fnt", argv[i][1]) != NULL &&
		    (argv[i][2] == '\0' || is_digit(argv[i][2]))) {
			program_warn("give %s before the query", argv[i]);
			program_usage();
		}
		buf_printf(&text, "%s%s", i > optind ? " " : "", argv[i]);
	}
	if ((result = query_parse(&s->query, buf_slice(&text), &where, &err)) ==
	    -1)
		show_fault(buf_slice(&text), where, &err);
	buf_free(&text);
	return result == 0;
}

static void
add_find(struct search *s, struct find f)
{
	s->finds = mem_grow(s->finds, s->count, &s->room, sizeof f);
	s->finds[s->count++] = f;
}

static int
add_thread(struct search *s, const struct summary *hit, struct error *err)
{
	const size_t before = s->count;
	struct thread t;
	int result;

	if (table_get(&s->shown, hit->id) != NULL)
		return 0;
	if ((result = catalog_thread(s->catalog, hit, &t, err)) != 0)
		return result == -1 ? -1 : 0;
	if (t.cut)
		program_warn("the thread of %.*s is cut at %d articles",
		    SLICE_ARGS(hit->id), THREAD_MOST);
	for (size_t i = 0; i < t.count; i++)
		if (t.v[i].article != NULL &&
		    table_add(&s->shown,
			arena_copy(&s->arena, t.v[i].article->id), s) == NULL)
			add_find(s,
			    (struct find){ t.v[i].article, t.v[i].depth,
				s->count == before });
	s->left--;
	return 0;
}

/* Returns 1 if there may be more, 0 or -1. */
static int
fetch_page(struct search *s, struct place *below, struct error *err)
{
	/* A thread takes up some hits, so with threads ask for a few times
	 * more. */
	const size_t most =
	    s->left >= PAGE / 4 ? PAGE : (size_t)s->left * (s->threads ? 4 : 1);
	struct page page;

	s->count = 0;
	if (catalog_begin(s->catalog, err) == -1 ||
	    catalog_search(s->catalog, &s->query, *below, most, &page, err) ==
		-1)
		return -1;
	for (size_t i = 0; i < page.count && s->left > 0; i++) {
		*below = page.v[i].place;
		if (!s->threads) {
			add_find(s,
			    (struct find){ .article = &page.v[i].article });
			s->left--;
		} else if (stop_check(err) == -1 ||
		    add_thread(s, &page.v[i].article, err) == -1) {
			return -1;
		}
	}
	return page.more && s->left > 0;
}

static int
find_all(struct search *s, struct error *err)
{
	struct place below = PLACE_TOP;
	int more;

	do {
		more = fetch_page(s, &below, err);
		catalog_end(s->catalog);
		for (size_t i = 0; i < s->count && more != -1; i++)
			if (stop_check(err) == -1 ||
			    print_find(&s->printer, s->catalog, &s->finds[i],
				err) == -1)
				return -1;
	} while (more == 1);
	return more;
}

static int
run(struct search *s)
{
	struct error err;
	struct site site;
	int result = -1,
	    status = EX_IOERR; /* whoever closed the pipe has seen enough */

	if (site_open(&site, &err) == 0 &&
	    (s->catalog = catalog_open(&site, (struct scope){ 0 }, &err)) !=
		NULL)
		result = find_all(s, &err);
	if (print_finish(&s->printer, result, &err) == 0)
		status = s->printer.count > 0 ? EX_OK : NOTHING_FOUND;
	else if (err.cause != EPIPE)
		status = program_report(NULL, &err);
	catalog_close(s->catalog);
	site_close(&site);
	return status;
}

int
main(int argc, char *argv[])
{
	struct search s = { .left = UINT64_MAX };
	int status;

	program_start("newsfind", help, argc, argv);
	status = read_arguments(&s, argc, argv) ? run(&s) : EX_USAGE;
	query_free(&s.query);
	table_free(&s.shown);
	arena_free(&s.arena);
	free(s.finds);
	return program_finish(status);
}
