/* quota.c - nntp.quota: a header, then buckets of counters. */
#include "quota.h"

#include <errno.h>
#include <time.h>

#include "news/base/os.h"
#include "news/base/table.h"
#include "news/cli/program.h"

#define QUOTA_FILE "nntp.quota"
#define FORMAT "#tidings-quota 1\n"
#define BUCKETS 4096
#define WAYS 8
#define HOUR 3600

struct quota_header {
	char format[24];
	struct hash_key key;
};

struct counter {
	uint64_t owner;
	uint32_t since; /* the clock's low bits */
	uint32_t count;
};

/* A file that is new, or of another kind, is started afresh. */
static int
read_key(const struct file *f, struct hash_key *key, struct error *err)
{
	struct quota_header h = { 0 };

	if (file_read_at(f, &h, sizeof h, 0, err) == -1)
		return -1;
	if (memcmp(h.format, FORMAT, sizeof FORMAT) != 0) {
		h = (struct quota_header){ .format = FORMAT };
		os_random(&h.key, sizeof h.key);
		if (file_truncate(f, 0, err) == -1 ||
		    file_write_at(f, (struct slice){ (char *)&h, sizeof h }, 0,
			err) == -1)
			return -1;
	}
	*key = h.key;
	return 0;
}

static uint64_t
owner_of(struct hash_key key, const struct quota *q)
{
	char address[ADDRESS_TEXT_SIZE];
	struct buf name = { 0 };
	uint64_t hash;

	address_format(address_subscriber(q->address), address);
	buf_printf(&name, "%s %.*s %s", q->name, SLICE_ARGS(q->user),
	    q->user.len > 0 ? "" : address);
	hash = hash_slice(key, buf_slice(&name));
	buf_free(&name);
	return hash;
}

/* The owner's counter, or else the oldest, which is then made the owner's. */
static struct counter *
find_counter(struct counter bucket[WAYS], uint64_t owner)
{
	const uint32_t now = (uint32_t)time(NULL);
	struct counter *c = bucket;

	for (size_t i = 1; i < WAYS && c->owner != owner; i++)
		if (bucket[i].owner == owner ||
		    now - bucket[i].since > now - c->since)
			c = &bucket[i];
	if (c->owner != owner || c->count == 0 || now - c->since >= HOUR)
		*c = (struct counter){ owner, now, 0 };
	return c;
}

/* Returns 0, -1, or 1 if there is none to take. */
static int
count(const struct file *f, const struct quota *q, bool take, struct error *err)
{
	struct counter bucket[WAYS] = { 0 }, *c;
	struct hash_key key;
	uint64_t owner, offset;

	while (os_lock(f->fd, true) == -1)
		if (errno != EINTR)
			return error_sys(err, "lock %s", f->path);
	if (read_key(f, &key, err) == -1)
		return -1;
	owner = owner_of(key, q);
	offset = sizeof(struct quota_header) + owner % BUCKETS * sizeof bucket;
	if (file_read_at(f, bucket, sizeof bucket, offset, err) == -1)
		return -1;
	c = find_counter(bucket, owner);
	if (take && c->count >= q->most)
		return 1;
	if (take)
		c->count++;
	else if (c->count > 0)
		c->count--;
	return file_write_at(f, (struct slice){ (char *)bucket, sizeof bucket },
	    offset, err);
}

static bool
change(const struct site *site, const struct quota *q, bool take)
{
	struct error err;
	struct file f;
	int result;

	if (q->most == 0 || !site->ours)
		return true;
	result = file_open_mode(&f, &site->ctl, QUOTA_FILE, O_RDWR | O_CREAT,
	    0600, &err);
	if (result == 0)
		result = count(&f, q, take, &err);
	file_drop(&f);
	if (result == -1)
		(void)program_report(site, &err);
	return result != 1;
}

bool
quota_take(const struct site *site, const struct quota *q)
{
	return change(site, q, true);
}

void
quota_give_back(const struct site *site, const struct quota *q)
{
	(void)change(site, q, false);
}
