/* policy.c - what the site allows in a post, and to whom. */
#include "policy.h"

#include "news/format/canlock.h"
#include "news/format/names.h"
#include "news/format/pattern.h"
#include "news/post/postcheck.h"
#include "news/post/postlog.h"
#include "news/rules/held.h"
#include "news/view/view.h"

/* The arguments of a "%.*s" that quotes the poster. */
#define QUOTE(s) SLICE_ARGS(slice_head(s, 200))
#define deny(err, ...)                                                         \
	((void)(error_from_text(err, ERROR_DATA, __VA_ARGS__)->cause = EPERM), \
	    POST_REFUSED)

bool
policy_is_name(const struct active *active, struct slice name)
{
	return (slice_made_of(name, ".+-_") && group_name_valid(name)) ||
	    active_find(active, name) != NULL;
}

/* RFC 5536 section 3.1.4.  A site may carry an odd name on purpose. */
const char *
policy_name_fault(const struct active *active, struct slice name)
{
	static const char reserved[] = "is reserved";
	struct slice rest = name, word;

	if (slice_is(name, "poster") || slice_is(name, "junk") ||
	    pattern_match(slice_of("control"), name))
		return reserved;
	if (active_resolve(active, name) != NULL)
		return NULL;
	while (slice_item(&rest, '.', &word))
		if (slice_is(word, "all") || slice_is(word, "ctl"))
			return reserved;
	if (!policy_is_name(active, name))
		return "may have only letters, digits, dots, +, - and _";
	return pattern_match(slice_of("example,to"), name) ? reserved : NULL;
}

static bool
is_administrative(struct slice text)
{
	return header_find(text, "Control").len > 0 &&
	    postcheck_target(text).len == 0;
}

static int
check_followups(const struct active *active, struct slice text,
    struct error *err)
{
	struct slice rest = header_find(text, "Followup-To"), name;

	while (group_list_next(&rest, &name))
		if (!policy_is_name(active, name))
			return refuse_post(err,
			    "Followup-To has `%.*s', which is no group's name",
			    QUOTE(name));
	return 0;
}

/* Steps 4 and 7.  A newgroup names a group that is not there yet. */
int
policy_check_groups(const struct active *active, struct slice text,
    const struct group **moderated, struct error *err)
{
	const struct slice groups = header_find(text, "Newsgroups");
	const bool approved = header_find(text, "Approved").len > 0;
	struct slice rest = groups, name;
	bool known = false;

	*moderated = NULL;
	while (group_list_next(&rest, &name)) {
		const struct group *g = active_resolve(active, name);
		const char *fault = policy_name_fault(active, name);

		if (fault != NULL)
			return refuse_post(err, "the group name %.*s %s",
			    QUOTE(name), fault);
		if (g == NULL)
			continue;
		if (g->flag == GROUP_NO_POSTING || g->flag == GROUP_EXCLUDED)
			return refuse_post(err,
			    "this site allows no posting to %.*s", QUOTE(name));
		if (g->flag == GROUP_MODERATED && !approved &&
		    *moderated == NULL)
			*moderated = g;
		known = true;
	}
	if (!known && !is_administrative(text))
		return refuse_post(err,
		    "this site has none of the groups `%.*s'", QUOTE(groups));
	return check_followups(active, text, err);
}

int
policy_user_rights(struct poster *who, uid_t user, struct access *rules,
    const struct site *site, struct error *err)
{
	static const char *const loopback[] = { "127.0.0.1", "::1" };
	bool in_doubt = false;
	struct caller c = { .is_host = who_ask_dns, .context = &in_doubt };
	struct stat ctl;

	*rules = (struct access){ 0 };
	who->read = who->post = slice_of("all");
	if (dir_stat(&site->ctl, ".", &ctl, err) == -1)
		return -1;
	if ((who->owner = user == 0 || user == ctl.st_uid))
		return 0;
	if (access_load(rules, &site->ctl, err) == -1)
		return -1;
	for (size_t i = 0; i < COUNT_OF(loopback); i++) {
		size_t found;

		(void)address_parse(slice_of(loopback[i]), &c.address);
		if ((found = access_find(rules, &c)) == rules->count)
			continue;
		who->read = rules->rules[found].rights[RIGHT_READ];
		who->post = rules->rules[found].rights[RIGHT_POST];
		who->approve = rules->rules[found].rights[RIGHT_APPROVE];
		return 0;
	}
	/* The line that was meant to bind them may be the one that failed. */
	if (in_doubt)
		return error_set(err, ERROR_SYSTEM,
		    "a host in %s/%s cannot be looked up just now",
		    site->ctl.path, ACCESS_FILE);
	return 0;
}

