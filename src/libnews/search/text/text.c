/*
 * text.c - an article as people read it.
 *
 * Most news is plain text with no transfer encoding.  That is spared GMime's
 * parser, which would cost more than all the rest of indexing.
 */
#include "news/search/text.h"

#include <gmime/gmime.h>
#include <pthread.h>
#include <stdlib.h>

#include "charset.h"
#include "markup.h"
#include "news/format/article.h"

/* GMime loses a few bytes, once, for each of its types that we replace. */
#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define HAS_SANITIZER
#endif
#endif
#if defined(HAS_SANITIZER) || defined(__SANITIZE_ADDRESS__)
#include <sanitizer/lsan_interface.h>
#define LEAKS_UNCOUNTED() __lsan_disable()
#define LEAKS_COUNTED() __lsan_enable()
#else
#define LEAKS_UNCOUNTED()
#define LEAKS_COUNTED()
#endif

/* With more boundaries, fields and parameters, the parser is not asked. */
#define MOST_PIECES (20 * TEXT_MOST_PARTS)
/* Of the messages within an article, at all depths together. */
#define MOST_WITHIN (32 * MIB)
/* Of a header's value.  GMime is slow on a very long one. */
#define MOST_VALUE (16 * KIB)

static const char *const message_types[] = { "rfc822", "rfc2822", "news",
	"global" };

/*
 * A message within is to be a mere part to GMime.  It would parse the addresses
 * there, and groups nested in groups overflow its stack.
 */
static void
set_up_gmime(void)
{
	LEAKS_UNCOUNTED();
	g_mime_init();
	LEAKS_COUNTED();
	for (size_t i = 0; i < COUNT_OF(message_types); i++)
		g_mime_object_register_type("message", message_types[i],
		    GMIME_TYPE_PART);
}

static void
start_gmime(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	if (pthread_once(&once, set_up_gmime) != 0)
		error_fatal("cannot start GMime");
}

/* NULL if the article has none that makes sense, as 1993's "text" does not. */
static GMimeContentType *
content_type(struct slice article)
{
	const struct slice value = header_find(article, "Content-Type");
	GMimeContentType *type;
	char *string;

	if (!slice_has(slice_head(value, slice_find(value, ';')), '/'))
		return NULL;
	start_gmime();
	string = mem_string(slice_head(value, MOST_VALUE));
	type = g_mime_content_type_parse(NULL, string);
	free(string);
	return type;
}

static const char *
charset_of(GMimeContentType *type)
{
	return type != NULL ?
	    g_mime_content_type_get_parameter(type, "charset") :
	    NULL;
}

void
text_value(struct buf *b, struct slice article, struct slice value)
{
	struct buf line = { 0 }, utf8 = { 0 };
	GMimeContentType *type = NULL;
	const size_t start = b->len;
	char *decoded;

	if (charset_is_needless(value) &&
	    slice_search(value, "=?") == value.len) {
		header_unfold(b, value);
		return;
	}
	start_gmime();
	header_unfold(&line, slice_head(value, MOST_VALUE));
	if (!slice_is_ascii(value))
		type = content_type(article);
	charset_convert(&utf8, buf_slice(&line), charset_of(type));
	decoded = g_mime_utils_header_decode_text(NULL, buf_string(&utf8));
	charset_add_valid(b, slice_of(decoded));
	for (size_t i = start; i < b->len; i++)
		if (is_blank(b->p[i]))
			b->p[i] = ' ';
	g_free(decoded);
	g_clear_object(&type);
	buf_free(&line);
	buf_free(&utf8);
}

void
text_header(struct buf *b, struct slice article, const char *name)
{
	text_value(b, article, header_find(article, name));
}

/* A name may hold any brackets, so the form is told by what is around it. */
struct slice
text_author(struct slice from)
{
	const size_t round = slice_find(from, '(');
	struct slice name = { 0 }, address = from;
	size_t angle = from.len;

	while (angle > 0 && from.p[angle - 1] != '<')
		angle--;
	if (round < from.len && !slice_ends(from, ">") &&
	    !slice_has(slice_head(from, round), '<')) {
		name = slice_trim(slice_from(from, round + 1));
		name.len -= slice_ends(name, ")");
	} else if (angle > 0) {
		name = slice_trim(slice_head(from, angle - 1));
		address = slice_from(from, angle);
	}
	if (name.len >= 2 && slice_starts(name, "\"") && slice_ends(name, "\""))
		name =
		    slice_trim(slice_from(slice_head(name, name.len - 1), 1));
	return name.len > 0 ? name : slice_cut(&address, '@');
}

