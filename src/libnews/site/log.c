/* log.c - the logs. */
#include "news/site/log.h"

#include "news/format/names.h"

/* An article must not choose how fast the log grows. */
#define FROM_MAX 64
#define TEXT_MAX 8192

static void
add_time(struct log *log)
{
	struct timespec now = { 0 };
	struct tm tm;
	long millis;

	/*
	 * A line with no time is better than none, so failures only blank it.
	 */
	(void)clock_gettime(CLOCK_REALTIME, &now);
	if (now.tv_sec != log->second &&
	    (localtime_r(&now.tv_sec, &tm) == NULL ||
		strftime(log->stamp, sizeof log->stamp, "%b %e %H:%M:%S.",
		    &tm) == 0))
		log->stamp[0] = '\0';
	log->second = now.tv_sec;
	buf_add_string(&log->lines, log->stamp);
	millis = now.tv_nsec / 1000000;
	for (long place = 100; place > 0; place /= 10)
		buf_add_char(&log->lines, (char)('0' + millis / place % 10));
	buf_add_char(&log->lines, ' ');
}

static void
add_word(struct buf *b, struct slice text, size_t most)
{
	struct slice word = slice_head(text, most);

	if (word.len > 0 && slice_is_plain(word) && !slice_has(word, ' ')) {
		buf_add(b, word);
		return;
	}
	word = slice_head(slice_word(&text), most);
	buf_add_printable(b, word.len > 0 ? word : slice_of("?"));
}

void
log_add(struct log *log, struct slice from, enum log_code code, struct slice id,
    struct slice text)
{
	const char middle[] = { ' ', (char)code, ' ' };

	add_time(log);
	add_word(&log->lines, from, FROM_MAX);
	buf_add(&log->lines, (struct slice){ middle, sizeof middle });
	add_word(&log->lines, id, MSGID_MAX);
	if (text.len > 0)
		buf_add_char(&log->lines, ' ');
	buf_add_printable(&log->lines, slice_head(text, TEXT_MAX));
	buf_add_char(&log->lines, '\n');
}

static struct slice
take_lines(struct log *log)
{
	const struct slice lines = buf_slice(&log->lines);

	log->lines.len = 0;
	return lines;
}

/* The name is looked at for each write, so that it can be rotated at any time.
 */
int
log_flush(struct log *log, const struct site *site, struct error *err)
{
	const struct slice lines = take_lines(log);
	struct error ignored; /* appending by name will say what is wrong */
	struct stat st = { 0 };

	if (lines.len == 0)
		return 0;
	if (dir_stat(&site->ctl, LOG_NEWS, &st, &ignored) != 0 ||
	    st.st_ino != log->inode)
		file_drop(&log->file);
	else if (!file_is_open(&log->file))
		(void)file_open(&log->file, &site->ctl, LOG_NEWS,
		    O_WRONLY | O_APPEND, &ignored);
	log->inode = 0;
	if ((file_is_open(&log->file) ?
		    file_write(&log->file, lines, err) :
		    file_append(&site->ctl, LOG_NEWS, lines, "\n", err)) == -1)
		return -1;
	log->inode = st.st_ino;
	return 0;
}

void
log_free(struct log *log)
{
	buf_free(&log->lines);
	file_drop(&log->file);
}

int
log_line(const struct site *site, const char *name, struct slice text,
    struct error *err)
{
	struct log log = { 0 };
	int result;

	add_time(&log);
	buf_add_printable(&log.lines, text);
	buf_add_char(&log.lines, '\n');
	result = file_append(&site->ctl, name, take_lines(&log), "\n", err);
	log_free(&log);
	return result;
}
