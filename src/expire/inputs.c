/*
 * inputs.c - erasing copies from input that waits, or that was set aside.
 *
 * A copy that lies among other articles is overwritten with newlines, which
 * rnews passes over.  That needs no room, and leaves the file's name as it is.
 */
#include "inputs.h"

#include <stdlib.h>
#include <sysexits.h>

#include "news/base/os.h"
#include "news/base/stop.h"
#include "news/base/stream.h"
#include "news/cli/program.h"
#include "news/format/bgzf.h"
#include "news/incoming/bad.h"
#include "news/incoming/incoming.h"
#include "news/incoming/unpacker.h"
#include "news/post/dropdir.h"

/* One file, being searched. */
struct input {
	const struct copy_search *search;
	const struct dir *dir;
	const char *name;
	struct buf why; /* the name of its reasons */
	struct file file;
	struct stat st;
	size_t start; /* of what follows any line of the queue's own */
};

static int
remains(const struct input *in, const char *reason, struct error *err)
{
	return error_set(err, ERROR_SYSTEM, "%s %s", in->file.path, reason);
}

/* Has any line one of the IDs?  Returns 1, 0 or -1. */
static int
search_lines(const struct input *in, struct stream *s, uint64_t most,
    struct error *err)
{
	struct id_search search = { 0 };
	struct slice line;
	int result;

	while ((result = stream_line(s, &line, err)) == 1) {
		const struct slice id = id_search_line(&search, line);

		if (id.len > 0 && id_list_has(in->search->ids, id))
			return 1;
		if (s->offset > most)
			return remains(in, "unpacks to more than max-batch",
			    err);
	}
	return result;
}

static ssize_t
read_unpacked(struct stream *s, char *to, size_t room, struct error *err)
{
	return unpacker_read(s->source, to, room, err);
}

/* As search_lines().  What cannot be unpacked cannot be read by anyone. */
static int
search_compressed(const struct input *in, struct envelope outer,
    struct error *err)
{
	const struct conf *conf = &in->search->site->conf;
	struct unpacker helper = { .compression = outer.compression,
		.path = conf->path,
		.timeout = conf->timeout,
		.from_stranger = true };
	struct stream s = {
		.read = read_unpacked, .source = &helper, .end = STREAM_NO_END
	};
	struct envelope inner;
	int result;

	if (outer.compression == COMPRESSION_7BIT)
		return remains(in, "is in the 7-bit code", err);
	result = unpacker_start(&helper, &in->file, in->start + outer.label_len,
	    err);
	if (result == 0)
		result = stream_fill(&s, BATCH_LINE_MAX, err);
	if (result == 0 && batch_envelope(stream_view(&s), &inner) &&
	    inner.compression != COMPRESSION_NONE)
		result = remains(in, "is packed twice", err);
	if (result == 0)
		result = search_lines(in, &s, conf->max_batch, err);
	child_kill(&helper.child);
	stream_free(&s);
	return result;
}

/* The same for members of a cold pack: gzip would stop at the first fault. */
static int
search_members(const struct input *in, struct error *err)
{
	struct buf compressed = { 0 }, text = { 0 }, unread = { 0 };
	int result = file_read_all(&in->file, &compressed, err);
	struct id_copy copy;
	struct slice rest;

	(void)bgzf_unpack_all(&text, &unread, buf_slice(&compressed));
	rest = buf_slice(&text);
	if (result == 0)
		result = id_list_next_copy(in->search->ids, &rest, &copy);
	buf_free(&compressed);
	buf_free(&text);
	buf_free(&unread);
	return result;
}

/* The header goes last, so that a run which is killed leaves it to be found. */
static int
overwrite(const struct input *in, struct slice blanks, size_t header_len,
    uint64_t offset, struct error *err)
{
	struct file f;
	struct stat st;
	int result = file_open(&f, in->dir, in->name,
	    O_WRONLY | O_NOFOLLOW | O_NONBLOCK, err);

	if (result == 0 && (result = file_stat(&f, &st, err)) == 0 &&
	    (st.st_ino != in->st.st_ino || st.st_nlink > 1))
		result = remains(in, "has another name", err);
	if (result == 0 &&
	    (file_write_at(&f, slice_from(blanks, header_len),
		 offset + header_len, err) == -1 ||
		file_sync(&f, err) == -1 ||
		file_write_at(&f, slice_head(blanks, header_len), offset,
		    err) == -1 ||
		file_sync(&f, err) == -1))
		result = -1;
	return file_close(&f, result, err);
}

/* Up to the end of the ID's line. */
static size_t
header_length(const struct id_copy *copy)
{
	const size_t id_at = (size_t)(copy->id.p - copy->text.p);
	struct slice rest = slice_from(copy->text, id_at);

	return id_at + slice_line(&rest).len;
}

/* Is there nothing in it but copies? */
static bool
only_copies(const struct id_list *ids, struct slice rest)
{
	struct id_copy copy;

	for (const char *from = rest.p; slice_trim(rest).len > 0; from = rest.p)
		if (!id_list_next_copy(ids, &rest, &copy) || copy.mixed ||
		    slice_trim((struct slice){
				   from, (size_t)(copy.text.p - from) })
			    .len > 0)
			return false;
	return true;
}