static void
add_text(struct text *t, struct slice bytes, GMimeContentType *type)
{
	struct buf html = { 0 };

	if (t->body.len > 0)
		buf_add_string(&t->body,
		    slice_ends(buf_slice(&t->body), "\n") ? "\n" : "\n\n");
	if (type == NULL && charset_is_needless(bytes)) {
		buf_add(&t->body, bytes);
		return;
	}
	start_gmime();
	if (type == NULL ||
	    !g_mime_content_type_is_type(type, "text", "html")) {
		charset_convert(&t->body, bytes, charset_of(type));
		return;
	}
	charset_convert(&html, bytes, charset_of(type));
	markup_strip(&t->body, buf_slice(&html));
	buf_free(&html);
}

static struct slice
keep_valid(struct text *t, const char *string)
{
	struct buf b = { 0 };
	struct slice kept;

	charset_add_valid(&b, slice_of(string != NULL ? string : ""));
	kept = arena_copy(&t->arena, buf_slice(&b));
	buf_free(&b);
	return kept;
}

static void
add_attachment(struct text *t, GMimePart *part, GMimeContentType *type,
    struct slice data)
{
	char *name = g_mime_content_type_get_mime_type(type);

	t->attachments = mem_grow(t->attachments, t->count, &t->room,
	    sizeof *t->attachments);
	t->attachments[t->count].name =
	    keep_valid(t, g_mime_part_get_filename(part));
	t->attachments[t->count].type = keep_valid(t, name);
	t->attachments[t->count++].data = arena_copy(&t->arena, data);
	g_free(name);
}

struct walk {
	struct text *text;
	size_t parts;
	size_t parsed; /* bytes of messages within */
};

/* These fail past a limit, and on a multipart whose parts cannot be found. */
static bool add_part(struct walk *w, GMimeObject *part, unsigned depth);
static bool add_body(struct walk *w, struct slice message, unsigned depth);

static bool
is_message(GMimeContentType *type)
{
	for (size_t i = 0; i < COUNT_OF(message_types); i++)
		if (g_mime_content_type_is_type(type, "message",
			message_types[i]))
			return true;
	return false;
}

/* NOLINTBEGIN(misc-no-recursion): TEXT_MOST_DEPTH bounds it. */
static bool
add_message(struct walk *w, struct slice message, unsigned depth)
{
	static const char *const names[] = { "From", "Date", "Subject" };
	struct buf head = { 0 };

	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (header_find(message, names[i]).len > 0) {
			buf_printf(&head, "%s: ", names[i]);
			text_header(&head, message, names[i]);
			buf_add_char(&head, '\n');
		}
	add_text(w->text, buf_slice(&head), NULL);
	buf_free(&head);
	return add_body(w, message, depth + 1);
}

static bool
add_leaf(struct walk *w, GMimePart *part, GMimeContentType *type,
    unsigned depth)
{
	const bool is_text = g_mime_content_type_is_type(type, "text", "*");
	GMimeDataWrapper *content = g_mime_part_get_content(part);
	GMimeStream *stream = g_mime_stream_mem_new();
	const GByteArray *bytes =
	    g_mime_stream_mem_get_byte_array(GMIME_STREAM_MEM(stream));
	bool done = true;
	struct slice data;

	/* What cannot be decoded to its end is taken as far as it goes. */
	if (content != NULL)
		(void)g_mime_data_wrapper_write_to_stream(content, stream);
	data = (struct slice){ (const char *)bytes->data, bytes->len };
	if (is_text)
		add_text(w->text, data, type);
	if (is_message(type))
		done = add_message(w, data, depth);
	else if (!is_text || g_mime_part_is_attachment(part))
		add_attachment(w->text, part, type, data);
	g_object_unref(stream);
	return done;
}

static bool
add_multipart(struct walk *w, GMimeMultipart *whole, bool alternative,
    unsigned depth)
{
	const int count = g_mime_multipart_get_count(whole);
	int plainest = 0;

	if (count == 0)
		return false;
	for (int i = count - 1; i >= 0 && alternative; i--)
		if (g_mime_content_type_is_type(
			g_mime_object_get_content_type(
			    g_mime_multipart_get_part(whole, i)),
			"text", "plain"))
			plainest = i;
	for (int i = 0; i < count; i++)
		if ((!alternative || i == plainest) &&
		    !add_part(w, g_mime_multipart_get_part(whole, i),
			depth + 1))
			return false;
	return true;
}

