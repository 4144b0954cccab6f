/*
 * mkbatch - write a seeded batch of invented news to stdout.
 *
 * The file groups lists the groups to post to, busiest first.  Articles are
 * numbered from -f, so batches whose numbers differ share no Message-ID.
 * They are dated in the day before -t, and -p percent of them go to the
 * first group alone, on top of its natural share.
 *
 * The file plan gets a line for each article, which is all that the floor
 * and the checks need: its offset in the batch, its size, its number, and its
 * groups.
 */
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <time.h>
#include <unistd.h>

#include "bench.h"

enum {
	WORDS = 10000,
	WORD_SIZE = 16,
	LINES = 150000, /* far more text than a compressor looks back over */
	LINE_SIZE = 96,
	WRAP = 64,
	HOSTS = 600,
	POSTERS = 20000,
	MAX_BODY_LINES = 2000,
	ARTICLE_SIZE = 256 * 1024,
	DAY = 24 * 60 * 60,
};

/* Body lengths are log-normal; these make the mean article 3.1 KB. */
static const double median_lines = 27, spread = 0.9;

static const char *const common_words[] = { "the", "to", "of", "a", "and", "I",
	"is", "in", "that", "it", "you", "for", "have", "not", "on", "be",
	"this", "with", "are", "as", "or", "was", "but", "they", "if", "from",
	"at", "can", "would", "there", "what", "about", "all", "one", "will",
	"my", "some", "which", "any", "people", "just", "know", "think" };

/* Roughly as often as in English. */
static const char vowels[] = "aaaeeeeeiiiooouy";
static const char consonants[] =
    "bbcccdddffgghhhjklllmmnnnnppqrrrrssssttttvwwxz";

#define COUNT(array) (sizeof(array) / sizeof(array)[0])

/* All that articles are made from. */
static struct {
	uint64_t random;
	struct lines groups;
	struct zipf group_rank, word_rank, host_rank, poster_rank;
	char word[WORDS][WORD_SIZE];
	char line[LINES][LINE_SIZE];
} world;

/* The article being written. */
static struct {
	char text[ARTICLE_SIZE];
	size_t size;
} article;

static size_t
below(size_t limit)
{
	return random_below(&world.random, limit);
}

static void
append(char *to, size_t size, const char *text)
{
	size_t used = strlen(to);

	(void)snprintf(to + used, size - used, "%s", text);
}

static void
invent_word(char *word, size_t length)
{
	for (size_t i = 0; i < length; i++) {
		bool after_vowel = i > 0 && strchr(vowels, word[i - 1]) != NULL;
		bool vowel = below(4) < (after_vowel ? 1U : 2U);
		const char *letters = vowel ? vowels : consonants;

		word[i] = letters[below(strlen(letters))];
	}
}

/* As in English, the rarer a word, the longer. */
static void
invent_words(void)
{
	for (size_t i = 0; i < COUNT(common_words); i++)
		append(world.word[i], WORD_SIZE, common_words[i]);
	for (size_t i = COUNT(common_words); i < WORDS; i++)
		invent_word(world.word[i], 4 + below(i < 1000 ? 5 : 8));
}

static const char *
any_word(void)
{
	return world.word[zipf_draw(&world.word_rank, &world.random)];
}

static void
invent_lines(void)
{
	for (size_t i = 0; i < LINES; i++) {
		char *line = world.line[i];

		append(line, LINE_SIZE, any_word());
		while (strlen(line) < WRAP) {
			size_t pause = below(16);

			append(line, LINE_SIZE,
			    pause == 0 ? ". " : (pause == 1 ? ", " : " "));
			append(line, LINE_SIZE, any_word());
		}
	}
}

/* A word that always goes with this key, for naming hosts and people. */
static const char *
name(size_t key)
{
	return world.word[100 + key % (WORDS - 100)];
}

__attribute__((format(printf, 1, 2))) static void
put(const char *format, ...)
{
	size_t room = ARTICLE_SIZE - article.size;
	va_list args;

	va_start(args, format);
	int n = vsnprintf(article.text + article.size, room, format, args);
	va_end(args);
	if (n < 0 || (size_t)n >= room) {
		errno = EOVERFLOW;
		die("write", "article");
	}
	article.size += (size_t)n;
}

static void
put_path(size_t poster)
{
	put("Path: upstream.example.net");
	for (size_t hops = 3 + below(6); hops > 0; hops--)
		put("!news.%s.example",
		    name(zipf_draw(&world.host_rank, &world.random)));
	put("!%s.example!not-for-mail\n", name(poster / 4));
}

static void
put_date(time_t when)
{
	struct tm tm;
	char date[64];

	if (gmtime_r(&when, &tm) == NULL ||
	    strftime(date, sizeof date, "%a, %d %b %Y %H:%M:%S", &tm) == 0)
		die("format", "date");
	put("Date: %s +0000\n", date);
}

static void
put_id(size_t serial, size_t poster)
{
	put("<%06zx$%zu@%s.example>", below(1 << 24), serial, name(poster / 4));
}

