/* submissions.c - posts to moderated groups that wait for a provider. */
#include "news/post/submissions.h"

#include "news/config/batchparms.h"
#include "news/feed/route.h"
#include "news/incoming/incoming.h"
#include "news/nntp/providers.h"

#define SUBMISSIONS_DIR "submissions"

static bool
is_sent_posts(const struct feed *f, const struct batchparms *parms)
{
	const struct batchparm *p = batchparms_for(parms, f->site.p);
	struct buf queue = { 0 };
	bool is;

	queue_name_for(&queue, f->site);
	is = p != NULL && p->fault == NULL && p->builder == BUILDER_POST &&
	    slice_is(buf_slice(&queue), f->queue);
	buf_free(&queue);
	return is;
}

/* Only of a leaf's provider do we know.  Returns 1, 0 or -1. */
static int
may_carry(const struct site *site, const char *feed, struct slice group,
    struct error *err)
{
	struct providers all;
	int result = providers_load(&all, site, err);
	const struct provider *p = providers_find(&all, feed);

	if (result == 0)
		result = p != NULL ? provider_carries(p, site, group, err) : 1;
	providers_free(&all);
	return result;
}

int
submissions_provider(struct buf *provider, const struct site *site,
    const struct active *active, const struct article *a, struct slice group,
    struct error *err)
{
	struct batchparms parms = { 0 };
	struct sys sys;
	int result = sys_load(&sys, site, err);

	if (result != -1 &&
	    (batchparms_load(&parms, site, err) != -1 || parms.usable)) {
		struct router *r = router_new(&sys);
		const struct feed *const *feeds;
		const size_t count =
		    router_route(r, a, a->text.len, active, true, &feeds);

		for (size_t i = 0;
		     i < count && provider->len == 0 && result != -1; i++)
			if (pattern_match(feeds[i]->groups, group) &&
			    is_sent_posts(feeds[i], &parms) &&
			    (result = may_carry(site, feeds[i]->site.p, group,
				 err)) == 1)
				buf_add(provider, feeds[i]->site);
		router_free(r);
	} else {
		result = -1;
	}
	batchparms_free(&parms);
	sys_free(&sys);
	return result == -1 ? -1 : 0;
}

/* The admin may have made either of the queues' directories a link. */
static int
provide(struct dir *d, const struct dir *parent, const char *name,
    struct error *err)
{
	struct stat st;
	const int result = dir_stat(parent, name, &st, err);

	if (result == FILE_ABSENT)
		return dir_provide(d, parent, name, 0777, err);
	return result == -1 ? -1 : dir_open(d, parent, name, err);
}

int
submissions_add(const struct site *site, const char *provider,
    struct slice article, struct error *err)
{
	struct dir all = { 0 }, feed = { 0 }, d = { 0 };
	struct stream text = { .ended = true };
	int result = -1;

	article_proto_head(&text.data, &article);
	buf_add(&text.data, article);
	if (provide(&all, &site->arts, QUEUE_DIR, err) == 0 &&
	    provide(&feed, &all, provider, err) == 0 &&
	    dir_provide(&d, &feed, SUBMISSIONS_DIR, 0755, err) == 0)
		result = incoming_publish(&d, slice_of(SUBMISSION_FORMAT),
		    &text, err);
	dir_close(&d);
	dir_close(&feed);
	dir_close(&all);
	stream_free(&text);
	return result;
}

int
submissions_open(struct dir *d, const struct site *site, const char *provider,
    struct error *err)
{
	struct buf name = { 0 };
	struct stat st;
	int result;

	*d = (struct dir){ 0 };
	buf_printf(&name, QUEUE_DIR "/%s/" SUBMISSIONS_DIR, provider);
	if ((result = dir_stat(&site->arts, buf_string(&name), &st, err)) == 0)
		result = dir_open(d, &site->arts, name.p, err);
	buf_free(&name);
	return result;
}

static int
describe(struct waiting_post *post, struct buf *contents, struct error *err)
{
	struct slice rest;
	struct stat st;
	int result = dir_stat(NULL, post->path, &st, err);

	contents->len = 0;
	if (result != 0 ||
	    (result = file_load(NULL, post->path, contents, err)) != 0)
		return result;
	rest = buf_slice(contents);
	(void)slice_take(&rest, SUBMISSION_FORMAT);
	post->id = header_find(rest, "Message-ID");
	post->size = rest.len;
	post->since = st.st_mtime;
	return 0;
}

int
submissions_each(const struct site *site, const char *provider,
    void (*visit)(void *context, const struct waiting_post *post),
    void *context, struct error *err)
{
	struct buf path = { 0 }, contents = { 0 };
	struct names names = { 0 };
	struct dir d;
	int result = submissions_open(&d, site, provider, err);

	if (result == 0)
		result = dir_list(&d, ".", &names, err);
	for (size_t i = 0; i < names.count && result != -1; i++) {
		struct waiting_post post;

		path.len = 0;
		buf_printf(&path, "%s/%s", d.path, names.v[i]);
		post.path = buf_string(&path);
		if (is_digit(names.v[i][0]) &&
		    (result = describe(&post, &contents, err)) == 0)
			visit(context, &post);
	}
	names_free(&names);
	buf_free(&contents);
	buf_free(&path);
	dir_close(&d);
	return result == -1 ? -1 : 0;
}