static bool
add_part(struct walk *w, GMimeObject *part, unsigned depth)
{
	GMimeContentType *type = g_mime_object_get_content_type(part);

	if (depth > TEXT_MOST_DEPTH || w->parts++ > TEXT_MOST_PARTS)
		return false;
	if (GMIME_IS_MULTIPART(part))
		return add_multipart(w, GMIME_MULTIPART(part),
		    g_mime_content_type_is_type(type, "multipart",
			"alternative"),
		    depth);
	return GMIME_IS_PART(part) &&
	    add_leaf(w, GMIME_PART(part), type, depth);
}

/* Count what may be a part's boundary or its header, which GMime is slow on. */
static bool
is_too_intricate(struct slice body)
{
	bool in_head = false;
	size_t pieces = 0;

	while (body.len > 0) {
		const struct slice line = slice_line(&body);

		in_head = slice_starts(line, "--") ||
		    (in_head && !slice_is(line, "\n") &&
			!slice_is(line, "\r\n"));
		if (in_head &&
		    (slice_starts(line, "--") || slice_has(line, ':')))
			pieces++;
		pieces += in_head ? slice_count(line, ';') : 0;
	}
	return pieces > MOST_PIECES;
}

/* GMime sees only the fields that say how to read the body. */
static bool
take_apart(struct walk *w, struct slice head, struct slice body, bool typed,
    unsigned depth)
{
	static const char *const names[] = { "Content-Type",
		"Content-Transfer-Encoding", "Content-Disposition" };
	struct buf entity = { 0 };
	GMimeStream *stream;
	GMimeParser *parser;
	GMimeObject *top;
	bool done;

	start_gmime();
	for (size_t i = typed ? 0 : 1; i < COUNT_OF(names); i++) {
		const struct slice value =
		    slice_head(header_find(head, names[i]), MOST_VALUE);

		if (value.len > 0)
			buf_printf(&entity, "%s: %.*s\n", names[i],
			    SLICE_ARGS(value));
	}
	buf_add_char(&entity, '\n');
	buf_add(&entity, body);
	stream = g_mime_stream_mem_new_with_buffer(entity.p, entity.len);
	buf_free(&entity);
	parser = g_mime_parser_new_with_stream(stream);
	top = g_mime_parser_construct_part(parser, NULL);
	done = top != NULL && add_part(w, top, depth);
	g_clear_object(&top);
	g_object_unref(parser);
	g_object_unref(stream);
	return done;
}

/* A whole body that can be read as it stands is text, whatever its type. */
static bool
is_plain(struct slice head, struct slice body, GMimeContentType *type)
{
	const struct slice encoding =
	    header_find(head, "Content-Transfer-Encoding");

	if (encoding.len > 0 && !slice_is_one_of(encoding, "7bit 8bit binary"))
		return false;
	return type == NULL || g_mime_content_type_is_type(type, "text", "*") ||
	    !(g_mime_content_type_is_type(type, "multipart", "*") ||
		is_message(type) || slice_has(body, '\0'));
}

static bool
add_body(struct walk *w, struct slice message, unsigned depth)
{
	struct slice head, body;
	GMimeContentType *type;
	bool done = true;

	if (!article_split(message, &head, &body))
		return true;
	type = content_type(head);
	if (is_plain(head, body, type))
		add_text(w->text, body, type);
	else
		done = (depth == 0 || (w->parsed += body.len) <= MOST_WITHIN) &&
		    !(type != NULL &&
			g_mime_content_type_is_type(type, "multipart", "*") &&
			is_too_intricate(body)) &&
		    take_apart(w, head, body, type != NULL, depth);
	g_clear_object(&type);
	return done;
}
/* NOLINTEND(misc-no-recursion) */

static void
empty(struct text *t)
{
	t->body.len = t->count = 0;
	arena_free(&t->arena);
}

static void
drop_crs(struct buf *b)
{
	size_t kept = slice_find(buf_slice(b), '\r');

	for (size_t i = kept; i < b->len; i++)
		if (b->p[i] != '\r' || i + 1 == b->len || b->p[i + 1] != '\n')
			b->p[kept++] = b->p[i];
	b->len = kept;
}

void
text_decode(struct text *t, struct slice article)
{
	struct slice head, body;

	empty(t);
	if (!add_body(&(struct walk){ .text = t }, article, 0) &&
	    article_split(article, &head, &body)) {
		empty(t);
		add_text(t, body, NULL);
	}
	drop_crs(&t->body);
}

void
text_free(struct text *t)
{
	buf_free(&t->body);
	free(t->attachments);
	arena_free(&t->arena);
	*t = (struct text){ 0 };
}
