/* queuelist.c - which queues there are, and how long. */
#include <stdlib.h>
#include <string.h>

#include "news/config/sys.h"
#include "news/feed/queue.h"

static void
add_queue(struct queue_list *list, const char *feed, const char *name)
{
	for (size_t i = 0; i < list->count; i++)
		if (strcmp(list->v[i].name, name) == 0)
			return;
	list->v = mem_grow(list->v, list->count, &list->room, sizeof *list->v);
	list->v[list->count++] =
	    (struct queue_entry){ mem_string(slice_of(feed)),
		    mem_string(slice_of(name)) };
}

static int
add_directories(const struct site *site, struct queue_list *list,
    struct error *err)
{
	struct buf name = { 0 };
	struct names sites;

	if (dir_list(&site->arts, QUEUE_DIR, &sites, err) == -1)
		return -1;
	for (size_t i = 0; i < sites.count; i++) {
		if (!site_name_valid(slice_of(sites.v[i])))
			continue;
		name.len = 0;
		queue_name_for(&name, slice_of(sites.v[i]));
		add_queue(list, sites.v[i], buf_string(&name));
	}
	buf_free(&name);
	names_free(&sites);
	return 0;
}

int
queue_list(const struct site *site, struct queue_list *list, struct error *err)
{
	struct sys sys;
	int result = sys_load(&sys, site, err);

	*list = (struct queue_list){ 0 };
	for (size_t i = 0; i < sys.count; i++)
		add_queue(list, sys.feeds[i].site.p, sys.feeds[i].queue);
	sys_free(&sys);
	if (result == 0)
		result = add_directories(site, list, err);
	add_queue(list, "newscontrol", QUEUE_CONTROL);
	return result;
}

void
queue_list_free(struct queue_list *list)
{
	for (size_t i = 0; i < list->count; i++) {
		free(list->v[i].feed);
		free(list->v[i].name);
	}
	free(list->v);
	*list = (struct queue_list){ 0 };
}

static int
count_line(void *context, struct slice line, struct error *err)
{
	(void)line;
	(void)err;
	++*(uint64_t *)context;
	return 0;
}

int
queue_length(const struct site *site, const char *name, uint64_t *lines,
    struct error *err)
{
	*lines = 0;
	return queue_each(site, name, count_line, lines, err);
}
