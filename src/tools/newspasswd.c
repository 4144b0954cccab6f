/* newspasswd.c - set, remove and list the logins of nntpd. */
#include <sysexits.h>
#include <unistd.h>

#include "news/cli/program.h"
#include "news/cli/prompt.h"
#include "news/nntp/passwd.h"
#include "news/site/lock.h"
#include "news/site/site.h"

static const char help[] =
    "usage: newspasswd [-d] user\n"
    "       newspasswd -l\n"
    "\n"
    "Set the password with which a user logs in to nntpd.  It is asked for on a\n"
    "terminal, and is otherwise the first line of stdin.\n"
    "\n"
    "  -d  remove the user\n"
    "  -l  list the users\n";

static int
ask_twice(struct buf *line, struct error *err)
{
	struct buf again = { 0 };
	int result = prompt_secret("New password: ", line, err);

	if (result == 0)
		result = prompt_secret("Again: ", &again, err);
	if (result == 0 && !slice_equal(buf_slice(line), buf_slice(&again)))
		result = error_set(err, ERROR_DATA, "the two differ");
	buf_free(&again);
	return result;
}

static int
hash_line(struct buf *hash, struct buf *line, struct error *err)
{
	struct slice password;

	if (slice_ends(buf_slice(line), "\r"))
		line->len--;
	password = (struct slice){ buf_string(line), line->len };
	(void)slice_take(&password, BYTE_ORDER_MARK);
	if (password.len == 0 || password.len > PASSWORD_MAX)
		return error_set(err, ERROR_DATA,
		    "a password must have from 1 to %d bytes", PASSWORD_MAX);
	if (slice_has(password, '\0') || slice_has(password, '\r') ||
	    slice_trim(password).len < password.len)
		return error_set(err, ERROR_DATA,
		    "NNTP cannot carry a password with a NUL or CR, or with a blank at either end");
	return passwd_hash(hash, password.p, err);
}

static int
read_password(struct buf *hash, struct error *err)
{
	struct buf line = { 0 };
	int result = isatty(STDIN_FILENO) ? ask_twice(&line, err) :
					    prompt_line("", &line, err);

	if (result == 0)
		result = hash_line(hash, &line, err);
	buf_free(&line);
	return result;
}

/* An empty hash removes the user. */
static int
change(const struct site *site, const char *user, struct slice hash,
    struct error *err)
{
	struct passwords p;
	struct file lock;
	int result;

	if (lock_take(&lock, &site->ctl, LOCK_PASSWD, true, err) == -1)
		return -1;
	result = passwd_load(&p, &site->ctl, err);
	if (result == 0 && hash.len + passwd_find(&p, slice_of(user)).len == 0)
		result =
		    error_set(err, ERROR_DATA, "there is no user %s", user);
	if (result == 0) {
		passwd_set(&p, slice_of(user), hash);
		result = passwd_save(&p, &site->ctl, err);
	}
	passwd_free(&p);
	lock_release(&lock);
	return result;
}

static int
set(const struct site *site, const char *user, struct error *err)
{
	struct buf hash = { 0 };
	int result;

	if (!passwd_name_valid(slice_of(user)))
		return error_set(err, ERROR_DATA, "bad name `%s'; %s", user,
		    PASSWD_NAME_RULE);
	if ((result = read_password(&hash, err)) == 0)
		result = change(site, user, buf_slice(&hash), err);
	buf_free(&hash);
	return result;
}

static int
list(const struct site *site, struct error *err)
{
	struct passwords p;
	const int result = passwd_load(&p, &site->ctl, err);

	for (size_t i = 0; result == 0 && i < p.count; i++)
		program_print("%s", p.v[i]->name.p);
	passwd_free(&p);
	return result;
}

int
main(int argc, char *argv[])
{
	int option, action = 0, result, status = EX_OK;
	struct error err;
	struct site site;

	program_start("newspasswd", help, argc, argv);
	while ((option = getopt(argc, argv, "dl")) != -1) {
		if (option == '?' || action != 0)
			program_usage();
		action = option;
	}
	if (argc - optind != (action == 'l' ? 0 : 1))
		program_usage();

	if (site_open_as_owner(&site, &err) == -1)
		result = -1;
	else if (action == 'l')
		result = list(&site, &err);
	else if (action == 'd')
		result = change(&site, argv[optind], slice_of(""), &err);
	else
		result = set(&site, argv[optind], &err);
	/* A slip of the fingers is not for errlog. */
	if (result == -1)
		status =
		    program_report(err.kind == ERROR_DATA ? NULL : &site, &err);
	site_close(&site);
	return program_finish(status);
}
