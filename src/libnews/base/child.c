/* child.c - the one way to run another program. */
#include "news/base/child.h"

#include <sys/wait.h>

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "news/base/mem.h"
#include "news/base/os.h"
#include "news/base/parallel.h"
#include "news/base/stop.h"

#define MOST_WORDS 32
/* Milliseconds for which we wait for a child that we have killed. */
#define DYING_TIME 2000
#define MOST_OUTPUT (16 * MIB)

extern char **environ;

/* Keeps one thread's child from inheriting a pipe that another is making. */
static pthread_mutex_t starting = PTHREAD_MUTEX_INITIALIZER;

static void
close_end(int *fd)
{
	if (*fd != -1)
		(void)close(*fd);
	*fd = -1;
}

static void
close_pipes(struct child *c)
{
	close_end(&c->in);
	close_end(&c->out);
	close_end(&c->errors);
}

static int
make_pipe(int *ours, int *theirs, bool we_write, struct error *err)
{
	int ends[2];

	if (pipe(ends) == -1)
		return error_sys(err, "make a pipe");
	*ours = ends[we_write];
	*theirs = ends[!we_write];
	if (fcntl(*ours, F_SETFD, FD_CLOEXEC) == -1 ||
	    fcntl(*theirs, F_SETFD, FD_CLOEXEC) == -1 ||
	    fcntl(*ours, F_SETFL, O_NONBLOCK) == -1)
		return error_sys(err, "set up a pipe");
	return 0;
}

static int
find_program(const char *name, const char *path, struct buf *found,
    struct error *err)
{
	struct slice rest = slice_of(path), dir;

	if (strchr(name, '/') != NULL) {
		buf_add_string(found, name);
		return 0;
	}
	while (slice_item(&rest, ':', &dir)) {
		found->len = 0;
		buf_printf(found, "%.*s/%s", SLICE_ARGS(dir), name);
		if (access(buf_string(found), X_OK) == 0)
			return 0;
	}
	return error_set(err, ERROR_SYSTEM,
	    "no program %s in %s; install it, or set `path' in news.conf", name,
	    path);
}

/* Add NAME=value to a list, unless NAME is there. */
static void
add_variable(const char **list, const char *variable)
{
	size_t len = strcspn(variable, "=") + 1;

	for (; *list != NULL; list++)
		if (strncmp(*list, variable, len) == 0)
			return;
	*list = variable;
}

static const char **
make_environment(const char *path, const char *const *extra)
{
	size_t extras = 0, inherited = 0;
	const char **list;

	while (extra != NULL && extra[extras] != NULL)
		extras++;
	while (environ != NULL && environ[inherited] != NULL)
		inherited++;
	list = mem_alloc(extras + inherited + 2, sizeof *list);
	add_variable(list, path);
	for (size_t i = 0; i < extras; i++)
		add_variable(list, extra[i]);
	for (size_t i = 0; i < inherited; i++)
		add_variable(list, environ[i]);
	return list;
}

/* Returns 0 or an errno value.  An fds[0] of -1 stands for /dev/null. */
static int
spawn(pid_t *pid, const char *program, const char *const *argv,
    const char *const *env, const int fds[3])
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	sigset_t none, ignored;
	int cause;

	if (sigemptyset(&none) == -1 || sigemptyset(&ignored) == -1 ||
	    sigaddset(&ignored, SIGPIPE) == -1 ||
	    sigaddset(&ignored, SIGXFSZ) == -1)
		return errno;
	if (posix_spawn_file_actions_init(&actions) != 0 ||
	    posix_spawnattr_init(&attributes) != 0)
		error_fatal("out of memory");
	cause = fds[0] != -1 ?
	    posix_spawn_file_actions_adddup2(&actions, fds[0], 0) :
	    posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY,
		0);
	for (int fd = 1; fd <= 2 && cause == 0; fd++)
		cause = posix_spawn_file_actions_adddup2(&actions, fds[fd], fd);
	if (cause == 0)
		cause = posix_spawnattr_setsigmask(&attributes, &none);
	if (cause == 0)
		cause = posix_spawnattr_setsigdefault(&attributes, &ignored);
	if (cause == 0)
		cause = posix_spawnattr_setflags(&attributes,
		    POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
			POSIX_SPAWN_SETSIGDEF);
	if (cause == 0)
		cause = posix_spawn(pid, program, &actions, &attributes,
		    (char *const *)argv, (char *const *)env);
	(void)posix_spawnattr_destroy(&attributes);
	(void)posix_spawn_file_actions_destroy(&actions);
	return cause;
}

