/* held.c - working the queue of held articles, and forgetting refusals. */
#include "news/rules/held.h"

#include <stdio.h>
#include <stdlib.h>
#include <sysexits.h>
#include <time.h>

#include "news/cli/program.h"
#include "news/commit/turn.h"
#include "news/format/date.h"
#include "news/history/history.h"
#include "news/incoming/incoming.h"
#include "news/post/post.h"
#include "news/post/postlog.h"
#include "news/removal/cancel.h"
#include "news/site/log.h"
#include "news/view/view.h"
#include "newsmod.h"

/* How much of a header the list shows. */
#define SHOWN 200

struct entry {
	int64_t time;
	char *text;
};

struct listing {
	struct site *site;
	struct view *view;
	struct entry *v;
	size_t count, room;
	int status;
};

static void
add_field(struct buf *b, struct slice head, const char *name)
{
	buf_add_char(b, '\n');
	buf_printf(b, "  %s: ", name);
	header_unfold(b, slice_head(header_find(head, name), SHOWN));
}

static void
add_entry(struct listing *l, struct slice id, const struct held *h)
{
	struct buf text = { 0 };

	buf_printf(&text, "%.*s\n  %.*s, ", SLICE_ARGS(id),
	    SLICE_ARGS(h->reason));
	date_format(&text, h->time);
	if (h->sender.len > 0)
		buf_printf(&text, ", from %.*s", SLICE_ARGS(h->sender));
	if (h->awaits_approval)
		buf_add_string(&text, "; a release approves it");
	add_field(&text, h->text, "From");
	add_field(&text, h->text, "Newsgroups");
	add_field(&text, h->text, "Subject");
	l->v = mem_grow(l->v, l->count, &l->room, sizeof *l->v);
	l->v[l->count++] = (struct entry){ h->time, buf_string(&text) };
}

/* held.h tells of the two kinds of file that a crash may leave. */
static int
list_file(void *context, const char *name, const struct held *h,
    struct error *err)
{
	struct listing *l = context;
	const struct slice id = header_find(h->text, "Message-ID");
	struct index_hit hit;
	const int known = view_find(l->view, id, &hit, err);

	if (known == -1)
		return -1;
	if (known && !slice_is(hit.entry.note, NOTE_REFUSED))
		return view_has_for_good(l->view, id, err) == -1 ?
		    -1 :
		    held_remove(l->site, name, err);
	if (h->sound) {
		add_entry(l, id, h);
	} else if (known) {
		program_warn("%.*s is damaged, in %s/%s; drop it",
		    SLICE_ARGS(id), l->site->arts.path, name);
		l->status = EX_DATAERR;
	} else {
		program_warn(
		    "%s/%s is cut short, as by a crash before it was acknowledged; remove it if it stays so",
		    l->site->arts.path, name);
	}
	return 0;
}

static int
compare_entries(const void *left, const void *right)
{
	const struct entry *a = left, *b = right;

	return a->time != b->time ? COMPARE(a->time, b->time) :
				    strcmp(a->text, b->text);
}

/* Line by line, so that all but the line ends and tabs is made printable. */
static void
print_text(struct slice text)
{
	struct buf b = { 0 };

	while (text.len > 0) {
		struct slice line = slice_trim_end(slice_cut(&text, '\n'));

		for (b.len = 0; line.len > 0; buf_add_char(&b, '\t'))
			buf_add_printable(&b, slice_cut(&line, '\t'));
		b.len -= b.len > 0;
		(void)puts(buf_string(&b));
	}
	buf_free(&b);
}

int
do_held(struct site *site, int argc, char *argv[], struct error *err)
{
	struct listing l = { site, view_open(site, STORE_ANY_ORDER, err), NULL,
		0, 0, EX_OK };
	int result;

	(void)argc;
	(void)argv;
	if (l.view == NULL)
		return -1;
	/* A commit that a crash left must not be taken for one that stands. */
	if ((result = turn_finish_pending(site, err)) == 0)
		result = held_each(site, list_file, &l, err);
	mem_sort(l.v, l.count, sizeof *l.v, compare_entries);
	for (size_t i = 0; i < l.count; i++) {
		print_text(slice_of(l.v[i].text));
		free(l.v[i].text);
	}
	free(l.v);
	view_close(l.view);
	return result == -1 ? -1 : l.status;
}