int
policy_check_rights(const struct poster *who, const struct active *active,
    struct slice text, struct error *err)
{
	const bool approved = header_find(text, "Approved").len > 0;
	struct slice rest = header_find(text, "Newsgroups"), name;
	const char *cause = who->address.len > 0 ?
	    "" :
	    "; " ACCESS_FILE " gives this machine's users their rights";

	if (who->owner)
		return 0;
	if (is_administrative(text))
		return refuse_post(err,
		    "only the site's owner may post a control message other than cancel");
	while (group_list_next(&rest, &name)) {
		const struct group *g = active_resolve(active, name);
		const struct slice real = g != NULL ? g->name : name;

		if (!pattern_match(who->post, name) ||
		    !pattern_match(who->post, real))
			return deny(err, "you may not post to %.*s%s",
			    QUOTE(name), cause);
		/* A group that we lack may be moderated further on. */
		if (approved && !pattern_match(who->approve, real) &&
		    (g == NULL || g->flag == GROUP_MODERATED ||
			who->approve.len == 0))
			return deny(err, "you may not approve posts to %.*s%s",
			    QUOTE(name), cause);
	}
	return 0;
}

static int
read_held(struct buf *text, const struct site *site, struct slice id,
    struct error *err)
{
	char name[HELD_NAME_SIZE];
	struct held h;
	int result;

	held_name(name, id);
	result = held_load(&h, site, name, err);
	buf_add(text, h.text);
	buf_free(&h.contents);
	return result;
}

/* May return FILE_ABSENT, as it does for what the poster may not read. */
static int
read_target(struct buf *text, const struct poster *who, const struct site *site,
    struct slice id, struct error *err)
{
	struct view *v = view_open(site, STORE_ANY_ORDER, err);
	struct buf links = { 0 };
	struct index_hit hit;
	struct histlink l;
	int result = v != NULL ? view_find(v, id, &hit, err) : -1;

	while (result == 1 && histline_next(&hit.entry.links, &l))
		if (l.state == LINK_LIVE &&
		    pattern_match(who->read, l.link.group)) {
			link_format(&links, l.link, '/');
			buf_add_char(&links, ' ');
		}
	if (result != -1)
		result = links.len == 0 ?
		    read_held(text, site, id, err) :
		    view_read_any(v, slice_trim(buf_slice(&links)),
			(size_t)site->conf.max_header, text, err);
	buf_free(&links);
	if (v != NULL)
		view_close(v);
	return result;
}

/*
 * Under `cancels all', here or at a peer, any cancel would be obeyed, so one
 * for another's article must never leave.  A Supersedes may outlive its target.
 */
int
policy_check_target(const struct poster *who, const struct site *site,
    struct prepared_post *p, struct error *err)
{
	const struct article *a = &p->article;
	const struct slice target = postcheck_target(a->text);
	struct buf theirs = { 0 };
	bool allowed;
	int result;

	if (target.len == 0 || who->owner || !site->ours)
		return 0;
	result = read_target(&theirs, who, site, target, err);
	allowed = result == 0 ?
	    canlock_opens(a->value[HEADER_CANCEL_KEY],
		header_find(buf_slice(&theirs), "Cancel-Lock")) :
	    a->value[HEADER_CONTROL].len == 0 &&
		site->conf.cancels != CANCELS_ALL;
	p->withdraws = result == 0 && a->value[HEADER_CONTROL].len > 0 &&
	    header_find(buf_slice(&theirs), "Control").len == 0;
	buf_free(&theirs);
	if (result != -1)
		result =
		    allowed ? 1 : postlog_is_by(site, target, who->person, err);
	if (result != 0)
		return result == 1 ? 0 : -1;
	return refuse_post(err,
	    "you may cancel or supersede only your own articles%s",
	    who->person.len > 0 ?
		"" :
		", and without a login only by your newsreader's Cancel-Key");
}
