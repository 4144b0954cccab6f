/*
 * session.h - one client's connection, which has a process to itself.
 *
 * session.c reads commands and hands each to one of these:
 *	general.c	CAPABILITIES, HELP, STARTTLS and the like
 *	login.c		who the client is, and what it may do
 *	limits.c	whether there is room for it
 *	article.c	GROUP, ARTICLE and their kin
 *	over.c		OVER, HDR and XPAT
 *	list.c		LIST, NEWGROUPS and NEWNEWS
 *	post.c		POST
 *	replicas.c	XGROUPS, XGONE, XCOPY and XPOST
 *	transit.c	IHAVE, CHECK and TAKETHIS
 * Those that read go through visible.c, which hides closed groups.
 */
#ifndef SESSION_H
#define SESSION_H

#include <sys/types.h>

#include <stdbool.h>
#include <stdint.h>

#include "news/nntp/access.h"
#include "news/nntp/nntplog.h"
#include "news/nntp/passwd.h"
#include "news/nntp/roster.h"
#include "news/nntp/syntax.h"
#include "news/nntp/wire.h"
#include "news/relay/intake.h"
#include "news/view/view.h"
#include "watch.h"

/* What is known of a connection before its first byte.  Its rights and limits
 * go by the address given here. */
struct connection {
	int in, out;
	struct address address;
	bool local;    /* a pipe or the like; it counts as 127.0.0.1 */
	uid_t starter; /* who ran nntpd, and so posts if it is local */
	struct tls_context *tls; /* NULL if the site has no certificate */
	bool tls_first;
	bool by_listener;
};

struct identity {
	struct access access;
	struct watch access_file, passwd_file;
	uint64_t checked; /* when we last looked at the two */
	size_t rule;	  /* the one that fits, or access.count */
	const struct access_rule *wanting; /* it would fit, with its password */
	bool in_doubt;	    /* DNS failed, or a better rule might fit */
	struct buf claimed; /* the name from AUTHINFO USER */
	struct buf user;    /* empty before a login */
	struct buf hash;    /* that the login was checked against */
};

/* Articles that are not yet committed, and the replies that wait for them. */
struct transit {
	struct intake intake;
	struct watch sys_file, explist_file, rules_file;
	struct arrivals arrivals;
	struct buf held;   /* for each reply, a letter, an ID and a newline */
	struct buf groups; /* that the peer could feed when these came */
	uint64_t held_since;
	uint64_t filed_since; /* of the first commit not followed up, or 0 */
};

/* What tells a leaf whether the client reads a group, or only counts it. */
struct visit {
	bool checked, leaf;
	uint64_t entered_at; /* of the last GROUP, if nothing was read since */
	uint64_t noted_at;   /* when reading in this group was last noted */
	bool presumed;	     /* the group is demanded, though not yet read */
	bool told_full;
};

/* What XGROUPS has said so far. */
struct told_groups {
	struct table by_name;
	struct told_group *first;
	unsigned round;
	struct arena arena;
};

struct session {
	struct site *site;
	const struct connection *connection;
	struct wire wire;
	struct view *view;
	struct identity login;
	struct roster roster;
	int64_t since;
	bool waiting; /* it has no room, and so no rights, until it logs in */
	struct transit transit;
	struct told_groups told;
	const struct slice *vouched; /* during XPOST, the poster's name */
	struct visit visit;
	struct buf group;  /* empty if none is selected */
	uint32_t current;  /* 0 if there is no current article */
	struct buf text;   /* an article, for one command */
	struct buf place;  /* the group in which an ID was found */
	struct buf line;   /* for any function's own use */
	struct buf xref;   /* from visible_xref() */
	uint64_t deadline; /* for the work on a command; 0 between commands */
	uint64_t probed;   /* when check_client() last looked */
	uint64_t asked; /* wire.unpacked, when the view was told of requests */
	uint64_t files_closed; /* when the view was last told to */
	bool in_block;	       /* a reply has begun and is not finished */
	bool wire_failed;
	const char *end;   /* set it to close the connection; it is logged */
	unsigned nonsense; /* unknown commands in a row */
	uint64_t counts[NNTPLOG_COUNTS];
};

