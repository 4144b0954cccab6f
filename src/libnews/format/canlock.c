/* canlock.c - Cancel-Lock and Cancel-Key. */
#include "news/format/canlock.h"

#include <stdlib.h>

#include "config.h"
#include "news/base/mem.h"
#include "news/format/article.h"

#if NEWS_CANLOCK
#include <libcanlock-3/canlock.h>
#endif

/* Each key is tried on each lock, so a sender must not choose how many. */
#define MOST_ITEMS 16
#define ITEM_MAX 128

/* Take the next "scheme:text" from a header's value, passing over comments. */
static bool
next_item(struct slice *rest, struct slice *item)
{
	header_skip_comments(rest);
	*item = (struct slice){ rest->p, 0 };
	while (item->len < rest->len && !is_blank(rest->p[item->len]) &&
	    rest->p[item->len] != '(')
		item->len++;
	*rest = slice_from(*rest, item->len);
	return item->len > 0;
}

/*
 * libcanlock is shown nothing but a scheme that it knows and Base64's
 * characters: version 3.3.0 reads past the end of an item such as ":A".
 */
static bool
item_usable(struct slice item)
{
	struct slice text = item;
	const struct slice scheme = slice_cut(&text, ':');

	return slice_is_one_of(scheme, "sha1 sha224 sha256 sha384 sha512") &&
	    slice_made_of(text, "+/=") && item.len <= ITEM_MAX;
}

void
canlock_items(struct buf *b, struct slice value)
{
	struct slice item;
	size_t count = 0;

	while (count < MOST_ITEMS && next_item(&value, &item)) {
		if (!item_usable(item))
			continue;
		if (count++ > 0)
			buf_add_char(b, ' ');
		buf_add(b, item);
	}
}

#if NEWS_CANLOCK

typedef char *maker(cl_hash_version hash, const unsigned char *secret,
    size_t secret_len, const unsigned char *message, size_t message_len);

bool
canlock_available(void)
{
	return true;
}

/* One pair at a time, so that an unknown scheme spoils only its own item. */
static bool
key_opens(struct slice key, struct slice locks)
{
	char *key_string = mem_string(key);
	struct slice lock;
	bool opens = false;

	while (!opens && slice_item(&locks, ' ', &lock)) {
		char *lock_string = mem_string(lock);

		opens = cl_verify_multi(NULL, key_string, lock_string) == 0;
		free(lock_string);
	}
	free(key_string);
	return opens;
}

bool
canlock_opens(struct slice keys, struct slice locks)
{
	struct buf key_items = { 0 }, lock_items = { 0 };
	struct slice key;
	bool opens = false;

	canlock_items(&key_items, keys);
	canlock_items(&lock_items, locks);
	keys = buf_slice(&key_items);
	while (!opens && slice_item(&keys, ' ', &key))
		opens = key_opens(key, buf_slice(&lock_items));
	buf_free(&key_items);
	buf_free(&lock_items);
	return opens;
}

static bool
make(struct buf *b, maker *function, struct slice secret, struct slice user,
    struct slice id)
{
	struct buf message = { 0 };
	char *item;

	buf_add(&message, user);
	buf_add(&message, id);
	item = function(CL_SHA256, (const unsigned char *)secret.p, secret.len,
	    (const unsigned char *)message.p, message.len);
	buf_free(&message);
	if (item == NULL)
		return false;
	buf_add_string(b, item);
	free(item);
	return true;
}

bool
canlock_make_key(struct buf *b, struct slice secret, struct slice user,
    struct slice id)
{
	return make(b, cl_get_key, secret, user, id);
}

bool
canlock_make_lock(struct buf *b, struct slice secret, struct slice user,
    struct slice id)
{
	return make(b, cl_get_lock, secret, user, id);
}

#else

bool
canlock_available(void)
{
	return false;
}

bool
canlock_opens(struct slice keys, struct slice locks)
{
	(void)keys;
	(void)locks;
	return false;
}

bool
canlock_make_key(struct buf *b, struct slice secret, struct slice user,
    struct slice id)
{
	(void)b;
	(void)secret;
	(void)user;
	(void)id;
	return false;
}

bool
canlock_make_lock(struct buf *b, struct slice secret, struct slice user,
    struct slice id)
{
	return canlock_make_key(b, secret, user, id);
}

#endif
