/*
 * policy.h - what the site allows in a post, and to whom.  Each check returns
 * 0, POST_REFUSED or -1.
 */
#ifndef POLICY_H
#define POLICY_H

#include "news/groups/active.h"
#include "news/nntp/access.h"
#include "news/post/post.h"

#define refuse_post(err, ...) \
	((void)error_from_text(err, ERROR_DATA, __VA_ARGS__), POST_REFUSED)

/* Is it written as a group's name should be, or else that of a group here? */
bool policy_is_name(const struct active *active, struct slice name);
/* Why no post may name this group, or NULL if one may. */
const char *policy_name_fault(const struct active *active, struct slice name);
/* Sets *moderated to the group whose moderator must see it first, or NULL. */
int policy_check_groups(const struct active *active, struct slice text,
    const struct group **moderated, struct error *err);

/*
 * Give a user of this machine the rights of a client on loopback.  They point
 * into rules, which is to be freed in any case.
 */
int policy_user_rights(struct poster *who, uid_t user, struct access *rules,
    const struct site *site, struct error *err);
int policy_check_rights(const struct poster *who, const struct active *active,
    struct slice text, struct error *err);
/* May they cancel or supersede what this post, as injected, names?
 * Sets p->withdraws. */
int policy_check_target(const struct poster *who, const struct site *site,
    struct prepared_post *p, struct error *err);

#endif
