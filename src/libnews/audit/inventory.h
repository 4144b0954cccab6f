/* auditing.h - what the parts of the audit and of the repair share. */
#ifndef AUDITING_H
#define AUDITING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "idset.h"
#include "news/audit/audit.h"
#include "news/base/mem.h"
#include "news/base/table.h"
#include "news/format/article.h"
#include "news/format/histline.h"

#define PRINT_BITS 28
#define PRINT_MASK ((UINT32_C(1) << PRINT_BITS) - 1)

enum holding_state {
	HOLDING_UNSEEN,
	HOLDING_ABSENT,	 /* not a file after all, as with alt/2600 */
	HOLDING_WHOLE,	 /* as its line says */
	HOLDING_RESIZED, /* the same, but longer */
	HOLDING_RUINED,	 /* it must be restored, or leave the spool */
	HOLDING_STRAY,
	HOLDING_WRITTEN /* the new history lists it */
};

/* One numbered name in a group's directory. */
struct holding {
	uint32_t number;
	unsigned state : 3;
	unsigned nameless : 1; /* its ID is not one that overview could list */
	unsigned print : PRINT_BITS; /* audit_print() of its ID */
};

/* A group that has a directory, or a live link in history. */
struct shelf {
	struct slice name;
	struct holding *holdings; /* in order */
	size_t count;
	uint32_t top; /* the highest number that a file or a link has */
	bool stale;   /* its overview must be made again */
};

/* A whole article that no live link names. */
struct stray {
	uint32_t print, shelf, number;
};

/* A file in state HOLDING_RUINED. */
struct ruin {
	struct link link;
	struct link twin; /* a whole copy; its number is 0 if there is none */
	uint64_t size;	  /* that it should have; 0 if unknown */
	const char *reason;
};

struct audit {
	const struct site *site;
	struct active *active;
	audit_report *report;
	void *context;
	struct audit_tally tally;

	struct shelf **shelves;
	size_t shelf_count, shelf_room;
	struct table by_name;
	struct arena arena;
	struct hash_key key;

	uint64_t length;   /* of history */
	struct idset ids;  /* freed before the repair needs the memory */
	uint64_t *repeats; /* offsets of the lines that repeat an ID, rising */
	size_t repeat_count, repeat_room;
	struct stray *strays;
	size_t stray_count, stray_room;
	struct ruin *ruins;
	size_t ruin_count, ruin_room;

	struct buf text; /* what audit_read() last read */
};

/* What a file's header says.  Good until the next is read. */
struct sighting {
	struct article article;
	struct slice id;
	uint64_t size;
};

/* audit.c */

/* Report damage to a file in d, at a line unless that is 0. */
void audit_note(struct audit *a, enum damage kind, const struct dir *d,
    const char *name, uint64_t line, const char *format, ...) PRINTF_LIKE(6, 7);
/* A short hash of an ID, by which to recognise it later. */
uint32_t audit_print(const struct audit *a, struct slice id);
/* The group's shelf, which is added if it is not there. */
struct shelf *audit_shelf(struct audit *a, struct slice group);
/* NULL if the directory has no such name. */
struct holding *shelf_find(const struct shelf *s, uint32_t number);
/* Is it an article that stays in the spool? */
bool holding_stays(const struct holding *h);
/* The low mark that the group should have, given its high mark. */
uint32_t shelf_low(const struct shelf *s, uint32_t high);
/* May return FILE_ABSENT. */
int audit_read(struct audit *a, struct link link, struct sighting *s,
    struct error *err);
/* Why a file is no whole article of this size (0 if unknown), or NULL. */
const char *sighting_ruin(const struct sighting *s, uint64_t size);
void audit_add_ruin(struct audit *a, struct shelf *s, struct holding *h,
    uint64_t size, const char *reason);

/* auditlines.c */

int audit_history(struct audit *a, struct error *err);
bool line_is_cancelled(const struct histline *h);
/* Is l, alive or dead, this link? */
bool histlink_is(const struct histlink *l, struct link link);

/* auditgroup.c */

/* After history: the files that are left over, the overview and the marks. */
int audit_group(struct audit *a, size_t shelf, struct error *err);
void audit_marks(struct audit *a);

/* repairlines.c */

int repair_history(struct audit *a, struct error *err);

#endif
