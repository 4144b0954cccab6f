/* server.c - HTTP, by libmicrohttpd. */
#include "server.h"

#include <microhttpd.h>
#include <stdlib.h>

#include "markup.h"
#include "news/base/os.h"
#include "news/base/stop.h"
#include "style.h"

#define MOST_CONNECTIONS 1000U
#define IDLE_SECONDS 30U
/* Slow clients must not use up memory, nor keep ordinary pages from others. */
#define LARGE_REPLY_BYTES (256 * KIB)
#define MOST_UNSENT_BYTES (256 * MIB)

struct exchange {
	struct request request;
	bool too_long, header_read;
	size_t unsent;
};

static const struct {
	page_fn *make;
	bool costly;
} pages[] = {
	[ROUTE_GROUPS] = { page_groups, false },
	[ROUTE_GROUP] = { page_group, false },
	[ROUTE_NUMBER] = { page_number, false },
	[ROUTE_FEED] = { page_feed, true },
	[ROUTE_ARTICLE] = { page_article, false },
	[ROUTE_RAW] = { page_raw, true },
	[ROUTE_THREAD] = { page_thread, true },
	[ROUTE_MAILBOX] = { page_mailbox, true },
	[ROUTE_ATTACHMENT] = { page_attachment, true },
	[ROUTE_SEARCH] = { page_search, true },
};

static const char policy[] =
    "default-src 'none'; style-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'";

static const char robots[] = "User-agent: *\n"
			     "Disallow: /search\n"
			     "Disallow: /id/*/\n"
			     "Disallow: /*?month=\n";

static void
clear_exchange(struct server *s, struct exchange *x)
{
	s->unsent -= x->unsent;
	route_free(&x->request.route);
	*x = (struct exchange){ .request = { .title = s->title,
				    .groups = s->groups,
				    .status = STATUS_OK } };
}

/*
 * The connection owns the exchange, since we are not told of the end of every
 * request that libmicrohttpd refuses by itself.
 */
static void
note_connection(void *context, struct MHD_Connection *c, void **exchange,
    enum MHD_ConnectionNotificationCode what)
{
	(void)c;
	if (what == MHD_CONNECTION_NOTIFY_STARTED) {
		*exchange = mem_alloc(1, sizeof(struct exchange));
	} else {
		clear_exchange(context, *exchange);
		free(*exchange);
	}
}

/* Only this call is given the target as it was sent, with %2F apart from /. */
static void *
begin_exchange(void *context, const char *target, struct MHD_Connection *c)
{
	struct exchange *x =
	    MHD_get_connection_info(c, MHD_CONNECTION_INFO_SOCKET_CONTEXT)
		->socket_context;

	clear_exchange(context, x);
	target = target != NULL ? target : "";
	if (!(x->too_long = strlen(target) > ROUTE_MOST_BYTES))
		route_parse(&x->request.route, slice_of(target));
	return x;
}

static void
end_exchange(void *context, struct MHD_Connection *c, void **state,
    enum MHD_RequestTerminationCode why)
{
	(void)c, (void)why;
	if (*state != NULL)
		clear_exchange(context, *state);
}

static void
make_reply(struct server *s, struct request *r)
{
	const enum route_kind kind = r->route.kind;

	if (kind == ROUTE_NONE) {
		say_not_found(r);
	} else if (kind == ROUTE_STYLE) {
		r->type = "text/css; charset=utf-8";
		style_add(&r->out);
	} else if (kind == ROUTE_ROBOTS) {
		r->type = "text/plain; charset=utf-8";
		buf_add_string(&r->out, robots);
	} else {
		workers_make(s->workers, r, pages[kind].make,
		    pages[kind].costly);
	}
}

static void
count_unsent(struct server *s, struct exchange *x)
{
	struct request *r = &x->request;

	if (r->out.len < LARGE_REPLY_BYTES)
		return;
	if (s->unsent > MOST_UNSENT_BYTES) {
		buf_free(&r->out);
		say_busy(r);
	} else {
		s->unsent += x->unsent = r->out.len;
	}
}

