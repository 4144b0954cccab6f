/*
 * floor - the least that filing or expiring a batch can cost.
 *
 * Following a plan from mkbatch, it makes the groups' directories under
 * spool, creates each article with one write, and links the
 * cross-posts; with -r it unlinks them all.  There is no parsing, history,
 * overview or queue.  The one sync at the end is the timer's.
 *
 * Each directory belongs to one thread, so that threads do not wait for each
 * other's directory locks, and is opened once.  A thread takes its articles
 * in the order of the batch, as a program that cannot hold the batch must.
 */
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <fcntl.h>
#include <pthread.h>
#include <stdbool.h>
#include <unistd.h>

#include "bench.h"

enum {
	MAX_THREADS = 64,
	BUCKETS = 1 << 16
};

struct group {
	struct group *next; /* in its hash bucket */
	char *path;
	size_t links;
	size_t thread;
	int fd; /* -1 until its thread opens it */
};

struct link {
	struct group *group;
	const struct link *first; /* of the same article */
	const char *name;
	size_t offset, size;
};

/* What a pass does with each link. */
typedef void step_fn(const struct link *);

struct worker {
	pthread_t id;
	size_t index;
	step_fn *step;
};

static struct {
	const char *batch;
	struct link *link;
	struct group **group;
	size_t links, groups;
} plan;

static struct group *
find_group(char *name)
{
	static struct group *bucket[BUCKETS];
	size_t hash = 0;

	for (char *p = name; *p != '\0'; p++) {
		if (*p == '.')
			*p = '/';
		hash = (hash * 31 + (unsigned char)*p) % BUCKETS;
	}
	for (struct group *g = bucket[hash]; g != NULL; g = g->next)
		if (strcmp(g->path, name) == 0)
			return g;

	struct group *g = allocate(1, sizeof *g);
	*g = (struct group){ .next = bucket[hash], .path = name, .fd = -1 };
	plan.group[plan.groups++] = bucket[hash] = g;
	return g;
}

static void
add_article(char *line, size_t batch_size)
{
	const struct link *first = &plan.link[plan.links];
	char *rest;
	const char *offset = strtok_r(line, " ", &rest);
	const char *size = strtok_r(NULL, " ", &rest);
	const char *name = strtok_r(NULL, " ", &rest);

	if (offset == NULL || size == NULL || name == NULL ||
	    number(offset) + number(size) > batch_size) {
		errno = EINVAL;
		die("follow plan line", line);
	}
	char *word;
	for (size_t i = 0;
	     i < MAX_LINKS && (word = strtok_r(NULL, " ", &rest)) != NULL;
	     i++) {
		struct group *g = find_group(word);

		g->links++;
		plan.link[plan.links++] = (struct link){ g, first, name,
			number(offset), number(size) };
	}
}

static void
read_plan(const char *batch, const char *path)
{
	struct stat st;
	int fd = open(batch, O_RDONLY);

	if (fd == -1 || fstat(fd, &st) == -1)
		die("open", batch);
	size_t size = (size_t)st.st_size;
	plan.batch = mmap(NULL, size, PROT_READ, MAP_SHARED, fd, 0);
	if (plan.batch == MAP_FAILED || close(fd) == -1)
		die("map", batch);

	struct lines all = read_lines(path);
	plan.link = allocate(all.count * MAX_LINKS, sizeof(struct link));
	plan.group = allocate(all.count * MAX_LINKS, sizeof(struct group *));
	for (size_t i = 0; i < all.count; i++)
		add_article(all.line[i], size);
	free(all.line);
}

static int
busiest_first(const void *a, const void *b)
{
	size_t x = (*(struct group *const *)a)->links;
	size_t y = (*(struct group *const *)b)->links;

	return (x < y) - (x > y);
}

/* Give each group to the thread that has the least to do so far. */
static void
share_groups(size_t threads)
{
	size_t load[MAX_THREADS] = { 0 };

	qsort(plan.group, plan.groups, sizeof(struct group *), busiest_first);
	for (size_t i = 0; i < plan.groups; i++) {
		size_t idlest = 0;

		for (size_t t = 1; t < threads; t++)
			if (load[t] < load[idlest])
				idlest = t;
		plan.group[i]->thread = idlest;
		load[idlest] += plan.group[i]->links;
	}
}

