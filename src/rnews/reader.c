/* conveyor.c - from the thread that reads input to the one that files it. */
#include "reader.h"

#include <stdlib.h>
#include <string.h>

#define TRAY_BYTES (6 * MIB)
#define TRAY_ITEMS 4096

void
conveyor_init(struct conveyor *c)
{
	*c = (struct conveyor){ .mutex = PTHREAD_MUTEX_INITIALIZER,
		.moved = PTHREAD_COND_INITIALIZER };
}

void
conveyor_free(struct conveyor *c)
{
	for (size_t i = 0; i < TRAYS; i++) {
		free(c->trays[i].items);
		buf_free(&c->trays[i].text);
		arena_free(&c->trays[i].reasons);
	}
}

/*
 * Only the giver changes `given', so the giver may read it without the mutex.
 */
static struct tray *
filling(struct conveyor *c)
{
	return &c->trays[c->given % TRAYS];
}

/*
 * Send the tray, if it has anything; then wait until at most so many are out.
 */
static void
send_tray(struct conveyor *c, size_t most_out)
{
	mutex_lock(&c->mutex);
	c->given += filling(c)->count > 0;
	cond_wake(&c->moved);
	while (c->given - c->returned > most_out && !c->abandoned)
		cond_wait(&c->moved, &c->mutex);
	mutex_unlock(&c->mutex);
}

struct item *
conveyor_add(struct conveyor *c, struct slice text, char **copy,
    struct error *err)
{
	struct tray *t = filling(c);
	const bool giant = text.len > TRAY_BYTES;

	/* A giant travels alone, and has the memory of all the trays. */
	if (t->count == TRAY_ITEMS || t->text.len + text.len > TRAY_BYTES)
		send_tray(c, giant || t->text.len > TRAY_BYTES ? 0 : TRAYS - 1);
	if (c->abandoned) {
		error_set(err, ERROR_SYSTEM, "reading was abandoned");
		return NULL;
	}
	for (size_t i = 0; giant && i < TRAYS; i++)
		buf_free(&c->trays[i].text);

	/* All the room at once: the articles in a tray must not move. */
	t = filling(c);
	if (t->count == 0)
		(void)buf_reserve(&t->text, giant ? text.len : TRAY_BYTES);
	*copy = t->text.p + t->text.len;
	buf_add(&t->text, text);
	t->items = mem_grow(t->items, t->count, &t->room, sizeof *t->items);
	t->items[t->count] =
	    (struct item){ .article.text = { *copy, text.len } };
	return &t->items[t->count++];
}

void
conveyor_explain(struct conveyor *c, enum item_kind kind, const char *reason)
{
	struct tray *t = filling(c);

	t->items[t->count - 1].kind = kind;
	t->items[t->count - 1].reason =
	    arena_copy(&t->reasons, slice_of(reason)).p;
}

void
conveyor_withdraw(struct conveyor *c)
{
	filling(c)->count--;
}

void
conveyor_close(struct conveyor *c)
{
	mutex_lock(&c->mutex);
	if (!c->abandoned)
		c->given += filling(c)->count > 0;
	c->closed = true;
	cond_wake(&c->moved);
	mutex_unlock(&c->mutex);
}

struct tray *
conveyor_take(struct conveyor *c)
{
	struct tray *t = NULL;

	mutex_lock(&c->mutex);
	while (c->given == c->taken && !c->closed)
		cond_wait(&c->moved, &c->mutex);
	if (c->given > c->taken)
		t = &c->trays[c->taken++ % TRAYS];
	mutex_unlock(&c->mutex);
	return t;
}

enum outlook
conveyor_outlook(struct conveyor *c)
{
	enum outlook outlook = OUTLOOK_READY;

	mutex_lock(&c->mutex);
	if (c->given == c->taken)
		outlook = c->closed ? OUTLOOK_END : OUTLOOK_WAIT;
	mutex_unlock(&c->mutex);
	return outlook;
}

void
conveyor_return(struct conveyor *c, size_t keep)
{
	mutex_lock(&c->mutex);
	while (c->taken - c->returned > keep) {
		struct tray *t = &c->trays[c->returned++ % TRAYS];

		if (t->text.len > TRAY_BYTES)
			buf_free(&t->text);
		t->text.len = t->count = 0;
		arena_free(&t->reasons);
	}
	cond_wake(&c->moved);
	mutex_unlock(&c->mutex);
}

void
conveyor_abandon(struct conveyor *c)
{
	mutex_lock(&c->mutex);
	c->abandoned = true;
	cond_wake(&c->moved);
	mutex_unlock(&c->mutex);
}
