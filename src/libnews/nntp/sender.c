/* sender.c - offering articles to a server. */
#include "news/nntp/sender.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "news/base/stop.h"
#include "news/format/article.h"
#include "news/format/date.h"
#include "news/format/names.h"
#include "news/incoming/bad.h"
#include "news/nntp/block.h"
#include "news/nntp/client.h"
#include "refusal.h"

/* A server that syncs before it answers can take one window for each sync. */
#define WINDOW 1024
#define WINDOW_BYTES (8 * MIB)

/* A provider does not tell its cutoff, but none is shorter than this. */
#define LEAST_CUTOFF DAY

enum stage {
	STAGE_CHECK,
	STAGE_TAKETHIS,
	STAGE_ANSWERED
};

struct offer {
	struct buf text, note;
	uint64_t place;
	char id[MSGID_MAX + 1];
	size_t size;
	bool ours; /* it was posted here, and has no other copy */
	enum stage stage;
	enum peer_count answer;
};

/* Both rings are indexed by numbers that only grow, modulo WINDOW. */
struct sender {
	struct sender_options options;
	struct client client;
	bool streaming;

	struct offer offers[WINDOW];
	size_t made, settled, bytes;
	/* Whose command each reply answers: not all replies name an ID. */
	struct offer *commands[WINDOW];
	size_t asked, heard;

	struct peer run;
	char deferral[NNTP_LINE_MAX]; /* the server's words for the last one */
};

struct sender *
sender_new(struct sender_options options)
{
	struct sender *s = mem_alloc(1, sizeof *s);

	s->options = options;
	s->client = (struct client){ .site = options.site,
		.remote = options.remote,
		.reader = options.post };
	s->run.name = options.name;
	return s;
}

static int
dial(struct sender *s, struct error *err)
{
	int code = client_dial(&s->client, err);

	if (code != -1 && !s->options.post)
		code = client_ask(&s->client, err, "MODE STREAM");
	s->streaming = code == 203;
	return code == -1 ? -1 : 0;
}

static void
note_deferral(struct sender *s, const struct error *why)
{
	(void)snprintf(s->deferral, sizeof s->deferral, "%.*s",
	    (int)sizeof s->deferral - 1, why->text);
}

static int
answer(struct sender *s, struct offer *o, enum peer_count count)
{
	const struct reply *r = &s->client.reply;

	o->stage = STAGE_ANSWERED;
	o->answer = count;
	s->run.count[count]++;
	if (count != PEER_DEFERRED)
		s->run.last_success = time(NULL);
	else if (!s->client.lost)
		(void)snprintf(s->deferral, sizeof s->deferral, "%u %.*s",
		    r->code, SLICE_ARGS(r->text));
	return 0;
}

/* Defer it for another reason than the latest reply. */
static int
defer(struct sender *s, struct offer *o, const struct error *why)
{
	(void)answer(s, o, PEER_DEFERRED);
	note_deferral(s, why);
	return 0;
}

/* Put the present time in each date of a head that has grown old. */
static void
date_anew(struct buf *head)
{
	const int64_t now = time(NULL);
	struct slice rest = buf_slice(head);
	struct buf renewed = { 0 };
	struct field f;
	int64_t date;

	while (header_next(&rest, &f))
		if (slice_is_one_of(f.name, "Date Injection-Date") &&
		    date_parse(f.value, &date) && now - date > LEAST_CUTOFF) {
			buf_printf(&renewed, "%.*s: ", SLICE_ARGS(f.name));
			date_format(&renewed, now);
			buf_add_char(&renewed, '\n');
		} else {
			buf_add(&renewed, f.whole);
		}
	buf_free(head);
	*head = renewed;
}

static void
add_article(struct sender *s, struct offer *o)
{
	struct buf *output = &s->client.wire.output;
	struct slice rest = buf_slice(&o->text);

	if (s->options.post) {
		struct buf head = { 0 };

		article_proto_head(&head, &rest);
		if (s->options.provider != NULL)
			date_anew(&head);
		block_add(output, buf_slice(&head));
		buf_free(&head);
	}
	block_add(output, rest);
	block_end(output);
}

/* Keep an article that cannot go, where the admin will hear of it. */
static int
set_aside(struct sender *s, struct offer *o, struct error *why,
    struct error *err)
{
	struct bad_part part = { .bad = bad_new(s->options.site),
		.is_post = o->ours || s->options.post };
	int result = bad_keep_article(&part, buf_slice(&o->text),
	    slice_of(o->id), why->text, err);