/* The fields that say what thread this is; most articles are follow-ups. */
static void
put_thread(size_t serial)
{
	size_t depth = below(3) == 0 ? 0 : 1 + below(5);
	int length = 20 + (int)below(30);
	const char *subject = world.line[below(LINES)];

	put("Subject: %s%.*s?\n", depth > 0 ? "Re: " : "", length, subject);
	if (depth == 0)
		return;
	put("References:");
	for (; depth > 0; depth--) {
		size_t parent = below(serial);

		put(" ");
		put_id(parent, below(POSTERS));
	}
	put("\n");
}

static void
put_poster(size_t poster)
{
	const char *host = name(poster / 4), *login = name(poster + 7000);

	put("From: %s %s <%s@%s.example>\n", login, name(poster * 3), login,
	    host);
	put("Organization: The %s %s of %s\n", name(poster / 4 + 1),
	    name(poster / 4 + 2), host);
	put("User-Agent: %s/%zu.%zu (Unix)\n", name(poster % 12), poster % 3,
	    poster % 7);
	put("MIME-Version: 1.0\nContent-Type: text/plain; charset=%s\n",
	    poster % 3 == 0 ? "us-ascii" : "UTF-8");
}

static size_t
draw_body_lines(void)
{
	/* Box and Muller's way from two uniform numbers to a normal one. */
	double radius = sqrt(-2 * log(random_unit(&world.random)));
	double normal = radius * cos(2 * acos(-1) * random_unit(&world.random));

	return (size_t)fmin(1 + median_lines * exp(spread * normal),
	    MAX_BODY_LINES);
}

/* Paragraphs, some quoted; some lines repeat what was said above. */
static void
put_body(size_t lines)
{
	size_t first = below(LINES - MAX_BODY_LINES);
	const char *quote = "";

	for (size_t i = 0; i < lines; i++) {
		if (below(8) == 0) {
			quote = below(3) == 0 ? "> " : "";
			put("\n");
		} else {
			size_t which = below(4) == 0 ? below(i) : i;

			put("%s%s\n", quote, world.line[first + which]);
		}
	}
}

static void
write_article(size_t serial, time_t now, size_t percent, FILE *plan)
{
	static size_t offset;
	size_t poster = zipf_draw(&world.poster_rank, &world.random);
	size_t lines = draw_body_lines();
	size_t group[MAX_LINKS] = { 0 }, links = 1;

	if (below(100) >= percent)
		links = draw_groups(&world.group_rank, &world.random, group);
	article.size = 0;
	put_path(poster);
	put_poster(poster);
	for (size_t i = 0; i < links; i++)
		put("%s%s", i == 0 ? "Newsgroups: " : ",",
		    world.groups.line[group[i]]);
	put("\n");
	put_thread(serial);
	put_date(now - (time_t)below(DAY));
	put("Message-ID: ");
	put_id(serial, poster);
	put("\nLines: %zu\n\n", lines);
	put_body(lines);

	int frame = printf("#! rnews %zu\n", article.size);
	if (frame < 0 || fwrite(article.text, article.size, 1, stdout) != 1)
		die("write", "batch");
	offset += (size_t)frame;
	(void)fprintf(plan, "%zu %zu %zu", offset, article.size, serial);
	for (size_t i = 0; i < links; i++)
		(void)fprintf(plan, " %s", world.groups.line[group[i]]);
	(void)fputc('\n', plan);
	offset += article.size;
}

static void
make_world(const char *groups)
{
	world.groups = read_lines(groups);
	if (world.groups.count == 0) {
		errno = EINVAL;
		die("find a group in", groups);
	}
	world.group_rank = zipf_make(world.groups.count);
	world.word_rank = zipf_make(WORDS);
	world.host_rank = zipf_make(HOSTS);
	world.poster_rank = zipf_make(POSTERS);
	invent_words();
	invent_lines();
}

int
main(int argc, char **argv)
{
	static const char synopsis[] = "mkbatch [-f first] [-n articles] "
				       "[-p percent] [-s seed] [-t time] "
				       "groups plan";
	size_t first = 1, count = 50000, percent = 0;
	time_t now = time(NULL);

	for (int c; (c = getopt(argc, argv, "f:n:p:s:t:")) != -1;) {
		if (c == 'f')
			first = number(optarg);
		else if (c == 'n')
			count = number(optarg);
		else if (c == 'p')
			percent = number(optarg);
		else if (c == 's')
			world.random = number(optarg);
		else if (c == 't')
			now = (time_t)number(optarg);
		else
			usage(synopsis);
	}
	if (argc - optind != 2)
		usage(synopsis);
	make_world(argv[optind]);
	world.random += first;

	FILE *plan = open_file(argv[optind + 1], "w");
	for (size_t i = 0; i < count; i++)
		write_article(first + i, now, percent, plan);
	close_file(plan, argv[optind + 1]);
	close_file(stdout, "batch");
	return 0;
}
