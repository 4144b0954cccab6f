/* prompt.c - reading a login or a password from stdin. */
#include "news/cli/prompt.h"

#include <stdio.h>
#include <termios.h>
#include <unistd.h>

#include "news/base/stop.h"

/* Far more than NNTP allows, so the caller can tell a line that is too long. */
#define MOST_READ 4096

int
prompt_line(const char *prompt, struct buf *line, struct error *err)
{
	int c;

	(void)fputs(prompt, stderr);
	while (line->len < MOST_READ && (c = getchar()) != EOF && c != '\n')
		buf_add_char(line, (char)c);
	if (stop_check(err) == -1)
		return -1;
	return ferror(stdin) ? error_sys(err, "read standard input") : 0;
}

int
prompt_secret(const char *prompt, struct buf *line, struct error *err)
{
	struct termios before, quiet;
	int result;

	if (tcgetattr(STDIN_FILENO, &before) == -1)
		return error_sys(err, "examine the terminal");
	quiet = before;
	quiet.c_lflag = (quiet.c_lflag & ~(tcflag_t)ECHO) | ECHONL;
	if (tcsetattr(STDIN_FILENO, TCSAFLUSH, &quiet) == -1)
		return error_sys(err, "turn echo off");
	result = prompt_line(prompt, line, err);
	if (tcsetattr(STDIN_FILENO, TCSANOW, &before) == -1 && result == 0)
		return error_sys(err, "turn echo on");
	return result;
}
