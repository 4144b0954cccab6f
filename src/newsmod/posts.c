/* posts.c - finding posts and their posters in postlog. */
#include "posts.h"

#include <pwd.h>
#include <stdlib.h>

#include "news/format/names.h"
#include "news/nntp/passwd.h"
#include "news/post/bans.h"

static void
add_id(struct posts *list, struct slice id)
{
	char room[MSGID_MAX];
	const struct slice key = arena_copy(&list->arena, msgid_fold(id, room));
	struct postlog_entry *e = arena_alloc(&list->arena, sizeof *e);

	if (table_add(&list->by_id, key, e) != NULL)
		return;
	*e = (struct postlog_entry){ .id = arena_copy(&list->arena, id) };
	list->v = mem_grow(list->v, list->count, &list->room,
	    sizeof(struct postlog_entry *));
	list->v[list->count++] = e;
}

/* Anyone can send a moderator a post with another's ID, so filing counts. */
static void
note_poster(void *context, const struct postlog_entry *e)
{
	struct posts *list = context;
	struct arena *a = &list->arena;
	char room[MSGID_MAX];
	struct postlog_entry *known =
	    table_get(&list->by_id, msgid_fold(e->id, room));

	if (known != NULL && (e->filed || !known->filed))
		*known = (struct postlog_entry){ .time = e->time,
			.filed = e->filed,
			.id = arena_copy(a, e->id),
			.person = arena_copy(a, e->person),
			.address = arena_copy(a, e->address),
			.groups = arena_copy(a, e->groups) };
}

int
posts_find(struct posts *list, const struct site *site, char *const ids[],
    size_t count, struct error *err)
{
	struct buf id = { 0 };
	int result = 0;

	for (size_t i = 0; i < count && result == 0; i++) {
		id.len = 0;
		msgid_add_bracketed(&id, slice_of(ids[i]));
		if (msgid_valid(buf_slice(&id)))
			add_id(list, buf_slice(&id));
		else
			result = error_set(err, ERROR_DATA,
			    "`%s' is no Message-ID", ids[i]);
	}
	buf_free(&id);
	return result == -1 ? -1 : postlog_each(site, note_poster, list, err);
}

struct search {
	struct posts *list;
	struct slice poster;
};

static bool
is_by(const struct postlog_entry *e, struct slice poster)
{
	return poster_name_fits(poster, e->person,
	    e->person.len > 0 ? slice_of("") : e->address);
}

static void
add_if_theirs(void *context, const struct postlog_entry *e)
{
	const struct search *s = context;

	if (is_by(e, s->poster))
		add_id(s->list, e->id);
}

int
posts_find_by(struct posts *list, const struct site *site, struct slice poster,
    struct error *err)
{
	size_t kept = 0;

	if (postlog_each(site, add_if_theirs, &(struct search){ list, poster },
		err) == -1 ||
	    postlog_each(site, note_poster, list, err) == -1)
		return -1;
	for (size_t i = 0; i < list->count; i++)
		if (list->v[i]->time != 0 && is_by(list->v[i], poster))
			list->v[kept++] = list->v[i];
	list->count = kept;
	return 0;
}

void
posts_free(struct posts *list)
{
	free(list->v);
	table_free(&list->by_id);
	arena_free(&list->arena);
}

/* A bare name will do if it is only a login, or only an account. */
int
posts_name_poster(struct buf *b, const struct site *site, const char *typed,
    struct error *err)
{
	struct passwords p;
	bool is_login;
	int result;

	if (poster_name_parse(b, slice_of(typed)))
		return 0;
	result = passwd_load(&p, &site->ctl, err);
	is_login = result == 0 && passwd_find(&p, slice_of(typed)).len > 0;
	passwd_free(&p);
	if (result == -1)
		return -1;
	if (is_login == (getpwnam(typed) != NULL))
		return error_set(err, ERROR_DATA,
		    "`%s' is %s; write user:LOGIN, local:ACCOUNT, an address, or a block such as 192.0.2.0/24",
		    typed,
		    is_login ? "both a login and an account" :
			       "no login, account or address");
	buf_printf(b, "%s:%s", is_login ? "user" : "local", typed);
	return 0;
}
