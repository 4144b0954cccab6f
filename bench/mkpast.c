/*
 * mkpast - write a seeded history file to stdout: ours, or with -i INN's.
 *
 * The file groups lists the groups, busiest first.  Every line has its links.
 * The articles arrived in the four days before -t, but for the first -o, the
 * old ones, which arrived six days before it.
 *
 * The file marks gets each group's name and highest number, for active.  The
 * file plan gets a line for each link of an old article, from which the floor
 * can make it as an empty file.
 */
#include <inttypes.h>
#include <stdbool.h>
#include <time.h>
#include <unistd.h>

#include "bench.h"

enum {
	DAY = 24 * 60 * 60
};

struct past {
	uint64_t random;
	struct lines groups;
	struct zipf rank;
	size_t *high;
};

struct entry {
	size_t serial, arrival, links;
	size_t group[MAX_LINKS];
};

static void
print_ours(struct past *p, const struct entry *e)
{
	uint64_t r = random_bits(&p->random);

	(void)printf("<%06" PRIx64 ".%zu@host%" PRIu64 ".past.example>\t"
		     "%zu~-~%" PRIu64,
	    r >> 40, e->serial, r % 5000, e->arrival, 600 + (r >> 16) % 5000);
	for (size_t i = 0; i < e->links; i++)
		(void)printf("%c%s/%zu", i == 0 ? '\t' : ' ',
		    p->groups.line[e->group[i]], p->high[e->group[i]]);
	(void)putchar('\n');
}

/* INN keeps a hash of the ID, and a token for the first link alone. */
static void
print_inn(struct past *p, const struct entry *e)
{
	uint64_t left = random_bits(&p->random),
		 right = random_bits(&p->random);

	(void)printf("[%016" PRIX64 "%016" PRIX64 "]\t%zu~-~%zu\t"
		     "@0500%08zX%08zX0000000000000000@\n",
	    left, right, e->arrival, e->arrival - 60, e->group[0] + 1,
	    p->high[e->group[0]]);
}

static void
write_marks(const struct past *p, const char *path)
{
	FILE *f = open_file(path, "w");

	for (size_t i = 0; i < p->groups.count; i++)
		(void)fprintf(f, "%s %zu\n", p->groups.line[i], p->high[i]);
	close_file(f, path);
}

int
main(int argc, char **argv)
{
	static const char synopsis[] = "mkpast [-i] [-n lines] [-o old] "
				       "[-s seed] [-t time] groups marks plan";
	static struct past p;
	size_t count = 2000000, old = 0, now = (size_t)time(NULL);
	bool inn = false;

	for (int c; (c = getopt(argc, argv, "in:o:s:t:")) != -1;) {
		if (c == 'i')
			inn = true;
		else if (c == 'n')
			count = number(optarg);
		else if (c == 'o')
			old = number(optarg);
		else if (c == 's')
			p.random = number(optarg);
		else if (c == 't')
			now = number(optarg);
		else
			usage(synopsis);
	}
	if (argc - optind != 3)
		usage(synopsis);
	p.groups = read_lines(argv[optind]);
	if (p.groups.count == 0)
		usage(synopsis);
	p.rank = zipf_make(p.groups.count);
	p.high = allocate(p.groups.count, sizeof *p.high);

	FILE *plan = open_file(argv[optind + 2], "w");
	for (size_t n = 0; n < count; n++) {
		double days = n < old ? 6 : 4 - 4 * (double)n / (double)count;
		struct entry e = { .serial = n,
			.arrival = now - (size_t)(days * (double)DAY) };

		e.links = draw_groups(&p.rank, &p.random, e.group);
		for (size_t i = 0; i < e.links; i++) {
			size_t high = ++p.high[e.group[i]];

			if (n < old)
				(void)fprintf(plan, "0 0 %zu %s\n", high,
				    p.groups.line[e.group[i]]);
		}
		(inn ? print_inn : print_ours)(&p, &e);
	}
	close_file(plan, argv[optind + 2]);
	close_file(stdout, "history");
	write_marks(&p, argv[optind + 1]);
	return 0;
}