	result = bad_finish(&part, result, err);
	bad_free(part.bad);
	/* With no room there it stays with the caller, and the rest go on. */
	if (result == -1)
		return defer(s, o, err);
	error_wrap(why, "%s is set aside in " BAD_DIR,
	    o->id[0] != '\0' ? o->id : "an article");
	(void)s->options.report(s->options.site, why);
	return answer(s, o, PEER_REFUSED);
}

/* The server will not have an article that it was fed, and says these words. */
static int
judge_rejection(struct sender *s, struct offer *o, struct slice words,
    struct error *err)
{
	const enum refusal refusal = refusal_read(words);
	struct error why;

	if (!o->ours || refusal == REFUSAL_DUPLICATE)
		return answer(s, o, PEER_REFUSED);
	if (refusal == REFUSAL_LATER)
		return answer(s, o, PEER_DEFERRED);
	error_set(&why, ERROR_DATA, "%s refused the post: %u %.*s",
	    s->client.remote->name, s->client.reply.code, SLICE_ARGS(words));
	return set_aside(s, o, &why, err);
}

/* Act on the next reply to CHECK or TAKETHIS. */
static int
hear_streamed(struct sender *s, struct error *err)
{
	struct client *c = &s->client;
	struct offer *o = s->commands[s->heard++ % WINDOW];
	const bool checking = o->stage == STAGE_CHECK;
	const char *command = checking ? "CHECK" : "TAKETHIS";
	const int code = client_reply(c, err);
	struct slice words = c->reply.text, id;

	if (code == -1)
		return -1;
	id = slice_word(&words);
	if (slice_starts(id, "<") && !msgid_equal(id, slice_of(o->id)))
		return client_unexpected(c, o->id, err);
	if (checking && code == 238) {
		wire_printf(&c->wire, "TAKETHIS %s", o->id);
		add_article(s, o);
		if (!o->ours)
			buf_free(&o->text);
		o->stage = STAGE_TAKETHIS;
		s->commands[s->asked++ % WINDOW] = o;
		return 0;
	}
	if (!checking && code == 239)
		return answer(s, o, PEER_TAKEN);
	if (checking && code == 438)
		return answer(s, o, PEER_REFUSED);
	if ((!checking && code == 439) || code == 501)
		return judge_rejection(s, o,
		    slice_starts(id, "<") ? slice_trim(words) : c->reply.text,
		    err);
	if (code == 431 || code == 436 || code == 403)
		return answer(s, o, PEER_DEFERRED);
	return client_unexpected(c, command, err);
}

static int
send_by_ihave(struct sender *s, struct offer *o, struct error *err)
{
	int code = client_ask(&s->client, err, "IHAVE %s", o->id);

	if (code == 335) {
		add_article(s, o);
		if ((code = client_reply(&s->client, err)) == 235)
			return answer(s, o, PEER_TAKEN);
	}
	if (code == 435)
		return answer(s, o, PEER_REFUSED);
	if (code == 437 || code == 501)
		return judge_rejection(s, o, s->client.reply.text, err);
	if (code == 436 || code == 403)
		return answer(s, o, PEER_DEFERRED);
	return code == -1 ? -1 : client_unexpected(&s->client, "IHAVE", err);
}

/* 441 is the one code for "no", "later" and "I have it".  In doubt, later. */
static int
judge_failed_post(struct sender *s, struct offer *o, struct error *err)
{
	struct client *c = &s->client;
	const enum refusal refusal = refusal_read(c->reply.text);
	struct error why;
	int code;

	if (refusal == REFUSAL_DUPLICATE)
		return answer(s, o, PEER_TAKEN);
	if (refusal == REFUSAL_LATER)
		return answer(s, o, PEER_DEFERRED);
	error_set(&why, ERROR_DATA, "%s refused the post: 441 %.*s",
	    c->remote->name, SLICE_ARGS(c->reply.text));
	if ((code = client_ask(c, err, "STAT %s", o->id)) == -1)
		return -1;
	if (code == 223)
		return answer(s, o, PEER_TAKEN);
	if (refusal == REFUSAL_FINAL)
		return set_aside(s, o, &why, err);
	return defer(s, o, &why);
}

static int
send_by_post(struct sender *s, struct offer *o, struct error *err)
{
	int code = client_ask(&s->client, err, "POST");

	if (code == 340) {
		add_article(s, o);
		if ((code = client_reply(&s->client, err)) == 240)
			return answer(s, o, PEER_TAKEN);
		if (code == 441)
			return judge_failed_post(s, o, err);
		if (code == 403)
			return answer(s, o, PEER_DEFERRED);
	}
	return code == -1 ? -1 : client_unexpected(&s->client, "POST", err);
}