/* Start argv, given the child's ends of whichever pipes there are. */
static int
launch(struct child *c, const struct command *command, const char *const *argv,
    const int pipes[3], struct error *err)
{
	int fds[3] = { pipes[0], pipes[1], pipes[2] };
	struct buf program = { 0 }, path = { 0 };
	int result = find_program(argv[0], command->path, &program, err);

	if (fds[0] == -1 && command->in != NULL)
		fds[0] = command->in->fd;
	if (fds[1] == -1)
		fds[1] = command->out != NULL ? command->out->fd : fds[2];
	if (result == 0) {
		const char **env;

		buf_printf(&path, "PATH=%s", command->path);
		env = make_environment(buf_string(&path), command->env);
		errno = spawn(&c->pid, buf_string(&program), argv, env, fds);
		if (errno != 0)
			result = error_sys(err, "run %s", program.p);
		free(env);
	}
	buf_free(&program);
	buf_free(&path);
	return result;
}

/*
 * A command of plain words needs no shell, which would cost as much again.
 * Returns -1 if it is not one, or turns out to need the shell after all.
 */
static int
launch_words(struct child *c, const struct command *command, const int pipes[3])
{
	const char *argv[MOST_WORDS + 1] = { NULL };
	struct slice rest = slice_of(command->shell), word;
	struct arena words = { 0 };
	struct error ignored; /* the shell will say it */
	int result = -1;

	if (command->cwd != NULL || !slice_made_of(rest, " _./:@,+=-"))
		return -1;
	for (size_t i = 0; i < MOST_WORDS && (word = slice_word(&rest)).len > 0;
	     i++)
		argv[i] = arena_copy(&words, word).p;
	if (rest.len == 0 && argv[0] != NULL && strchr(argv[0], '=') == NULL)
		result = launch(c, command, argv, pipes, &ignored);
	arena_free(&words);
	return result;
}

void
child_renew(struct child *c)
{
	c->waited = c->got = 0;
}

int
child_start(struct child *c, const struct command *command, struct error *err)
{
	const char *shell[] = { "/bin/sh", "-c", NULL, "sh", command->cwd,
		NULL };
	struct buf script = { 0 };
	int pipes[3] = { -1, -1, -1 }, result;

	*c = (struct child){ .in = -1, .out = -1, .errors = -1 };
	c->timeout = command->timeout;
	c->exit_code = -1;
	(void)snprintf(c->name, sizeof c->name, "%s",
	    command->shell != NULL ? command->shell : command->argv[0]);
	if (command->shell != NULL) {
		/* POSIX gives posix_spawn() no way to change directory. */
		if (command->cwd != NULL)
			buf_add_string(&script, "cd \"$1\" || exit; shift; ");
		buf_add_string(&script, command->shell);
		shell[2] = buf_string(&script);
	}

	mutex_lock(&starting);
	result = make_pipe(&c->errors, &pipes[2], false, err);
	if (result == 0 && command->pipe_in)
		result = make_pipe(&c->in, &pipes[0], true, err);
	if (result == 0 && command->pipe_out)
		result = make_pipe(&c->out, &pipes[1], false, err);
	if (result == 0 &&
	    (command->shell == NULL || launch_words(c, command, pipes) == -1))
		result = launch(c, command,
		    command->shell != NULL ? shell : command->argv, pipes, err);
	for (size_t i = 0; i < COUNT_OF(pipes); i++)
		close_end(&pipes[i]);
	mutex_unlock(&starting);

	buf_free(&script);
	if (result == -1) {
		c->pid = 0;
		close_pipes(c);
	}
	return result;
}

/* Take what waits on its stderr, keeping the start as one line. */
static void
hear_errors(struct child *c)
{
	char text[4096];
	ssize_t n = read(c->errors, text, sizeof text);

	if (n == 0 || (n == -1 && errno != EAGAIN && errno != EINTR))
		close_end(&c->errors);
	for (ssize_t i = 0; i < n && c->said_len + 1 < sizeof c->said; i++)
		c->said[c->said_len++] =
		    (char)(is_blank(text[i]) || text[i] == '\0' ? ' ' :
								  text[i]);
}

static int
failure(const struct child *c, const char *what, int number, const char *unit,
    struct error *err)
{
	struct slice said = slice_trim((struct slice){ c->said, c->said_len });

	return error_set(err, ERROR_SYSTEM, "`%s' %s %d%s%s%.*s", c->name, what,
	    number, unit, said.len > 0 ? ": " : "", SLICE_ARGS(said));
}

static int
check_time(const struct child *c, struct error *err)
{
	if (c->timeout == 0 || c->waited <= c->timeout * UINT64_C(1000))
		return 0;
	(void)failure(c, "timed out after", (int)c->timeout, " seconds", err);
	err->cause = ETIMEDOUT;
	return -1;
}

/*
 * Wait a moment for events on fd, or for stderr, which must never be left to
 * fill up.  Fails once the child has had its time.
 */
static int
attend(struct child *c, int fd, short events, struct error *err)
{
	struct pollfd fds[] = { { fd, events, 0 }, { c->errors, POLLIN, 0 } };
	const uint64_t since = os_millis();

	if (stop_check(err) == -1 || check_time(c, err) == -1)
		return -1;
	/*
	 * With no pipe left it has nearly always just ended, so look again
	 * soon.
	 */
	if (fd == -1 && c->errors == -1)
		os_pause(c->pauses++ < 1000 ? 20 : 10000);
	else if (poll(fds, COUNT_OF(fds), 20) == -1 && errno != EINTR)
		return error_sys(err, "wait for `%s'", c->name);
	if (fds[1].revents != 0)
		hear_errors(c);
	c->waited += os_millis() - since;
	return 0;
}

