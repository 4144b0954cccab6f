/* providers.c - a site's providers, and what we have learnt of each. */
#include "news/nntp/providers.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "news/base/stream.h"
#include "news/base/table.h"
#include "news/format/names.h"
#include "news/format/pattern.h"
#include "news/site/lock.h"
#include "news/site/statefile.h"

#define MARKS_DIR "nntp.marks"

static const struct state_format list_format = { "tidings-providers", 1,
	STATE_EDITED, NULL };
static const struct state_format groups_format = { "tidings-groups", 1,
	STATE_DERIVED, NULL };
static const struct state_format outage_format = { "tidings-outage", 1,
	STATE_DERIVED, NULL };
static const struct state_format sent_format = { "tidings-sent", 1,
	STATE_DERIVED, NULL };

static int
read_line(void *context, struct slice line, unsigned number, struct error *err)
{
	struct providers *list = context;
	struct slice rest = settings_uncomment(line);
	const struct slice name = slice_word(&rest), url = slice_word(&rest);
	const struct slice pinned = settings_list(&rest);
	struct provider p = { 0 };

	(void)number;
	if (!site_name_valid(name) || url.len == 0 || slice_trim(rest).len > 0)
		return settings_refuse(err,
		    "write a site's name, a URL, and any groups to pin with commas between");
	if (remote_parse(&p.remote, url, err) == -1)
		return -1;
	if (pinned.len > 0 && !slice_is(pinned, "-")) {
		if (pattern_check(pinned, err) == -1)
			return -1;
		p.pinned = arena_copy(&list->strings, pinned);
	}
	p.name = arena_copy(&list->strings, name).p;
	if (providers_find(list, p.name) != NULL)
		return settings_refuse(err, "%s has a line already", p.name);
	list->v = mem_grow(list->v, list->count, &list->room, sizeof p);
	list->v[list->count++] = p;
	return 0;
}

int
providers_load(struct providers *list, const struct site *site,
    struct error *err)
{
	*list = (struct providers){ 0 };
	return state_each_line(&list_format, &site->ctl, PROVIDERS_FILE,
		   read_line, list, err) == -1 ?
	    -1 :
	    0;
}

void
providers_free(struct providers *list)
{
	free(list->v);
	arena_free(&list->strings);
	*list = (struct providers){ 0 };
}

const struct provider *
providers_find(const struct providers *list, const char *name)
{
	for (size_t i = 0; i < list->count; i++)
		if (strcmp(list->v[i].name, name) == 0)
			return &list->v[i];
	return NULL;
}

void
provider_format(struct buf *b, const struct provider *p)
{
	if (b->len == 0) {
		state_heading(b, &list_format);
		buf_add_string(b, "\n# site\tURL\tpinned groups\n");
	}
	buf_printf(b, "%s\tnntp%s://%s\t-\n", p->name, p->remote.tls ? "s" : "",
	    p->remote.name);
}

const char *
provider_site_at(const struct batchparms *parms, const struct remote *server)
{
	for (size_t i = 0; i < parms->count; i++) {
		const struct batchparm *p = &parms->v[i];
		struct error ignored; /* it is for batcher to report */
		struct remote r;

		if (p->fault == NULL && p->sender == SENDER_NNTP &&
		    p->site[0] != '/' && p == batchparms_for(parms, p->site) &&
		    remote_parse(&r, slice_of(p->argument), &ignored) == 0 &&
		    strcmp(r.name, server->name) == 0)
			return p->site;
	}
	return NULL;
}

int
provider_lock(struct dir *marks, struct file *lock, const struct site *site,
    const char *server, bool wait, struct error *err)
{
	struct buf name = { 0 };
	int result = dir_provide(marks, &site->ctl, MARKS_DIR, 0755, err);

	buf_printf(&name, "%s.lock", server);
	if (result == 0)
		result = lock_take(lock, marks, buf_string(&name), wait, err);
	buf_free(&name);
	return result;
}

/* One of a provider's files, within NEWSCTL. */
struct path {
	char text[sizeof MARKS_DIR "/.groups" + sizeof(struct remote)];
};

static const char *
path_of(struct path *path, const struct provider *p, const char *suffix)
{
	(void)snprintf(path->text, sizeof path->text, MARKS_DIR "/%s.%s",
	    p->remote.name, suffix);
	return path->text;
}

static const char *
name_of(struct path *path, const struct provider *p, const char *suffix)
{
	return path_of(path, p, suffix) + strlen(MARKS_DIR "/");
}

struct walk {
	const struct state_format *format;
	provider_visit *visit; /* NULL to read the heading alone */
	void *context;
	uint64_t time; /* from the heading */
};