/* After so long, a client that does nothing should hold little. */
#define IDLE_SECONDS 2
#define MOST_ARGUMENTS 4

struct request {
	struct slice v[MOST_ARGUMENTS]; /* those not given are empty */
	size_t count;			/* may be more than fit */
	struct slice line;
	int variant; /* from the table, where commands share a function */
};

/* Argument i and all that follows it, blanks and all. */
static inline struct slice
request_from(const struct request *r, size_t i)
{
	return slice_from(r->line, (size_t)(r->v[i].p - r->line.p));
}

/*
 * A command adds its reply, even a refusal, and returns 0.  -1 is for trouble
 * of ours or of the connection's, which session.c answers.
 */
typedef int command_fn(struct session *s, const struct request *r,
    struct error *err);
/* From a step of a command, in place of 0: it has added a refusal. */
#define ANSWERED 1
/* Is a capability on offer now?  It may add arguments to its line. */
typedef bool offer_fn(struct session *s, struct buf *line);

/* session.c */
void session_run(struct site *site, struct connection *c);
/* Add a line for each command. */
void add_synopses(struct session *s);
/* Add a line to b for each capability that the commands give. */
void add_capabilities(struct session *s, struct buf *b);

/* reply.c */
/* Add a status line.  Returns 0. */
int reply(struct session *s, const char *format, ...) PRINTF_LIKE(2, 3);
#define refuse(s, ...) ((void)reply(s, __VA_ARGS__), ANSWERED)
/* Add a status line that a block follows. */
void begin_block(struct session *s, const char *format, ...) PRINTF_LIKE(2, 3);
/* Add lines to the block, sending as it grows. */
int add_lines(struct session *s, struct slice text, struct error *err);
/* End it, unless result is -1.  Returns 0 or -1. */
int end_block(struct session *s, int result);
/* Send, if much is waiting.  A client that does not read stops us here. */
int send_if_full(struct session *s, struct error *err);
int send_all(struct session *s, struct error *err);
/*
 * Call this often during long work.  It fails if the client has gone, if the
 * command is out of time, or on a stop signal.
 */
int check_client(struct session *s, struct error *err);
/* Returns 1 if nothing comes for so long, 0 if something does, or -1. */
int is_silent(struct session *s, unsigned millis, struct error *err);
/* Read an article into s->text.  Returns 0, -1, or 1 if it is over `most'. */
int receive_article(struct session *s, uint64_t most, struct error *err);

/* general.c */
command_fn do_capabilities, do_compress, do_date, do_help, do_mode, do_quit,
    do_starttls;
offer_fn offers_compress, offers_login, offers_newnews, offers_reader,
    offers_tls;
/* Has the client the right, or could a login give it? */
bool has_or_could_have(const struct session *s, enum right right);
/* 200 or 201, as a greeting or for MODE READER. */
int greet(struct session *s);
int start_tls(struct session *s, struct error *err);

/* login.c */
command_fn do_authinfo;
int login_open(struct session *s, struct error *err);
/* Take note of changed rules and passwords. */
void login_refresh(struct session *s);
/* Find the client's line again. */
void login_find_rule(struct session *s);
void login_close(struct identity *l);
/* The client's line of nntp.access, or NULL. */
const struct access_rule *login_rule(const struct session *s);
/* Patterns or a peer's name; empty if the client lacks the right. */
struct slice right_of(const struct session *s, enum right right);
/* False only if its line says so; the command needs RIGHT_READ too. */
bool may_use_newnews(const struct session *s);
bool may(const struct session *s, enum right right, struct slice group);
/* Could a login give the right, for this group if one is named? */
bool login_helps(const struct session *s, enum right right, struct slice group);
/* May a password be sent now? */
bool login_may_begin(struct session *s);
/* In place of a refusal, while login.in_doubt is set: say 400, and close. */
int refuse_in_doubt(struct session *s);
/* Answer a client that lacks a right. */
int deny(struct session *s, enum right right);

