/* filter.c - one filter for the whole site, behind filter-socket. */
#include "news/relay/filter.h"

#include <poll.h>
#include <unistd.h>

#include "news/base/os.h"
#include "news/base/stop.h"
#include "news/base/stream.h"
#include "news/cli/program.h"
#include "news/site/lock.h"
#include "newsmod.h"

/* A caller has the article at hand, so one that takes longer is stuck. */
#define CALL_MILLIS 10000
#define POLL_MILLIS 200

struct call {
	struct file file;
	struct stream in;
	uint64_t began;
	struct buf sender;
	struct slice article;
};

static int
check_time(void *context, struct error *err)
{
	const struct call *c = context;

	if (os_millis() - c->began <= CALL_MILLIS)
		return 0;
	return error_set(err, ERROR_SYSTEM, "a caller of the filter is stuck");
}

/* Returns 1; 0 if the caller hung up, or is none of ours; or -1. */
static int
read_call(struct call *c, uint64_t most, struct error *err)
{
	struct slice line;
	uint64_t size;
	int result;

	while ((result = stream_line(&c->in, &line, err)) == 1 &&
	    c->sender.len < most && !slice_take(&line, "#! rnews "))
		buf_add(&c->sender, line);
	if (result != 1 || !slice_number(slice_trim(line), most, &size))
		return result == -1 ? -1 : 0;
	if (stream_fill(&c->in, (size_t)size, err) == -1)
		return -1;
	c->article = slice_head(stream_view(&c->in), (size_t)size);
	return c->article.len == size;
}

/* With no answer, the caller defers its article. */
static int
serve(struct filter *f, int fd, bool tell_sender, struct error *err)
{
	struct call c = { .file = { fd, mem_string(slice_of("filter-socket")) },
		.began = os_millis() };
	int result;

	stream_from_pipe(&c.in, &c.file);
	c.in.tick = check_time;
	c.in.tick_context = &c;
	/* A filter that starts now must not keep the caller's end open. */
	if (fcntl(fd, F_SETFD, FD_CLOEXEC) == -1 || fcntl(fd, F_SETFL, 0) == -1)
		result = error_sys(err, "set up a call to the filter");
	else
		result = read_call(&c, f->site->conf.max_article, err);
	if (result == 1 &&
	    (result = filter_ask_child(f,
		 tell_sender ? buf_slice(&c.sender) : slice_of(""), c.article,
		 err)) != -1)
		result = file_write(&c.file, buf_slice(&f->line), err);
	stream_free(&c.in);
	buf_free(&c.sender);
	file_drop(&c.file);
	return result;
}

static int
take_address(int fd, const struct sockaddr_un *address, struct error *err)
{
	const char *path = address->sun_path;
	struct stat st;
	mode_t mask;
	int result;

	/* We have the lock, so a socket that is there is a dead server's. */
	if (lstat(path, &st) == 0 && S_ISSOCK(st.st_mode) &&
	    dir_remove(NULL, path, err) == -1)
		return -1;
	mask = umask(077);
	result = bind(fd, (const struct sockaddr *)address, sizeof *address);
	(void)umask(mask);
	if (result == -1 || listen(fd, SOMAXCONN) == -1)
		return error_sys(err, "listen on %s", path);
	return 0;
}

static int
serve_until_stopped(const struct site *site, int listener, bool tell_sender,
    struct error *err)
{
	struct filter f = { .site = site };
	int result = 0;

	while (result == 0 && !stop_requested()) {
		const int fd = accept(listener, NULL, NULL);

		if (fd != -1) {
			if (serve(&f, fd, tell_sender, err) == -1 &&
			    !stop_requested())
				(void)program_report(site, err);
		} else if (errno == EAGAIN) {
			(void)poll(&(struct pollfd){ listener, POLLIN, 0 }, 1,
			    POLL_MILLIS);
		} else if (errno != EINTR && errno != ECONNABORTED) {
			result = error_sys(err, "take a call to the filter");
		}
	}
	filter_close(&f);
	return result;
}

int
do_filter(struct site *site, int argc, char *argv[], struct error *err)
{
	struct sockaddr_un address;
	struct file lock;
	int fd, result;

	if (argc > 1 && strcmp(argv[1], "-s") != 0)
		program_usage();
	if (site->conf.filter[0] == '\0' || site->conf.filter_socket[0] == '\0')
		return error_set(err, ERROR_SETTINGS,
		    "%s/news.conf must set both filter and filter-socket",
		    site->ctl.path);
	result = lock_take(&lock, &site->ctl, "LOCKfilter", false, err);
	if (result == LOCK_BUSY)
		return error_set(err, ERROR_SYSTEM, "the filter runs already");
	if (result == -1)
		return -1;
	if ((fd = filter_socket(site, &address, err)) == -1 ||
	    take_address(fd, &address, err) == -1 ||
	    serve_until_stopped(site, fd, argc > 1, err) == -1)
		result = -1;
	if (fd != -1)
		(void)close(fd);
	lock_release(&lock);
	return result;
}