/* The post has gone, so a failure to note that must not keep it queued. */
static int
post_and_note(struct sender *s, struct offer *o, struct error *err)
{
	const struct sender_options *options = &s->options;
	struct error why;

	if (send_by_post(s, o, err) == -1)
		return -1;
	if (options->provider != NULL && o->answer == PEER_TAKEN &&
	    provider_note_sent(options->provider, options->site,
		slice_of(o->id), &why) == -1)
		(void)options->report(options->site, &why);
	return 0;
}

static void
offer_free(struct offer *o)
{
	buf_free(&o->text);
	buf_free(&o->note);
}

/*
 * Settle the oldest offers that have their answers.  result is the outcome of
 * the work so far: if it is -1, it is returned with err untouched.
 */
static int
settle_answered(struct sender *s, int result, struct error *err)
{
	struct offer *o = &s->offers[s->settled % WINDOW];
	struct error second;

	/*
	 * TAKETHIS has no "later" but to hang up.  Were the oldest offer not
	 * deferred, it could stand at the head of its queue for ever.
	 */
	if (result == -1 && s->client.lost && err->cause != EINTR &&
	    s->settled < s->made && o->stage != STAGE_ANSWERED)
		(void)answer(s, o, PEER_DEFERRED);
	for (; s->settled < s->made && o->stage == STAGE_ANSWERED;
	     o = &s->offers[++s->settled % WINDOW]) {
		if (s->options.settle != NULL &&
		    s->options.settle(s->options.context,
			o->answer == PEER_DEFERRED, buf_slice(&o->note),
			o->place, result == -1 ? &second : err) == -1)
			return -1;
		s->bytes -= o->size;
		offer_free(o);
	}
	return result;
}

/* Read replies until no more than so many offers and bytes are under way. */
static int
narrow_to(struct sender *s, size_t offers, size_t bytes, struct error *err)
{
	int result = 0;

	while (result == 0 &&
	    (s->made - s->settled > offers || s->bytes > bytes))
		result = settle_answered(s, hear_streamed(s, err), err);
	return result;
}

static int
begin_offer(struct sender *s, struct offer *o, struct error *err)
{
	const struct slice id = header_find(buf_slice(&o->text), "Message-ID");
	struct error why;

	s->run.count[PEER_OFFERED]++;
	if (!msgid_valid(id)) {
		error_set(&why, ERROR_DATA, "no Message-ID to offer it by");
		return set_aside(s, o, &why, err);
	}
	memcpy(o->id, id.p, id.len);
	if (s->options.post)
		return post_and_note(s, o, err);
	if (!s->streaming)
		return send_by_ihave(s, o, err);
	wire_printf(&s->client.wire, "CHECK %s", o->id);
	s->commands[s->asked++ % WINDOW] = o;
	return 0;
}

int
sender_offer(struct sender *s, struct buf *text, struct slice note,
    uint64_t place, struct error *err)
{
	struct offer *o = &s->offers[s->made % WINDOW];

	if (stop_check(err) == -1 ||
	    (!s->client.connected && dial(s, err) == -1))
		return -1;
	*o = (struct offer){ .text = *text, .place = place, .size = text->len };
	*text = (struct buf){ 0 };
	o->ours = s->options.posted_here != NULL &&
	    s->options.posted_here(buf_slice(&o->text));
	buf_add(&o->note, note);
	s->made++;
	s->bytes += o->size;
	if (settle_answered(s, begin_offer(s, o, err), err) == -1)
		return -1;
	return narrow_to(s, WINDOW - 1, WINDOW_BYTES, err);
}

int
sender_settle(struct sender *s, struct error *err)
{
	return narrow_to(s, 0, 0, err);
}

bool
sender_start_over(struct sender *s, const struct error *err)
{
	if (!s->client.lost || err->cause == EINTR)
		return false;
	note_deferral(s, err);
	client_hang_up(&s->client);
	for (; s->settled < s->made; s->settled++)
		offer_free(&s->offers[s->settled % WINDOW]);
	s->heard = s->asked;
	s->bytes = 0;
	return true;
}

int
sender_finish(struct sender *s, int result, struct peer *run, struct error *err)
{
	const uint64_t deferred = s->run.count[PEER_DEFERRED];
	struct error second;

	client_hang_up(&s->client);
	if (result != -1 && deferred > 0)
		result = error_set(err, ERROR_SYSTEM,
		    "%s deferred %" PRIu64 " of %" PRIu64
		    ", the last with `%s'",
		    s->options.remote->name, deferred,
		    s->run.count[PEER_OFFERED], s->deferral);
	if ((s->made > 0 || s->client.lost) &&
	    peers_record(s->options.site, &s->run,
		result == -1 ? &second : err) == -1)
		result = -1;
	*run = s->run;
	for (size_t i = 0; i < WINDOW; i++)
		offer_free(&s->offers[i]);
	free(s);
	return result;
}
