/* record.c - NEWSCTL/replica: what a replica knows besides its high marks. */
#include <inttypes.h>
#include <time.h>

#include "news/site/statefile.h"
#include "replica.h"

#define RECORD_FILE "replica"

static const struct state_format format = { "tidings-replica", 1, STATE_TRUTH,
	"`tidings-replica 1'; remove the file, and run nntppull" };

static bool
take_number(struct slice *line, uint64_t *number)
{
	return slice_number(slice_word(line), INT64_MAX, number);
}

static int
read_line(void *context, struct slice line, unsigned number, struct error *err)
{
	struct record_of_primary *p = context;
	const struct slice name = slice_word(&line);

	(void)number;
	if (slice_is(name, "stopped"))
		buf_add(&p->stopped, slice_trim(line));
	else if (slice_is(name, "last") && take_number(&line, &p->date))
		buf_add(&p->id, slice_word(&line));
	else if (!(slice_is(name, "behind") &&
		     take_number(&line, &p->behind)) &&
	    !(slice_is(name, "described") &&
		take_number(&line, &p->described)) &&
	    !(slice_is(name, "withdrawals") && take_number(&line, &p->key) &&
		take_number(&line, &p->offset)))
		return settings_refuse(err,
		    "a damaged line; remove the file, and run nntppull");
	return 0;
}

static void
add_lines(struct buf *b, const struct record_of_primary *p)
{
	buf_printf(b,
	    "withdrawals %" PRIu64 " %" PRIu64 "\nbehind %" PRIu64 "\n", p->key,
	    p->offset, p->behind);
	buf_printf(b, "described %" PRIu64 "\n", p->described);
	if (p->id.len > 0)
		buf_printf(b, "last %" PRIu64 " %.*s\n", p->date,
		    SLICE_ARGS(buf_slice(&p->id)));
	if (p->stopped.len > 0)
		buf_printf(b, "stopped %.*s\n",
		    SLICE_ARGS(buf_slice(&p->stopped)));
}

int
record_load(struct record_of_primary *p, const struct site *site,
    struct error *err)
{
	int result;

	record_free(p);
	result = state_each_line(&format, &site->ctl, RECORD_FILE, read_line, p,
	    err);
	if (result == 0)
		add_lines(&p->saved, p);
	return result == -1 ? -1 : 0;
}

int
record_save(struct record_of_primary *p, const struct site *site,
    struct error *err)
{
	struct buf lines = { 0 };
	int result = 0;

	add_lines(&lines, p);
	if (!slice_equal(buf_slice(&lines), buf_slice(&p->saved)))
		result = state_replace(&format, &site->ctl, RECORD_FILE, err,
		    "\n%s", buf_string(&lines));
	buf_free(&p->saved);
	p->saved = lines;
	return result;
}

int
record_age(const struct site *site, uint64_t *age, struct error *err)
{
	const time_t now = time(NULL);
	struct stat st;
	const int result = dir_stat(&site->ctl, RECORD_FILE, &st, err);

	*age = now > st.st_mtime ? (uint64_t)(now - st.st_mtime) : 0;
	if (result != FILE_ABSENT)
		return result;
	return settings_refuse(err,
	    "there is no %s/" RECORD_FILE
	    ", so the primary's numbers are unknown; run nntppull first, or else `newsgroup skip' and take `primary' out of news.conf",
	    site->ctl.path);
}

int
record_check(const struct replica *r, struct error *err)
{
	if (r->record.stopped.len == 0)
		return 0;
	return settings_refuse(err,
	    "the primary %s has lost its spool, or gone back to a backup: %.*s. "
	    "This replica keeps what it has, and follows no more. Promote it with nntppull -P; "
	    "or mend the primary, and remove %s/" RECORD_FILE,
	    r->primary.name, SLICE_ARGS(buf_slice(&r->record.stopped)),
	    r->site->ctl.path);
}

/* It is recorded, since the signs fade as the primary takes more news. */
int
record_stop(struct replica *r, struct error *err)
{
	buf_add_printable(&r->record.stopped, slice_of(err->text));
	return record_save(&r->record, r->site, err) == -1 ?
	    -1 :
	    record_check(r, err);
}

void
record_free(struct record_of_primary *p)
{
	buf_free(&p->id);
	buf_free(&p->stopped);
	buf_free(&p->saved);
	*p = (struct record_of_primary){ 0 };
}
