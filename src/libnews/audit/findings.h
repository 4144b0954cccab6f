/* findings.h - counting damage, and telling of it. */
#ifndef FINDINGS_H
#define FINDINGS_H

#include "news/audit/audit.h"

struct findings {
	audit_report *report; /* may be NULL */
	void *context;
	struct audit_tally tally;
	bool any;
	bool first_only; /* one finding ends the audit */
};

/* Returns -1 if the audit should end here, or else 0. */
int findings_go_on(const struct findings *f, struct error *err);

/* Report damage to a file in d, at a line unless that is 0. */
void findings_add(struct findings *f, enum damage kind, const struct dir *d,
    const char *name, uint64_t line, const char *format, ...) PRINTF_LIKE(6, 7);

#endif