static int
walk_lines(struct walk *w, struct stream *lines, struct error *err)
{
	struct slice line;
	int result = stream_line(lines, &line, err);

	if (result != 1)
		return result == -1 ? -1 : FILE_ABSENT;
	if (state_check(w->format, lines->file->path, &line, err) == -1)
		return -1;
	if (!slice_number(slice_word(&line), INT64_MAX, &w->time))
		return FILE_ABSENT;
	while (w->visit != NULL &&
	    (result = stream_line(lines, &line, err)) == 1)
		if (w->visit(w->context, slice_trim(line), err) == -1)
			return -1;
	return result == -1 ? -1 : 0;
}

/* A list may have megabytes, so it is not loaded whole.  May return
 * FILE_ABSENT. */
static int
walk_file(struct walk *w, const struct provider *p, const struct site *site,
    const char *suffix, struct error *err)
{
	struct stream lines;
	struct path path;
	struct file f;
	int result = file_open_optional(&f, &site->ctl,
	    path_of(&path, p, suffix), O_RDONLY, err);

	if (result != 0)
		return result;
	stream_from_range(&lines, &f, 0, STREAM_NO_END);
	result = walk_lines(w, &lines, err);
	stream_free(&lines);
	file_drop(&f);
	return result;
}

int
provider_each_group(const struct provider *p, const struct site *site,
    provider_visit *visit, void *context, struct error *err)
{
	struct walk w = { &groups_format, visit, context, 0 };

	return walk_file(&w, p, site, "groups", err);
}

int
provider_listed(const struct provider *p, const struct site *site,
    int64_t *when, struct error *err)
{
	struct walk w = { .format = &groups_format };
	const int result = walk_file(&w, p, site, "groups", err);

	*when = (int64_t)w.time;
	return result == -1 ? -1 : 0;
}

struct search {
	struct table wanted;
	bool found;
};

static int
look_at_group(void *context, struct slice line, struct error *err)
{
	struct search *s = context;

	(void)err;
	s->found |= table_get(&s->wanted, slice_word(&line)) != NULL;
	return 0;
}

int
provider_carries(const struct provider *p, const struct site *site,
    struct slice groups, struct error *err)
{
	struct search s = { 0 };
	struct slice name;
	int result;

	while (group_list_next(&groups, &name))
		(void)table_add(&s.wanted, name, &s);
	result = provider_each_group(p, site, look_at_group, &s, err);
	table_free(&s.wanted);
	if (result == FILE_ABSENT)
		return error_set(err, ERROR_SYSTEM,
		    "the list of the groups of %s is missing; run nntppull",
		    p->name);
	return result == -1 ? -1 : s.found;
}

int
provider_save_groups(const struct provider *p, const struct dir *marks,
    const char *lines, struct error *err)
{
	struct path path;

	return state_replace(&groups_format, marks, name_of(&path, p, "groups"),
	    err, " %" PRId64 "\n%s", (int64_t)time(NULL), lines);
}

int
provider_outage(const struct provider *p, const struct site *site,
    struct outage *o, struct error *err)
{
	struct path path;
	uint64_t v[2];
	const int result = state_numbers(&outage_format, &site->ctl,
	    path_of(&path, p, "outage"), v, COUNT_OF(v), err);

	*o = (struct outage){ (int64_t)v[0], (int64_t)v[1] };
	return result == -1 ? -1 : 0;
}

int
provider_save_outage(const struct provider *p, const struct dir *marks,
    struct outage o, struct error *err)
{
	struct path path;
	const char *name = name_of(&path, p, "outage");

	if (o.since == 0)
		return dir_remove(marks, name, err) == -1 ? -1 : 0;
	return state_replace(&outage_format, marks, name, err,
	    " %" PRId64 " %" PRId64 "\n", o.since, o.reported);
}

int
provider_note_sent(const struct provider *p, const struct site *site,
    struct slice id, struct error *err)
{
	struct buf line = { 0 };
	struct path path;
	uint64_t size;
	int result =
	    dir_size(&site->ctl, path_of(&path, p, "sent"), &size, err);

	if (result != -1 && size == 0) {
		state_heading(&line, &sent_format);
		buf_printf(&line, " %" PRId64 "\n", (int64_t)time(NULL));
	}
	buf_printf(&line, "%.*s\n", SLICE_ARGS(id));
	if (result != -1)
		result = file_append(&site->ctl, path.text, buf_slice(&line),
		    "\n", err);
	buf_free(&line);
	return result;
}

int
provider_each_sent(const struct provider *p, const struct site *site,
    provider_visit *visit, void *context, struct error *err)
{
	struct walk w = { &sent_format, visit, context, 0 };

	return walk_file(&w, p, site, "sent", err) == -1 ? -1 : 0;
}