int
child_write(struct child *c, struct slice data, struct error *err)
{
	while (data.len > 0) {
		ssize_t n = write(c->in, data.p, data.len);

		if (n >= 0)
			data = slice_from(data, (size_t)n);
		else if (errno != EAGAIN && errno != EINTR)
			return error_sys(err, "write to `%s'", c->name);
		else if (attend(c, c->in, POLLOUT, err) == -1)
			return -1;
	}
	return 0;
}

ssize_t
child_read(struct child *c, char *to, size_t room, struct error *err)
{
	ssize_t n;

	while ((n = read(c->out, to, room)) == -1) {
		if (errno != EAGAIN && errno != EINTR)
			return error_sys(err, "read from `%s'", c->name);
		if (attend(c, c->out, POLLIN, err) == -1)
			return -1;
	}
	if ((c->got += (size_t)n) >= MIB)
		child_renew(c);
	return n;
}

void
child_kill(struct child *c)
{
	if (c->pid == 0)
		return;
	/*
	 * It may have left its group, be another user's, or hang in the kernel.
	 */
	(void)kill(-c->pid, SIGKILL);
	(void)kill(c->pid, SIGKILL);
	for (const uint64_t since = os_millis();
	     waitpid(c->pid, NULL, WNOHANG) == 0 &&
	     os_millis() - since < DYING_TIME;)
		os_pause(1000);
	c->pid = 0;
	close_pipes(c);
}

/*
 * Programs give one exit status for bad input and for a machine in trouble, so
 * only their words tell.  These are strerror()'s, then those of gzip, bzip2,
 * zstd and gpgv.
 */
static bool
blames_machine(const struct child *c)
{
	static const int causes[] = { ENOMEM, EAGAIN, EMFILE, ENFILE, ENOSPC,
		EIO };
	static const char *const words[] = { "memory exhausted",
		"enough memory", "out of memory", "out of core" };

	for (size_t i = 0; i < COUNT_OF(causes); i++)
		if (strstr(c->said, strerror(causes[i])) != NULL)
			return true;
	for (size_t i = 0; i < COUNT_OF(words); i++)
		if (strstr(c->said, words[i]) != NULL)
			return true;
	return false;
}

int
child_wait(struct child *c, struct error *err)
{
	int status;
	pid_t ended;

	close_end(&c->in);
	close_end(&c->out);
	/*
	 * Not until stderr closes: something that it left running may hold it.
	 */
	while ((ended = waitpid(c->pid, &status, WNOHANG)) != c->pid) {
		if (ended == -1)
			error_sys(err, "wait for `%s'", c->name);
		if (ended == -1 || attend(c, -1, 0, err) == -1) {
			child_kill(c);
			return -1;
		}
	}
	c->pid = 0;
	if (c->errors != -1)
		hear_errors(c);
	close_pipes(c);
	if (!WIFEXITED(status))
		return failure(c, "was killed by signal", WTERMSIG(status), "",
		    err);
	if ((c->exit_code = WEXITSTATUS(status)) == 0)
		return 0;
	if (blames_machine(c))
		c->exit_code = -1;
	return failure(c, "exited with status", WEXITSTATUS(status), "", err);
}

int
child_run(const struct command *command, struct buf *output, struct error *err)
{
	struct command piped = *command;
	struct child c;
	ssize_t n = 1;

	piped.pipe_out = output != NULL;
	if (child_start(&c, &piped, err) == -1)
		return -1;
	while (output != NULL && n > 0) {
		n = child_read(&c, buf_reserve(output, 64 * KIB), 64 * KIB,
		    err);
		if (n > 0 && (output->len += (size_t)n) > MOST_OUTPUT)
			n = error_set(err, ERROR_SYSTEM, "`%s' writes too much",
			    c.name);
	}
	if (n != -1)
		return child_wait(&c, err) == 0 ||
			(command->also_good != 0 &&
			    c.exit_code == command->also_good) ?
		    0 :
		    -1;
	child_kill(&c);
	return -1;
}

static const char *self = "";

void
child_note_self(const char *argv0)
{
	self = argv0;
}

int
child_run_ours(struct command command, struct error *err)
{
	const char *slash = strrchr(self, '/'), *path = getenv("PATH");
	struct buf places = { 0 };
	int result;

	if (slash != NULL)
		buf_printf(&places, "%.*s:", (int)(slash - self + 1), self);
	else if (path != NULL && path[0] != '\0')
		buf_printf(&places, "%s:", path);
	buf_add_string(&places, command.path);
	command.path = buf_string(&places);
	result = child_run(&command, NULL, err);
	buf_free(&places);
	return result;
}
