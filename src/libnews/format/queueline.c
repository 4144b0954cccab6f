/* queueline.c - the names of queues, and their lines. */
#include "news/format/queueline.h"

#include <string.h>

/* Write the group's directory to n, and return where it ends. */
static char *
add_directory(struct link_name *n, struct slice group)
{
	group = slice_head(group, sizeof n->text - 32);
	for (size_t i = 0; i < group.len; i++)
		n->text[i] = (char)(group.p[i] == '.' ? '/' : group.p[i]);
	return n->text + group.len;
}

const char *
link_name(struct link_name *n, struct link link)
{
	char *slash = add_directory(n, link.group), *end = slash + 2;

	for (uint32_t rest = link.number; rest >= 10; rest /= 10)
		end++;
	*slash = '/';
	for (*end = '\0'; --end > slash; link.number /= 10)
		*end = (char)('0' + link.number % 10);
	return n->text;
}

const char *
group_file_name(struct link_name *n, struct slice group, const char *file)
{
	char *end = add_directory(n, group);

	if (file != NULL) {
		size_t len = strnlen(file, 30);

		*end++ = '/';
		memcpy(end, file, len);
		end += len;
	}
	*end = '\0';
	return n->text;
}

struct slice
name_within(const char *arts, struct slice name)
{
	struct slice rest = slice_from(name, strlen(arts));

	if (slice_starts(name, arts) && slice_starts(rest, "/"))
		return slice_from(rest, 1);
	return name;
}

bool
link_name_parse(const char *arts, struct slice name, struct link_name *n,
    struct link *link)
{
	char *last = NULL;

	name = name_within(arts, name);
	if (name.len > sizeof n->text)
		return false;
	for (size_t i = 0; i < name.len; i++) {
		n->text[i] = (char)(name.p[i] == '/' ? '.' : name.p[i]);
		if (name.p[i] == '/')
			last = &n->text[i];
	}
	if (last == NULL)
		return false;
	*last = '/';
	return link_parse((struct slice){ n->text, name.len }, '/', link);
}

void
queue_format(struct buf *b, enum queue_form form, struct link link,
    uint64_t size, struct slice id)
{
	struct link_name n;

	if (form != QUEUE_ID)
		buf_add_string(b, link_name(&n, link));
	if (form == QUEUE_NAME_SIZE || form == QUEUE_NAME_ID)
		buf_add_char(b, ' ');
	if (form == QUEUE_NAME_SIZE)
		buf_add_number(b, size);
	else if (form != QUEUE_NAME)
		buf_add(b, id);
	buf_add_char(b, '\n');
}

void
queue_name_for(struct buf *b, struct slice site)
{
	buf_printf(b, QUEUE_DIR "/%.*s/togo", SLICE_ARGS(site));
}