/* A header whose value is empty is left out. */
static bool
add_headers(struct MHD_Response *response, struct request *r,
    const char *disposition)
{
	const char *const headers[][2] = {
		{ "Content-Type", r->type },
		{ "Content-Security-Policy", policy },
		{ "X-Content-Type-Options", "nosniff" },
		{ "Referrer-Policy", "no-referrer" },
		/* No cache may go on showing what has been taken down. */
		{ "Cache-Control",
		    r->route.kind == ROUTE_STYLE ? "max-age=3600" :
						   "no-cache" },
		{ "X-Robots-Tag", r->unlisted ? "noindex" : "" },
		{ "Location", buf_string(&r->location) },
		{ "Content-Disposition", disposition },
		{ "Allow", r->status == STATUS_BAD_METHOD ? "GET, HEAD" : "" },
		{ "Retry-After", r->status == STATUS_UNAVAILABLE ? "60" : "" },
	};

	for (size_t i = 0; i < COUNT_OF(headers); i++)
		if (headers[i][1][0] != '\0' &&
		    MHD_add_response_header(response, headers[i][0],
			headers[i][1]) == MHD_NO)
			return false;
	return true;
}

static enum MHD_Result
send_reply(struct MHD_Connection *c, struct request *r)
{
	struct MHD_Response *response =
	    MHD_create_response_from_buffer(r->out.len, buf_string(&r->out),
		MHD_RESPMEM_MUST_FREE);
	struct buf disposition = { 0 };
	enum MHD_Result result = MHD_NO;

	if (response == NULL)
		error_fatal("out of memory");
	if (r->file_name.len > 0) {
		buf_add_string(&disposition, "attachment; filename*=UTF-8''");
		route_add_encoded(&disposition, buf_slice(&r->file_name));
	}
	if (add_headers(response, r, buf_string(&disposition)))
		result = MHD_queue_response(c, r->status, response);
	MHD_destroy_response(response);
	buf_free(&disposition);
	buf_free(&r->location);
	buf_free(&r->file_name);
	return result;
}

/*
 * This is called once the header is in, and again for a body or the lack of
 * one.  A reply to the first call closes the connection, which suits a refusal.
 */
static enum MHD_Result
answer(void *context, struct MHD_Connection *c, const char *url,
    const char *method, const char *version, const char *upload,
    size_t *upload_size, /* NOLINT(readability-non-const-parameter) */
    void **state)
{
	struct exchange *x = *state;
	struct request *r = &x->request;

	(void)url, (void)version, (void)upload;
	if (*upload_size > 0)
		return MHD_NO;
	if (strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0) {
		say(r, STATUS_BAD_METHOD, "Read only",
		    "Nothing can be sent to this archive.");
	} else if (x->too_long) {
		say(r, STATUS_TOO_LONG, "Too long",
		    "That address is too long.");
	} else if (!x->header_read) {
		x->header_read = true;
		return MHD_YES;
	} else {
		make_reply(context, r);
		count_unsent(context, x);
	}
	return send_reply(c, r);
}

int
server_run(struct server *s, int fd, struct error *err)
{
	/* With ITC, connections past the limit wait instead of being closed. */
	struct MHD_Daemon *daemon = MHD_start_daemon(MHD_USE_AUTO |
		MHD_USE_INTERNAL_POLLING_THREAD |
		MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC,
	    0, NULL, NULL, answer, s, MHD_OPTION_LISTEN_SOCKET, fd,
	    MHD_OPTION_CONNECTION_LIMIT, MOST_CONNECTIONS,
	    MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS,
	    MHD_OPTION_THREAD_STACK_SIZE, MIB, MHD_OPTION_URI_LOG_CALLBACK,
	    begin_exchange, s, MHD_OPTION_NOTIFY_COMPLETED, end_exchange, s,
	    MHD_OPTION_NOTIFY_CONNECTION, note_connection, s, MHD_OPTION_END);

	if (daemon == NULL)
		return error_sys(err, "start libmicrohttpd");
	while (!stop_requested()) {
		os_pause(100000);
		workers_tend(s->workers);
	}
	MHD_stop_daemon(daemon);
	return 0;
}