/* Returns FILE_ABSENT or -1. */
static int
remove_input(const struct input *in, struct error *err)
{
	if (!in->search->dry_run &&
	    (dir_remove(in->dir, in->name, err) == -1 ||
		dir_remove(in->dir, in->why.p, err) == -1))
		return -1;
	return FILE_ABSENT;
}

/* Returns FILE_ABSENT if nothing is left of the file, 0 or -1. */
static int
erase_copies(const struct input *in, struct buf *text, struct error *err)
{
	const struct copy_search *s = in->search;
	struct slice rest = slice_from(buf_slice(text), in->start);
	const bool whole = only_copies(s->ids, rest);
	struct id_copy copy;
	bool mixed = false;

	while (id_list_next_copy(s->ids, &rest, &copy)) {
		const size_t offset = (size_t)(copy.text.p - text->p);
		const size_t header_len = header_length(&copy);

		mixed |= copy.mixed;
		if (copy.mixed)
			continue;
		copies_announce(s, in->file.path, copy.id);
		memset(text->p + offset, '\n', copy.text.len);
		if (!whole && !s->dry_run &&
		    overwrite(in, copy.text, header_len, offset, err) == -1)
			return -1;
	}
	if (mixed)
		return remains(in,
		    "has one that cannot be parted from another article", err);
	return whole ? remove_input(in, err) : 0;
}

/* As erase_copies().  Whoever writes or files it holds a lock on it. */
static int
search_plain(const struct input *in, struct error *err)
{
	struct buf text = { 0 };
	struct stream s;
	int result;

	stream_from_range(&s, &in->file, in->start, STREAM_NO_END);
	result = search_lines(in, &s, STREAM_NO_END, err);
	stream_free(&s);
	if (result != 1)
		return result;
	if (os_lock(in->file.fd, false) == -1)
		return errno == EWOULDBLOCK ?
		    remains(in, "has one, and is in use", err) :
		    error_sys(err, "lock %s", in->file.path);
	if ((result = file_read_all(&in->file, &text, err)) == 0)
		result = erase_copies(in, &text, err);
	buf_free(&text);
	return result;
}

static int
search_file(struct input *in, struct error *err)
{
	char bytes[2 * BATCH_LINE_MAX];
	const ssize_t got =
	    file_read_at(&in->file, bytes, sizeof bytes, 0, err);
	const struct slice start = { bytes, got > 0 ? (size_t)got : 0 };
	const int from_store = bad_is_from_store(in->dir, in->why.p, err);
	struct envelope envelope;
	struct slice post;
	int result = 0;

	if (got == -1 || from_store == -1)
		return -1;
	in->start = incoming_heading(start, &post);
	if (post.len > 0 && id_list_has(in->search->ids, post)) {
		copies_announce(in->search, in->file.path, post);
		return remove_input(in, err);
	}
	if (from_store && (result = search_members(in, err)) == -1)
		return -1;
	if (!from_store &&
	    batch_envelope(slice_from(start, in->start), &envelope) &&
	    envelope.compression != COMPRESSION_NONE &&
	    (result = search_compressed(in, envelope, err)) == -1)
		return -1;
	if (result == 1)
		return remains(in, "has one, compressed", err);
	if ((result = search_plain(in, err)) == 0 && from_store &&
	    in->search->in_doubt)
		return remains(in, "is a damaged part of the store", err);
	return result;
}

static int
search_entry(const struct copy_search *s, const struct dir *dir,
    const char *name, struct error *err)
{
	struct input in = { .search = s, .dir = dir, .name = name };
	int result;

	/* Others can write here, so no link is followed. */
	if (fstatat(dir->fd, name, &in.st, AT_SYMLINK_NOFOLLOW) == -1)
		return errno == ENOENT ? 0 :
					 dir_error(err, "examine", dir, name);
	if (!S_ISREG(in.st.st_mode) || slice_ends(slice_of(name), WHY_SUFFIX))
		return 0;
	buf_printf(&in.why, "%s%s", name, WHY_SUFFIX);
	(void)buf_string(&in.why);
	if ((result = file_open_optional(&in.file, dir, name,
		 O_RDONLY | O_NOFOLLOW | O_NONBLOCK, err)) == 0)
		result = search_file(&in, err);
	file_drop(&in.file);
	buf_free(&in.why);
	return result;
}

static int
search_directory(const struct copy_search *s, const char *path, int *status,
    struct error *err)
{
	struct names names = { 0 };
	struct dir dir = { 0 };
	int result = dir_list(&s->site->arts, path, &names, err);

	if (result != -1 && names.count > 0)
		result = dir_open(&dir, &s->site->arts, path, err);
	for (size_t i = 0; i < names.count && result != -1; i++)
		if ((result = stop_check(err)) == 0 &&
		    search_entry(s, &dir, names.v[i], err) == -1)
			*status = copies_report(s, err);
	/* Even with nothing removed: a killed run may have done that. */
	if (result != -1 && !s->dry_run)
		result = dir.path != NULL ? dir_sync(&dir, err) : 0;
	dir_close(&dir);
	names_free(&names);
	return result;
}

int
inputs_pursue(const struct copy_search *s)
{
	/* In the order in which input moves, so that none slips past. */
	static const char *const places[] = { INCOMING_DIR, POSTS_DIR,
		BAD_DIR };
	struct error err;
	int status = EX_OK;

	for (size_t i = 0; i < COUNT_OF(places); i++)
		if (search_directory(s, places[i], &status, &err) == -1)
			status = copies_report(s, &err);
	return status;
}
