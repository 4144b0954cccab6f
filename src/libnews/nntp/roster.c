/* roster.c - nntp.connections: a header, then a record for each connection. */
#include "news/nntp/roster.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "news/base/mem.h"

#define FORMAT "#tidings-connections 1\n"

/* Bytes of the header that are locked for their own sake. */
enum {
	BYTE_CHANGING,
	BYTE_LISTENING
};

union record {
	struct {
		char format[32];
		bool listened;
		int64_t renewal;
	} header;
	struct roster_entry entry;
	char size[256];
};

/* The file in core.  v[0] is the header. */
struct records {
	union record *v;
	size_t count;
};

const char *const client_class_names[CLASS_COUNT] = { "reader", "login", "peer",
	"waiting" };

static size_t
offset_of(size_t record)
{
	return record * sizeof(union record);
}

static int
lock_byte(const struct file *f, int command, short type, size_t offset,
    struct error *err)
{
	struct flock l = { .l_type = type,
		.l_whence = SEEK_SET,
		.l_start = (off_t)offset,
		.l_len = 1 };

	while (fcntl(f->fd, command, &l) == -1)
		if (errno != EINTR)
			return error_sys(err, "lock %s", f->path);
	if (command != F_GETLK || l.l_type == F_UNLCK)
		return 0;
	/* The holder has no number if it is in another container. */
	return l.l_pid > 0 ? l.l_pid : 1;
}

/* Returns the other process that holds it, 0 for none, or -1. */
static int
holder(const struct file *f, size_t offset, struct error *err)
{
	return lock_byte(f, F_GETLK, F_WRLCK, offset, err);
}

static int
put(const struct file *f, size_t i, const union record *r, struct error *err)
{
	return file_write_at(f, (struct slice){ r->size, sizeof *r },
	    offset_of(i), err);
}

/* A file that is new, or of another kind, has no records. */
static int
load(struct records *all, const struct file *f, struct error *err)
{
	uint64_t size;

	if (file_size(f, &size, err) == -1)
		return -1;
	all->count = (size_t)(size / sizeof *all->v);
	all->v = mem_alloc(all->count + 1, sizeof *all->v);
	if (file_read_at(f, all->v, offset_of(all->count), 0, err) == -1)
		return -1;
	if (memcmp(all->v[0].header.format, FORMAT, sizeof FORMAT) != 0)
		all->count = 0;
	return 0;
}

/* Free, in core, the records of processes that were killed. */
static int
drop_dead(struct records *all, const struct file *f, struct error *err)
{
	for (size_t i = 1; i < all->count; i++) {
		struct roster_entry *e = &all->v[i].entry;

		if (e->since != 0 &&
		    (e->pid = holder(f, offset_of(i), err)) == -1)
			return -1;
		if (e->pid == 0 || (unsigned)e->class >= CLASS_COUNT)
			e->since = 0;
	}
	return 0;
}

static int
compare_ages(const void *a, const void *b)
{
	return COMPARE(((const struct roster_entry *)a)->since,
	    ((const struct roster_entry *)b)->since);
}

static int
list_records(struct roster_list *list, struct records *all,
    const struct file *f, struct error *err)
{
	const int listener = holder(f, BYTE_LISTENING, err);

	if (listener == -1 || load(all, f, err) == -1 ||
	    drop_dead(all, f, err) == -1)
		return -1;
	list->renewal = all->count > 0 ? all->v[0].header.renewal : 0;
	if (listener > 0)
		list->listener = LISTENER_UP;
	else if (all->count > 0 && all->v[0].header.listened)
		list->listener = LISTENER_DOWN;
	list->v = mem_alloc(all->count + 1, sizeof *list->v);
	for (size_t i = 1; i < all->count; i++) {
		struct roster_entry *e = &all->v[i].entry;

		e->user[sizeof e->user - 1] = e->peer[sizeof e->peer - 1] = 0;
		if (e->since != 0)
			list->v[list->count++] = *e;
	}
	mem_sort(list->v, list->count, sizeof *list->v, compare_ages);
	return 0;
}

int
roster_list(struct roster_list *list, const struct dir *ctl, struct error *err)
{
	struct records all = { 0 };
	struct file f;
	int result = file_open_optional(&f, ctl, ROSTER_FILE, O_RDONLY, err);

	*list = (struct roster_list){ 0 };
	if (result == 0)
		result = list_records(list, &all, &f, err);
	file_drop(&f);
	free(all.v);
	return result == -1 ? -1 : 0;
}

static int
begin_change(struct roster *r, struct records *all, const struct dir *ctl,
    struct error *err)
{
	if ((!file_is_open(&r->file) &&
		file_open_mode(&r->file, ctl, ROSTER_FILE, O_RDWR | O_CREAT,
		    0600, err) == -1) ||
	    lock_byte(&r->file, F_SETLKW, F_WRLCK, BYTE_CHANGING, err) == -1 ||
	    load(all, &r->file, err) == -1)
		return -1;
	if (all->count > 0)
		return 0;
	all->v[all->count++] = (union record){ .header.format = FORMAT };
	if (file_truncate(&r->file, 0, err) == -1)
		return -1;
	return put(&r->file, 0, all->v, err);
}

