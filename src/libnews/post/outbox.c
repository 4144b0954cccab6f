/* outbox.c - what has become of the posts for a leaf's providers. */
#include "news/post/outbox.h"

#include "news/base/stream.h"
#include "news/feed/queue.h"
#include "news/format/article.h"
#include "news/format/names.h"
#include "news/incoming/bad.h"
#include "news/nntp/providers.h"
#include "news/store/store.h"

struct walk {
	const struct site *site;
	outbox_visit *visit;
	void *context;
	const struct provider *provider;
	struct store *store;
	struct buf text;
	int64_t when;
};

static int
visit_id(void *context, struct slice id, struct error *err)
{
	const struct walk *w = context;
	const struct outgoing post = { .id = id,
		.provider = w->provider->name,
		.text = buf_slice(&w->text) };

	return msgid_valid(id) ? w->visit(w->context, &post, err) : 0;
}

static int
visit_queued(void *context, struct slice line, struct error *err)
{
	struct walk *w = context;
	int result;

	w->text.len = 0;
	if (store_read_queued(w->store, slice_trim(line), &w->text, err) == -1)
		return -1;
	result = provider_carries(w->provider, w->site,
	    header_find(buf_slice(&w->text), "Newsgroups"), err);
	return result != 1 ?
	    result :
	    visit_id(w, header_find(buf_slice(&w->text), "Message-ID"), err);
}

static int
walk_queue(struct walk *w, struct error *err)
{
	struct buf queue = { 0 };
	int result = -1;

	queue_name_for(&queue, slice_of(w->provider->name));
	if ((w->store = store_open(w->site, STORE_ANY_ORDER, err)) != NULL)
		result = queue_each(w->site, buf_string(&queue), visit_queued,
		    w, err);
	store_close(w->store);
	buf_free(&queue);
	return result;
}

static int
walk_sent(struct walk *w, struct error *err)
{
	return provider_each_sent(w->provider, w->site, visit_id, w, err);
}

static int
each_provider(struct walk w, int (*walk)(struct walk *, struct error *),
    struct error *err)
{
	struct providers all;
	int result = providers_load(&all, w.site, err);

	for (size_t i = 0; i < all.count && result != -1; i++) {
		w.provider = &all.v[i];
		result = walk(&w, err);
	}
	providers_free(&all);
	buf_free(&w.text);
	return result == -1 ? -1 : 0;
}

int
outbox_each_waiting(const struct site *site, outbox_visit *visit, void *context,
    struct error *err)
{
	return each_provider((struct walk){ site, visit, .context = context },
	    walk_queue, err);
}

int
outbox_each_sent(const struct site *site, outbox_visit *visit, void *context,
    struct error *err)
{
	return each_provider((struct walk){ site, visit, .context = context },
	    walk_sent, err);
}

static int
visit_reason(void *context, struct slice line, struct error *err)
{
	const struct walk *w = context;
	struct outgoing post = { .text = buf_slice(&w->text), .when = w->when };

	post.id = slice_word(&line);
	post.reason = slice_trim(line);
	(void)slice_line(&post.text); /* the count */
	return msgid_valid(post.id) ? w->visit(w->context, &post, err) : 0;
}

static int
walk_refused(struct walk *w, const char *entry, struct error *err)
{
	struct buf path = { 0 };
	struct stat st;
	int result;

	w->text.len = 0;
	buf_printf(&path, BAD_DIR "/%s", entry);
	if ((result = dir_stat(&w->site->arts, buf_string(&path), &st, err)) ==
	    0)
		result = file_load(&w->site->arts, path.p, &w->text, err);
	w->when = st.st_mtime;
	buf_add_string(&path, WHY_SUFFIX);
	if (result == 0)
		result = file_each_line(&w->site->arts, buf_string(&path),
		    visit_reason, w, err);
	buf_free(&path);
	return result;
}

int
outbox_each_refused(const struct site *site, outbox_visit *visit, void *context,
    struct error *err)
{
	struct walk w = { site, visit, .context = context };
	struct names names = { 0 };
	int result = dir_list(&site->arts, BAD_DIR, &names, err);

	for (size_t i = 0; i < names.count && result != -1; i++)
		if (slice_ends(slice_of(names.v[i]), POST_SUFFIX))
			result = walk_refused(&w, names.v[i], err);
	names_free(&names);
	buf_free(&w.text);
	return result == -1 ? -1 : 0;
}
