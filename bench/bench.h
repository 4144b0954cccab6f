/*
 * bench.h - what the benchmark's programs share.  They stand apart from
 * libnews, so that a fault in it cannot bend the yardstick, and any failure
 * ends the process.
 */
#ifndef BENCH_H
#define BENCH_H

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Report errno for an operation on a thing, and exit. */
static inline _Noreturn void
die(const char *operation, const char *thing)
{
	(void)fprintf(stderr, "bench: %s %s: %s\n", operation, thing,
	    strerror(errno));
	exit(EXIT_FAILURE);
}

static inline _Noreturn void
usage(const char *synopsis)
{
	(void)fprintf(stderr, "usage: %s\n", synopsis);
	exit(2);
}

/* Zeroed room for count things. */
static inline void *
allocate(size_t count, size_t size)
{
	void *p = calloc(count + 1, size);

	if (p == NULL)
		die("allocate", "memory");
	return p;
}

/* The value of a string that is all decimal digits. */
static inline size_t
number(const char *text)
{
	char *end;

	errno = 0;
	unsigned long long n = strtoull(text, &end, 10);
	if (errno == 0 && (*text < '0' || *text > '9' || *end != '\0'))
		errno = EINVAL;
	if (errno != 0)
		die("read number", text);
	return (size_t)n;
}

static inline FILE *
open_file(const char *path, const char *mode)
{
	FILE *f = fopen(path, mode);

	if (f == NULL)
		die("open", path);
	return f;
}

/* Close f.  This is where any earlier failure to read or write it shows. */
static inline void
close_file(FILE *f, const char *path)
{
	if (ferror(f) || fclose(f) == EOF)
		die("finish", path);
}

/* A file's lines, without their newlines.  They last until exit. */
struct lines {
	char **line;
	size_t count;
};

static inline struct lines
read_lines(const char *path)
{
	FILE *f = open_file(path, "r");
	struct lines all = { NULL, 0 };
	size_t room = 0;

	for (;;) {
		if (all.count == room) {
			room = 2 * room + 1024;
			char **more = realloc(all.line, room * sizeof *more);
			if (more == NULL)
				die("read", path);
			all.line = more;
		}
		char **next = &all.line[all.count];
		size_t size = 0;

		*next = NULL;
		if (getline(next, &size, f) == -1) {
			free(*next);
			break;
		}
		(*next)[strcspn(*next, "\n")] = '\0';
		all.count++;
	}
	close_file(f, path);
	return all;
}

/* The SplitMix64 generator: a seed gives the same numbers everywhere. */
static inline uint64_t
random_bits(uint64_t *state)
{
	uint64_t z = *state += 0x9e3779b97f4a7c15;

	z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
	z = (z ^ z >> 27) * 0x94d049bb133111eb;
	return z ^ z >> 31;
}

/* A number from 0 to limit - 1. */
static inline size_t
random_below(uint64_t *state, size_t limit)
{
	return limit == 0 ? 0 : (size_t)(random_bits(state) % limit);
}

/* A number between 0 and 1, and never either. */
static inline double
random_unit(uint64_t *state)
{
	return ((double)(random_bits(state) >> 12) + 0.5) * 0x1p-52;
}

/* Zipf's law over count ranks: the nth comes 1/n as often as the first. */
struct zipf {
	double *sum;
	size_t count;
};

static inline struct zipf
zipf_make(size_t count)
{
	struct zipf z = { allocate(count, sizeof *z.sum), count };

	for (size_t i = 0; i < count; i++)
		z.sum[i + 1] = z.sum[i] + 1 / (double)(i + 1);
	return z;
}

/* A rank, counted from 0. */
static inline size_t
zipf_draw(const struct zipf *z, uint64_t *state)
{
	double x = random_unit(state) * z->sum[z->count];
	size_t low = 0, high = z->count;

	while (high - low > 1) {
		size_t middle = low + (high - low) / 2;

		if (z->sum[middle] <= x)
			low = middle;
		else
			high = middle;
	}
	return low;
}

enum {
	MAX_LINKS = 3
};

/*
 * Draw an article's groups, all different, into group[], and return how
 * many.  A quarter of articles are cross-posted.
 */
static inline size_t
draw_groups(const struct zipf *z, uint64_t *state, size_t group[MAX_LINKS])
{
	size_t want = 1, have = 0;

	if (random_below(state, 4) == 0)
		want = random_below(state, 3) == 0 ? 3 : 2;
	do {
		size_t seen = 0;

		group[have] = zipf_draw(z, state);
		while (group[seen] != group[have])
			seen++;
		if (seen == have)
			have++;
	} while (have < want && have < z->count);
	return have;
}

#endif