/* An ID that a verb was given. */
struct target {
	struct site *site;
	const struct expire_lock *lock;
	struct slice id;
	char name[HELD_NAME_SIZE];
	struct held held;
};

/* May return FILE_ABSENT.  An ERROR_DATA concerns that ID alone. */
typedef int action(struct target *t, struct error *err);

static int
for_each_id(struct target t, action *act, char *ids[], struct error *err)
{
	struct buf id = { 0 };
	int status = EX_OK;

	for (; *ids != NULL && status != -1; ids++) {
		int result;

		id.len = 0;
		msgid_add_bracketed(&id, slice_of(*ids));
		t.id = buf_slice(&id);
		held_name(t.name, t.id);
		result = act(&t, err);
		buf_free(&t.held.contents);
		if (result == FILE_ABSENT) {
			program_warn("%s is not held", buf_string(&id));
			status = status != EX_OK ? status : 1;
		} else if (result == -1) {
			error_wrap(err, "%s", buf_string(&id));
			status = err->kind == ERROR_DATA ?
			    program_report(NULL, err) :
			    -1;
		}
	}
	buf_free(&id);
	return status;
}

/* The lock keeps cancels, takedowns and other moderators away meanwhile. */
static int
change_each(struct site *site, action *act, char *ids[], struct error *err)
{
	struct expire_lock *lock = expire_lock_take(site, true, err);
	int status;

	if (lock == NULL)
		return -1;
	status = for_each_id((struct target){ .site = site, .lock = lock }, act,
	    ids, err);
	return cancel_release(lock, status, err) == -1 ? -1 : status;
}

static int
show(struct target *t, struct error *err)
{
	const int result = held_load(&t->held, t->site, t->name, err);

	print_text(t->held.text);
	return result;
}

int
do_show(struct site *site, int argc, char *argv[], struct error *err)
{
	(void)argc;
	return for_each_id((struct target){ .site = site }, show, argv + 1,
	    err);
}

static int
log_act(const struct target *t, const char *text, struct error *err)
{
	struct log log = { 0 };
	int result;

	log_add(&log, slice_of(t->site->name), LOG_CONTROL, t->id,
	    slice_of(text));
	result = log_flush(&log, t->site, err);
	log_free(&log);
	return result;
}

static int
drop(struct target *t, struct error *err)
{
	int result = held_remove(t->site, t->name, err);

	/* A run that was killed may have removed it in the cache alone. */
	if (result == FILE_ABSENT &&
	    site_sync(t->site, &t->site->arts, t->name, CHANGE_NAME, err) == -1)
		result = -1;
	return result == 0 ? log_act(t, "dropped by the moderator", err) :
			     result;
}

int
do_drop(struct site *site, int argc, char *argv[], struct error *err)
{
	(void)argc;
	return change_each(site, drop, argv + 1, err);
}

enum memory {
	MEMORY_NONE,
	MEMORY_FORGOTTEN, /* it was refused */
	MEMORY_KEPT	  /* it was filed or cancelled */
};

/* Have history forget an ID, if it was only refused.  May return -1. */
static int
forget_refusal(const struct target *t, struct error *err)
{
	struct index *index = index_new(t->site);
	struct turn *turn = turn_begin(t->site, err);
	struct index_hit hit = { 0 };
	int result = turn != NULL ? index_update(index, turn, err) : -1;

	if (result == 0)
		result = index_find(index, turn, t->id, &hit, err);
	if (result == 1 && !slice_is(hit.entry.note, NOTE_REFUSED))
		result = MEMORY_KEPT;
	else if (result == 1 &&
	    history_strike(t->lock, &hit.offset, 1, LINK_EXPIRED, err) == -1)
		result = -1;
	turn_end(turn);
	index_free(index);
	return result;
}