static void
make_directory(char *path)
{
	if (mkdir(path, 0755) == 0)
		return;
	for (char *slash = path; (slash = strchr(slash, '/')) != NULL;
	     slash++) {
		*slash = '\0';
		if (mkdir(path, 0755) == -1 && errno != EEXIST)
			die("make", path);
		*slash = '/';
	}
	if (mkdir(path, 0755) == -1 && errno != EEXIST)
		die("make", path);
}

static int
directory(struct group *g)
{
	if (g->fd != -1)
		return g->fd;
	g->fd = open(g->path, O_RDONLY | O_DIRECTORY);
	if (g->fd == -1 && errno == ENOENT) {
		make_directory(g->path);
		g->fd = open(g->path, O_RDONLY | O_DIRECTORY);
	}
	if (g->fd == -1)
		die("open", g->path);
	return g->fd;
}

static void
create_step(const struct link *l)
{
	if (l != l->first)
		return;

	int fd = openat(directory(l->group), l->name,
	    O_WRONLY | O_CREAT | O_EXCL, 0644);
	if (fd == -1 ||
	    write(fd, plan.batch + l->offset, l->size) != (ssize_t)l->size ||
	    close(fd) == -1)
		die("write an article in", l->group->path);
}

static void
link_step(const struct link *l)
{
	if (l != l->first &&
	    linkat(l->first->group->fd, l->name, directory(l->group), l->name,
		0) == -1)
		die("link an article in", l->group->path);
}

static void
unlink_step(const struct link *l)
{
	if (unlinkat(directory(l->group), l->name, 0) == -1)
		die("unlink an article in", l->group->path);
}

static void *
work(void *arg)
{
	const struct worker *w = arg;

	for (size_t i = 0; i < plan.links; i++)
		if (plan.link[i].group->thread == w->index)
			w->step(&plan.link[i]);
	return NULL;
}

static void
run_pass(step_fn *step, size_t threads)
{
	struct worker worker[MAX_THREADS];

	for (size_t t = 0; t < threads; t++) {
		worker[t] = (struct worker){ .index = t, .step = step };
		errno = pthread_create(&worker[t].id, NULL, work, &worker[t]);
		if (errno != 0)
			die("start", "a thread");
	}
	for (size_t t = 0; t < threads; t++) {
		errno = pthread_join(worker[t].id, NULL);
		if (errno != 0)
			die("join", "a thread");
	}
}

/*
 * Make room for a descriptor for each group.  Linux is slow to grow the table
 * once threads share it, so it is grown now.
 */
static void
reserve_descriptors(void)
{
	struct rlimit limit;
	int want = (int)plan.groups + 2 * MAX_THREADS;

	if (getrlimit(RLIMIT_NOFILE, &limit) == -1)
		die("read", "the limit on open files");
	limit.rlim_cur = (rlim_t)want + 1;
	if (setrlimit(RLIMIT_NOFILE, &limit) == -1 ||
	    dup2(STDERR_FILENO, want) == -1)
		die("raise", "the limit on open files");
}

int
main(int argc, char **argv)
{
	static const char synopsis[] =
	    "floor [-r] [-j threads] spool batch plan";
	size_t threads = 1;
	bool removing = false;

	for (int c; (c = getopt(argc, argv, "j:r")) != -1;) {
		if (c == 'j')
			threads = number(optarg);
		else if (c == 'r')
			removing = true;
		else
			usage(synopsis);
	}
	if (argc - optind != 3 || threads == 0)
		usage(synopsis);
	if (threads > MAX_THREADS)
		threads = MAX_THREADS;
	read_plan(argv[optind + 1], argv[optind + 2]);
	share_groups(threads);
	reserve_descriptors();
	if (chdir(argv[optind]) == -1)
		die("enter", argv[optind]);
	if (removing) {
		run_pass(unlink_step, threads);
	} else {
		run_pass(create_step, threads);
		run_pass(link_step, threads);
	}
	return 0;
}
