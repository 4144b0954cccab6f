/*
 * held.c - the articles that wait for newsmod.
 *
 * A file has the heading and a check sum of the rest; a line each for the time,
 * for `approve' or nothing, the sender, the source, the sender's groups and the
 * reason; and then the article.
 */
#include "news/rules/held.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "news/base/md5.h"
#include "news/base/table.h"
#include "news/format/names.h"
#include "news/site/statefile.h"

#define APPROVE "approve"

/* A crash may cut a file anywhere, so a bad heading is not an error. */
static const struct state_format format = {
	.name = "tidings-held", .version = 1, .class = STATE_CURSOR
};

static uint64_t
check_sum(struct slice text)
{
	return hash_slice((struct hash_key){ 0, 0 }, text);
}

/* An ID may be too long for a name.  MD5 alone has known collisions. */
void
held_name(char name[HELD_NAME_SIZE], struct slice id)
{
	char room[MSGID_MAX];
	const struct slice folded = msgid_fold(id, room);
	const struct md5 md5 = md5_of(folded);
	const int len = snprintf(name, HELD_NAME_SIZE, HELD_DIR "/%016" PRIx64,
	    check_sum(folded));

	for (size_t i = 0; i < MD5_SIZE; i++)
		(void)snprintf(name + len + 2 * i, 3, "%02x", md5.bytes[i]);
}

int
held_parse(struct held *h, const char *name, struct slice contents,
    struct error *err)
{
	struct slice heading = slice_cut(&contents, '\n');
	uint64_t number;

	if (state_check(&format, name, &heading, err) == -1)
		return -1;
	h->sound = slice_number(slice_trim(heading), UINT64_MAX, &number) &&
	    number == check_sum(contents);
	h->time =
	    slice_number(slice_cut(&contents, '\n'), UINT32_MAX, &number) ?
	    (int64_t)number :
	    0;
	h->awaits_approval = slice_is(slice_cut(&contents, '\n'), APPROVE);
	h->sender = slice_cut(&contents, '\n');
	h->source = slice_cut(&contents, '\n');
	h->groups = slice_cut(&contents, '\n');
	h->reason = slice_cut(&contents, '\n');
	h->text = contents;
	return 0;
}

int
held_load(struct held *h, const struct site *site, const char *name,
    struct error *err)
{
	int result;

	*h = (struct held){ 0 };
	if ((result = file_load(&site->arts, name, &h->contents, err)) != 0)
		return result;
	return held_parse(h, name, buf_slice(&h->contents), err);
}

static int
write_file(const struct site *site, const char *name, const struct held *h,
    struct error *err)
{
	const struct slice lines[] = { slice_of(h->awaits_approval ? APPROVE :
								     ""),
		h->sender, h->source, h->groups, h->reason };
	struct buf heading = { 0 }, rest = { 0 };
	struct file f;
	int result;

	/* Others may ask whether an ID is held, but not read the article. */
	if (mkdirat(site->arts.fd, HELD_DIR, 0711) == -1 && errno != EEXIST)
		return dir_error(err, "make", &site->arts, HELD_DIR);
	if (file_open_mode(&f, &site->arts, name, O_WRONLY | O_CREAT | O_TRUNC,
		0600, err) == -1)
		return -1;
	buf_printf(&rest, "%" PRId64 "\n", h->time);
	for (size_t i = 0; i < COUNT_OF(lines); i++) {
		buf_add_printable(&rest, lines[i]);
		buf_add_char(&rest, '\n');
	}
	buf_add(&rest, h->text);
	state_heading(&heading, &format);
	buf_printf(&heading, " %" PRIu64 "\n", check_sum(buf_slice(&rest)));
	result = file_close(&f,
	    file_write_pair(&f, buf_slice(&heading), buf_slice(&rest), err),
	    err);
	if (result == -1)
		(void)unlinkat(site->arts.fd, name, 0);
	buf_free(&heading);
	buf_free(&rest);
	return result;
}

/* After a sync that failed, the cache may show what the disk lacks. */
static int
write_again(const struct site *site, const char *name, const struct held *h,
    struct error *err)
{
	struct file f;

	if (file_open(&f, &site->arts, name, O_WRONLY, err) == -1)
		return -1;
	return file_close(&f, file_write(&f, buf_slice(&h->contents), err),
	    err);
}

int
held_add(const struct turn *turn, struct slice id, const struct held *h,
    struct barrier *barrier, struct error *err)
{
	const struct site *site = turn->site;
	char name[HELD_NAME_SIZE];
	struct held old;
	int result;

	held_name(name, id);
	if ((result = held_load(&old, site, name, err)) != -1)
		result = old.sound ? write_again(site, name, &old, err) :
				     write_file(site, name, h, err);
	buf_free(&old.contents);
	barrier_note(barrier, &site->arts, name, CHANGE_FILE);
	return result;
}

int
held_remove(const struct site *site, const char *name, struct error *err)
{
	const int result = dir_remove(&site->arts, name, err);

	if (result != 0)
		return result;
	return site_sync(site, &site->arts, name, CHANGE_NAME, err);
}

int
held_each(const struct site *site, held_visit *visit, void *context,
    struct error *err)
{
	struct names names = { 0 };
	int result = dir_list(&site->arts, HELD_DIR, &names, err);

	for (size_t i = 0; i < names.count && result != -1; i++) {
		char name[HELD_NAME_SIZE];
		struct held h;

		if (snprintf(name, sizeof name, HELD_DIR "/%s", names.v[i]) !=
		    (int)sizeof name - 1)
			continue;
		if ((result = held_load(&h, site, name, err)) == 0)
			result = visit(context, name, &h, err);
		buf_free(&h.contents);
	}
	names_free(&names);
	return result == -1 ? -1 : 0;
}