static int
forget(struct target *t, struct error *err)
{
	int result = held_load(&t->held, t->site, t->name, err);

	if (result == 0)
		return error_set(err, ERROR_DATA,
		    "it is held; release it, or drop it");
	if (result == -1 || (result = forget_refusal(t, err)) == -1)
		return -1;
	if (result == MEMORY_FORGOTTEN)
		return log_act(t, "its refusal is forgotten", err);
	if (result == MEMORY_KEPT)
		return error_set(err, ERROR_DATA,
		    "it was not refused; newshist says what became of it");
	return history_sync(t->lock, err);
}

int
do_forget(struct site *site, int argc, char *argv[], struct error *err)
{
	(void)argc;
	return change_each(site, forget, argv + 1, err);
}

/* Peers go by Injection-Date, and would refuse a post that has waited long. */
static void
add_head(struct buf *text, const struct held *h, struct slice head)
{
	const int64_t now = time(NULL);

	if (h->sender.len > 0 || now - h->time < DAY ||
	    !slice_starts(header_find(head, "Path"), ".POSTED")) {
		buf_add(text, head);
		return;
	}
	for (struct field f; header_next(&head, &f);)
		if (!slice_is_nocase(f.name, "Injection-Date"))
			buf_add(text, f.whole);
	buf_add_string(text, "Injection-Date: ");
	date_format(text, now);
	buf_add_char(text, '\n');
}

/* The held text, with Approved if it was held for that. */
static int
add_released(struct buf *text, const struct target *t, struct error *err)
{
	struct slice head, body;
	struct buf domain = { 0 };
	int result = 0;

	(void)article_split(t->held.text, &head, &body);
	add_head(text, &t->held, head);
	if (t->held.awaits_approval &&
	    (result = post_domain(&domain, t->site, err)) == 0)
		buf_printf(text, "Approved: usenet@%s\n", buf_string(&domain));
	buf_add(text, slice_from(t->held.text, head.len));
	buf_free(&domain);
	return result;
}

/* Returns the verdict, with the reason for a refusal in err; or -1. */
static int
offer(const struct target *t, struct slice text, struct error *err)
{
	char *sender = mem_string(t->held.sender);
	char *source = mem_string(t->held.source);
	const struct origin origin = { .sender =
					   *sender != '\0' ? sender : NULL,
		.taken = time(NULL),
		.groups = t->held.groups };
	enum verdict verdict;
	struct article a;
	struct relay *relay = relay_open(t->site,
	    (struct relay_options){
		.source = *source != '\0' ? source : NULL, .moderator = true },
	    err);
	int result = -1;

	if (relay != NULL && article_parse(&a, text, text.len, err) == 0 &&
	    relay_offer(relay, &a, NULL, &origin, &verdict, err) == 0) {
		const struct error reason = *err;

		if (relay_commit(relay, err) == 0) {
			relay_follow_up(relay, program_report);
			result = (int)verdict;
			*err = reason;
		}
	}
	relay_close(relay);
	free(sender);
	free(source);
	return result;
}

/*
 * The file is the only copy until history has the article as filed or
 * cancelled, so it goes last, and a release may be run again after any failure.
 */
static int
release(struct target *t, struct error *err)
{
	struct buf text = { 0 };
	int result = held_load(&t->held, t->site, t->name, err);

	if (result != 0)
		return result;
	if (!t->held.sound)
		return error_set(err, ERROR_DATA,
		    "its file is damaged; drop it");
	if (incoming_paused(t->site, err) != 0 ||
	    (result = forget_refusal(t, err)) == -1)
		return -1;
	if (result == MEMORY_KEPT)
		return held_remove(t->site, t->name, err);
	if ((result = add_released(&text, t, err)) == 0)
		result = offer(t, buf_slice(&text), err);
	buf_free(&text);
	if (result == -1)
		return -1;
	if (!verdict_takes((enum verdict)result)) {
		err->kind = ERROR_DATA;
		return error_wrap(err,
		    "it stays held, since filing refuses it");
	}
	if (t->held.sender.len == 0 && postlog_pass(t->site, t->id, err) == -1)
		return -1;
	return held_remove(t->site, t->name, err);
}

int
do_release(struct site *site, int argc, char *argv[], struct error *err)
{
	(void)argc;
	return change_each(site, release, argv + 1, err);
}
