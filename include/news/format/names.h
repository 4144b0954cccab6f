/* names.h - Message-IDs, and the names of groups, sites and article files. */
#ifndef NEWS_NAMES_H
#define NEWS_NAMES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "news/base/buf.h"
#include "news/base/slice.h"

#define MSGID_MAX 250
/* Newsreaders keep article numbers in 31 bits. */
#define NUMBER_MAX UINT32_C(2147483647)

/* Is it <...>, of at most MSGID_MAX bytes, with no blank or control byte? */
bool msgid_valid(struct slice id);
/*
 * Copy id to `to' in the form in which IDs are compared: lower case after the
 * first @.  An overlong one is cut.
 */
struct slice msgid_fold(struct slice id, char to[MSGID_MAX]);
bool msgid_equal(struct slice a, struct slice b);
/* Add an ID as a person typed it, with whichever bracket was left out. */
void msgid_add_bracketed(struct buf *b, struct slice given);

/*
 * Can a group of this name exist?  One that can is safe as a path below the
 * spool and as a word in every file of ours.
 */
bool group_name_valid(struct slice name);
/* Why no new group may have this name, or NULL if one may. */
const char *group_name_objection(struct slice name);
/* Has it what a spreadsheet or a marked-up list puts on a name, such as quotes?
 */
bool group_name_is_marked_up(struct slice name);
/* The same, or has it what only a server's own active file can vouch for? */
bool group_name_is_doubtful(struct slice name);
/*
 * Take the next name from a Newsgroups or Distribution value.  Commas and
 * blanks separate.  False when none is left.
 */
bool group_list_next(struct slice *rest, struct slice *name);

/* Can it stand in a Path and name a directory? */
bool site_name_valid(struct slice name);

/* One name of an article: its number in one group. */
struct link {
	struct slice group;
	uint32_t number;
};

/* Read "group.name" sep "7", as in history ('/') and Xref (':'). */
bool link_parse(struct slice text, char sep, struct link *link);
void link_format(struct buf *b, struct link link, char sep);

#endif
