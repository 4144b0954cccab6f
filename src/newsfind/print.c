/* print.c - the forms in which newsfind shows what it found. */
#include "print.h"

#include <glib.h>
#include <time.h>

#include "news/format/date.h"
#include "news/format/mbox.h"
#include "news/search/text.h"

#define AUTHOR_COLUMNS 20
#define GROUP_COLUMNS 24
#define MOST_INDENT 20

static void
add_time(struct buf *b, int64_t date, size_t len)
{
	const struct tm tm = date_fields(date);
	char text[64];
	const struct slice all = { text,
		strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &tm) };

	buf_add(b, slice_head(all, len));
}

/* Add text so that it takes so many columns of a terminal, or with `whole'
 * more. */
static void
add_column(struct printer *p, struct slice text, size_t columns, bool whole)
{
	size_t used = 0;

	p->text.len = 0;
	buf_add_printable(&p->text, text);
	for (const char *at = buf_string(&p->text); *at != '\0';
	     at = g_utf8_next_char(at)) {
		const gunichar c = g_utf8_get_char(at);
		const size_t width = g_unichar_iszerowidth(c) ? 0 :
		    g_unichar_iswide(c)			      ? 2 :
								1;

		if (used + width > columns && !whole)
			break;
		buf_add(&p->out,
		    (struct slice){ at, (size_t)(g_utf8_next_char(at) - at) });
		used += width;
	}
	buf_printf(&p->out, "%*s  ", used < columns ? (int)(columns - used) : 0,
	    "");
}

static void
add_line(struct printer *p, const struct find *f)
{
	const struct summary *s = f->article;

	if (f->starts_thread && p->count > 0)
		buf_add_char(&p->out, '\n');
	add_time(&p->out, s->place.date, strlen("1993-04-15"));
	buf_add_string(&p->out, "  ");
	add_column(p, text_author(s->from), AUTHOR_COLUMNS, false);
	add_column(p, s->links[0].group, GROUP_COLUMNS, true);
	buf_printf(&p->out, "%*s",
	    2 * (int)(f->depth < MOST_INDENT ? f->depth : MOST_INDENT), "");
	buf_add_printable(&p->out, s->subject);
	buf_add_char(&p->out, '\n');
}

static void
add_member(struct buf *b, const char *before, struct slice text)
{
	buf_add_string(b, before);
	buf_add_json(b, text);
}

static void
add_object(struct printer *p, const struct find *f)
{
	const struct summary *s = f->article;
	struct buf *b = &p->out;

	add_member(b, p->count == 0 ? "[\n{\"id\":" : ",\n{\"id\":", s->id);
	buf_add_string(b, ",\"date\":\"");
	add_time(b, s->place.date, SIZE_MAX);
	add_member(b, "\",\"from\":", s->from);
	add_member(b, ",\"subject\":", s->subject);
	for (size_t i = 0; i < s->link_count; i++)
		add_member(b, i == 0 ? ",\"groups\":[" : ",",
		    s->links[i].group);
	buf_printf(b, "],\"depth\":%zu,\"starts_thread\":%s}", f->depth,
	    f->starts_thread ? "true" : "false");
}

int
print_find(struct printer *p, struct catalog *c, const struct find *f,
    struct error *err)
{
	struct slice article;
	int result;

	switch (p->form) {
	case FORM_LIST:
		add_line(p, f);
		break;
	case FORM_IDS:
		buf_add(&p->out, f->article->id);
		buf_add_char(&p->out, '\n');
		break;
	case FORM_JSON:
		add_object(p, f);
		break;
	case FORM_MBOX:
		if ((result = catalog_read(c, f->article, &article, err)) != 0)
			return result == -1 ? -1 : 0;
		mbox_add(&p->out, article, f->article->place.date);
		break;
	}
	p->count++;
	return file_drain(&file_stdout, &p->out, 64 * KIB, err);
}

int
print_finish(struct printer *p, int result, struct error *err)
{
	if (p->form == FORM_JSON)
		buf_add_string(&p->out, p->count > 0 ? "\n]\n" : "[]\n");
	if (result == 0)
		result = file_drain(&file_stdout, &p->out, 0, err);
	buf_free(&p->out);
	buf_free(&p->text);
	return result;
}