static int
end_change(struct roster *r, struct records *all, int result, struct error *err)
{
	struct error ignored;

	free(all->v);
	if (file_is_open(&r->file) &&
	    lock_byte(&r->file, F_SETLK, F_UNLCK, BYTE_CHANGING,
		result == -1 ? &ignored : err) == -1)
		return -1;
	return result;
}

/* Returns as roster_enter() does, and finds the oldest that is in the way. */
static int
find_room(const struct records *all, const struct roster_entry *e,
    struct roster_limits most, size_t *oldest)
{
	const struct address subscriber = address_subscriber(e->address);
	struct roster_limits used = { 0 };
	size_t oldest_here = 0;

	for (size_t i = 1; i < all->count; i++) {
		const struct roster_entry *other = &all->v[i].entry;

		if (other->since == 0 || other->class != e->class)
			continue;
		if (used.total++ == 0 ||
		    other->since < all->v[*oldest].entry.since)
			*oldest = i;
		used.line += other->line == e->line;
		if (address_equal(subscriber,
			address_subscriber(other->address)) &&
		    (used.address++ == 0 ||
			other->since < all->v[oldest_here].entry.since))
			oldest_here = i;
	}
	if (used.address >= most.address) {
		*oldest = oldest_here;
		return ROSTER_ADDRESS_FULL;
	}
	return used.total >= most.total || used.line >= most.line ?
	    ROSTER_FULL :
	    0;
}

/* Asking after each process is slow, so it is done only before a refusal. */
static int
make_room(struct records *all, const struct file *f,
    const struct roster_entry *e, struct roster_limits most, struct error *err)
{
	size_t oldest = 0;
	int result;

	if (find_room(all, e, most, &oldest) == 0)
		return 0;
	if (drop_dead(all, f, err) == -1)
		return -1;
	result = find_room(all, e, most, &oldest);
	if (result == 0 || e->class != CLASS_WAITING ||
	    all->v[oldest].entry.pid <= 1)
		return result;
	(void)kill(all->v[oldest].entry.pid, SIGTERM);
	return put(f, oldest, &(union record){ .size = "" }, err);
}

/* A record that looks free may still be held by one who is leaving. */
static int
take_record(struct roster *r, const struct records *all, struct error *err)
{
	for (size_t i = 1; r->record == 0; i++) {
		if (i < all->count && all->v[i].entry.since != 0)
			continue;
		if (lock_byte(&r->file, F_SETLK, F_WRLCK, offset_of(i), err) ==
		    0)
			r->record = i;
		else if (err->cause != EAGAIN && err->cause != EACCES)
			return -1;
	}
	return 0;
}

int
roster_enter(struct roster *r, const struct dir *ctl,
    const struct roster_entry *e, struct roster_limits most, struct error *err)
{
	union record ours = { .size = "" };
	struct records all = { 0 };
	int result = begin_change(r, &all, ctl, err);

	ours.entry = *e;
	if (result == 0 && r->record > 0 && r->record < all.count)
		all.v[r->record].entry.since = 0;
	if (result == 0 &&
	    (result = make_room(&all, &r->file, e, most, err)) == 0 &&
	    (result = take_record(r, &all, err)) == 0)
		result = put(&r->file, r->record, &ours, err);
	return end_change(r, &all, result, err);
}

int
roster_listen(struct roster *r, const struct dir *ctl, int64_t renewal,
    struct error *err)
{
	struct records all = { 0 };
	struct stat ours, named;
	int result;

	if (!file_is_open(&r->file) || file_stat(&r->file, &ours, err) != 0 ||
	    dir_stat(ctl, ROSTER_FILE, &named, err) != 0 ||
	    ours.st_dev != named.st_dev || ours.st_ino != named.st_ino)
		roster_leave(r);
	else if (r->renewal == renewal)
		return 0;
	if ((result = begin_change(r, &all, ctl, err)) == 0 &&
	    (result = lock_byte(&r->file, F_SETLK, F_RDLCK, BYTE_LISTENING,
		 err)) == 0) {
		all.v[0].header.listened = true;
		all.v[0].header.renewal = r->renewal = renewal;
		result = put(&r->file, 0, all.v, err);
	}
	return end_change(r, &all, result, err);
}

/* If the write fails, the lock's end tells the same. */
void
roster_leave(struct roster *r)
{
	struct error ignored;

	if (r->record > 0)
		(void)put(&r->file, r->record, &(union record){ .size = "" },
		    &ignored);
	file_drop(&r->file);
	r->record = 0;
}
