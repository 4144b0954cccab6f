/* filter.c - the admin's own judge of articles. */
#include "news/relay/filter.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "news/format/batch.h"

#define ANSWER_MAX 1024
#define SENDER_LINES 3

static void
end_child(struct filter *f)
{
	struct error ignored; /* it has given all its answers */

	child_renew(&f->child);
	if (f->child.pid != 0)
		(void)child_wait(&f->child, &ignored);
}

static void
tell(struct filter *f, struct slice peer, struct slice person,
    struct slice address)
{
	static const char *const names[SENDER_LINES] = {
		"NEWSPEER=", "NEWSPOSTER=", "NEWSADDRESS="
	};
	const struct slice values[SENDER_LINES] = { peer, person, address };
	struct buf sender = { 0 };

	if (!filter_is_set(&f->site->conf))
		return;
	for (size_t i = 0; i < SENDER_LINES; i++) {
		buf_add_string(&sender, names[i]);
		buf_add_printable(&sender, values[i]);
		buf_add_char(&sender, '\n');
	}
	buf_add_char(&sender, '\n');
	if (!slice_equal(buf_slice(&sender), buf_slice(&f->sender)))
		end_child(f);
	buf_free(&f->sender);
	f->sender = sender;
}

void
filter_tell_peer(struct filter *f, const char *peer)
{
	tell(f, slice_of(peer != NULL ? peer : ""), slice_of(""), slice_of(""));
}

void
filter_tell_poster(struct filter *f, struct slice person, struct slice address)
{
	tell(f, slice_of(""), person, address);
}

static int
start(struct filter *f, bool sender_in_input, struct error *err)
{
	const struct conf *conf = &f->site->conf;
	const char *env[SENDER_LINES + 2] = {
		sender_in_input ? "NEWSFILTER=2" : "NEWSFILTER=1"
	};
	struct slice rest = buf_slice(&f->sender), line;
	struct arena strings = { 0 };
	int result;

	for (size_t i = 1; slice_item(&rest, '\n', &line); i++)
		env[i] = arena_copy(&strings, line).p;
	result = child_start(&f->child,
	    &(struct command){ .shell = conf->filter,
		.cwd = f->site->ctl.path,
		.path = conf->path,
		.env = env,
		.timeout = conf->filter_timeout,
		.pipe_in = true,
		.pipe_out = true },
	    err);
	arena_free(&strings);
	return result;
}

/* It has closed a pipe on us.  How it ended says more than that. */
static int
died(struct child *c, struct error *err)
{
	if (c->pid != 0 && child_wait(c, err) == -1)
		return -1;
	return error_set(err, ERROR_SYSTEM, "it ended without an answer");
}

/* Leaves the answer in line. */
static int
ask(struct child *c, struct buf *line, struct slice sender,
    struct slice article, struct error *err)
{
	child_renew(c);
	line->len = 0;
	buf_add(line, sender);
	batch_add_count(line, article.len);
	if (child_write(c, buf_slice(line), err) == -1 ||
	    child_write(c, article, err) == -1)
		return err->cause == EPIPE ? died(c, err) : -1;

	line->len = 0;
	while (line->len < ANSWER_MAX && !slice_has(buf_slice(line), '\n')) {
		ssize_t n = child_read(c, buf_reserve(line, ANSWER_MAX),
		    ANSWER_MAX, err);

		if (n <= 0)
			return n == 0 ? died(c, err) : -1;
		line->len += (size_t)n;
	}
	return 0;
}

static int
interpret(struct slice answer, struct error *err)
{
	struct slice rest = answer, word = slice_word(&rest);
	/* With a second line, it has lost step with us. */
	const bool one_line = slice_find(answer, '\n') + 1 == answer.len;

	if (one_line && slice_is(word, "accept"))
		return 0;
	if (!one_line || !slice_is(word, "refuse"))
		return error_set(err, ERROR_SYSTEM,
		    "it answered `%.*s', not one line `accept' or `refuse REASON'",
		    SLICE_ARGS(slice_head(slice_trim(answer), 80)));
	error_set(err, ERROR_DATA, "refused by the filter `%.*s'",
	    SLICE_ARGS(slice_trim(rest)));
	return FILTER_REFUSED;
}

int
filter_ask_child(struct filter *f, struct slice sender, struct slice article,
    struct error *err)
{
	int result = f->child.pid != 0 ? 0 : start(f, sender.len > 0, err);

	if (result == 0 &&
	    (result = ask(&f->child, &f->line, sender, article, err)) == 0)
		result = interpret(buf_slice(&f->line), err);
	if (result != -1)
		return result;
	child_kill(&f->child);
	return error_wrap(err, "the filter in news.conf");
}

int
filter_socket(const struct site *site, struct sockaddr_un *address,
    struct error *err)
{
	const char *name = site->conf.filter_socket;
	const bool absolute = name[0] == '/';
	int fd;

	*address = (struct sockaddr_un){ .sun_family = AF_UNIX };
	if ((size_t)snprintf(address->sun_path, sizeof address->sun_path,
		"%s%s%s", absolute ? "" : site->ctl.path, absolute ? "" : "/",
		name) >= sizeof address->sun_path)
		return error_set(err, ERROR_SETTINGS,
		    "a socket's whole path may have %zu bytes at most",
		    sizeof address->sun_path - 1);
	if ((fd = socket(AF_UNIX, SOCK_STREAM, 0)) != -1 &&
	    fcntl(fd, F_SETFD, FD_CLOEXEC) != -1 &&
	    fcntl(fd, F_SETFL, O_NONBLOCK) != -1)
		return fd;
	error_sys(err, "make a socket");
	if (fd != -1)
		(void)close(fd);
	return -1;
}

/* With a call for each article, the server need attend to only one at a time.
 */
static int
ask_socket(struct filter *f, struct slice article, struct error *err)
{
	struct sockaddr_un address;
	const int fd = filter_socket(f->site, &address, err);
	/* It is spoken to as a child is, but there is no process to wait for.
	 */
	struct child server = { .in = fd,
		.out = fd,
		.errors = -1,
		.timeout = f->site->conf.filter_timeout,
		.name = "the socket" };
	int result = -1;

	if (fd != -1 &&
	    connect(fd, (struct sockaddr *)&address, sizeof address) == -1)
		error_sys(err, "connect to %s", address.sun_path);
	else if (fd != -1 &&
	    ask(&server, &f->line, buf_slice(&f->sender), article, err) == 0)
		result = interpret(buf_slice(&f->line), err);
	if (fd != -1)
		(void)close(fd);
	return result == -1 ?
	    error_wrap(err, "the filter-socket in news.conf") :
	    result;
}

int
filter_judge(struct filter *f, struct slice article, struct error *err)
{
	if (f->site->conf.filter_socket[0] != '\0')
		return ask_socket(f, article, err);
	if (f->site->conf.filter[0] != '\0')
		return filter_ask_child(f, slice_of(""), article, err);
	return 0;
}

void
filter_close(struct filter *f)
{
	end_child(f);
	buf_free(&f->line);
	buf_free(&f->sender);
}