/* limits.c */
#define MOST_WAITING 256
/* Count a new connection.  Returns NULL, or why there is no room. */
const char *limits_admit(struct session *s);
/* The same when its line has changed; without room, it counts as it did. */
const char *limits_apply(struct session *s);
unsigned limit_of(const struct session *s, enum limit limit,
    unsigned otherwise);

/* visible.c.  Those that can fail may overwrite s->text. */
/* Is it plain from its patterns that nothing is closed to the client? */
bool reads_all(const struct session *s);
/* Returns 0 if the client may see the article there, FILE_ABSENT, or -1. */
int check_visible(struct session *s, struct link link, struct error *err);
/* As view_overview(), for a group that the client may read. */
int visible_overview(struct session *s, struct slice group, struct range range,
    overview_visit *visit, void *context, struct error *err);
/* An Xref's value without the closed groups; good until the next call. */
struct slice visible_xref(struct session *s, struct slice xref);

/* visit.c.  The last two return whether articles may have come meanwhile. */
bool is_leaf(struct session *s);
/* The client is about to select a group that it may read. */
bool visit_enter(struct session *s, struct slice group);
/* It is about to be told what a group holds. */
bool visit_read(struct session *s, struct slice group);

/* article.c */
enum part {
	PART_ARTICLE,
	PART_HEAD,
	PART_BODY,
	PART_STAT
};
command_fn do_article, do_group, do_last, do_listgroup, do_next;

/* The articles that an argument means. */
struct selection {
	struct slice group;
	struct range range;
	struct slice id; /* empty unless it was named by its ID */
	bool current;	 /* there was no argument */
};
/* By ID, by number or range, or for no argument the current one. */
int select_articles(struct session *s, struct slice argument, bool ranges,
    struct selection *found, struct error *err);
/* Answer that a selection has no article. */
int refuse_absent(struct session *s, const struct selection *found);
/* Read an article's header, at least, into s->text.  May return FILE_ABSENT. */
int read_header(struct session *s, struct link link, struct error *err);

struct marks {
	uint32_t count, low, high;
};
/* A group's marks as NNTP wants them.  The count may be too high. */
struct marks marks_of(struct session *s, const struct group *g);

/* over.c; the variant is true for the older commands, whose replies differ. */
command_fn do_hdr, do_over, do_xpat;

/* list.c */
command_fn do_list, do_newgroups, do_newnews, do_xgtitle;
offer_fn offers_list;
/* Add a group's line, as for LIST ACTIVE or LIST COUNTS. */
int send_marks(struct session *s, const struct group *g, bool with_count,
    struct error *err);

/* proxy.c */
/* If a proxy calls, set the address to its client's.  Returns NULL, or why not.
 */
const char *proxy_identify(const struct site *site, struct connection *c);

/* replicas.c */
command_fn do_xcopy, do_xgone, do_xgroups, do_xpost;

/* post.c */
command_fn do_post;

/* transit.c */
command_fn do_check, do_ihave, do_takethis;
/* Make s->transit.intake ready.  It fails if the admin has paused filing. */
int transit_prepare(struct session *s, struct error *err);
/* Before a command is read: commit if input is silent or much is held. */
int transit_pause(struct session *s, struct error *err);
/* Commit, and give the replies that are held. */
int transit_commit(struct session *s, struct error *err);
/* The same, and then act on cancels and run command feeds. */
int transit_finish(struct session *s, struct error *err);
/* The client has fallen silent. */
void transit_rest(struct session *s);
void transit_close(struct transit *t);

#endif
