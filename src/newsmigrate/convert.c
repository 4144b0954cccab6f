/* convert.c - the files that we write, and the order of the converters. */
#include "convert.h"

#include "news/config/batchparms.h"
#include "news/config/controlperm.h"
#include "news/config/distribpats.h"
#include "news/config/explist.h"
#include "news/config/mailpaths.h"
#include "news/config/nocem.h"
#include "news/config/sys.h"
#include "news/nntp/access.h"
#include "news/nntp/passwd.h"
#include "news/nntp/remote.h"
#include "news/post/innsecret.h"

/* Define check_NAME() for a parser of the usual form. */
#define CHECK_BY(name, type)                                          \
	static int check_##name(struct slice text, struct error *err) \
	{                                                             \
		struct type parsed;                                   \
		const int result =                                    \
		    name##_parse(&parsed, CHECKED_AS, text, err);     \
                                                                      \
		name##_free(&parsed);                                 \
		return result;                                        \
	}

CHECK_BY(access, access)
CHECK_BY(batchparms, batchparms)
CHECK_BY(conf, conf)
CHECK_BY(controlperm, controlperm)
CHECK_BY(explist, explist)
CHECK_BY(nocem, nocem)
CHECK_BY(passwd, passwords)

static int
check_sys(struct slice text, struct error *err)
{
	struct sys sys;
	const int result =
	    sys_parse(&sys, CHECKED_AS, text, slice_of("ME"), err);

	sys_free(&sys);
	return result;
}

static int
check_mailpaths(struct slice text, struct error *err)
{
	struct buf address = { 0 };
	const int result =
	    mailpaths_find(CHECKED_AS, text, slice_of("junk"), &address, err);

	buf_free(&address);
	return result;
}

static int
check_distribpats(struct slice text, struct error *err)
{
	struct buf found = { 0 };
	const int result =
	    distribpats_find(CHECKED_AS, text, slice_of(""), &found, err);

	buf_free(&found);
	return result;
}

static int
check_logins(struct slice text, struct error *err)
{
	struct login login;
	const int result = login_parse(&login, CHECKED_AS, text, NULL, err);

	login_free(&login);
	return result;
}

static const struct output outputs[OUT_COUNT] = {
	/* A certificate's file may hold its key too. */
	[OUT_CHAIN] = { .name = "tls-chain.pem", .secret = true },
	[OUT_MOTD] = { .name = "motd" },
	[OUT_SUBSCRIPTIONS] = { .name = "subscriptions" },
	[OUT_DISTRIBUTIONS] = { .name = "distributions" },
	[OUT_DISTRIB_PATS] = { .name = DISTRIBPATS_FILE,
	    .check = check_distribpats },
	[OUT_CONF] = { .name = "news.conf", .check = check_conf },
	[OUT_ORGANIZATION] = { .name = "organization" },
	[OUT_MAILNAME] = { .name = "mailname" },
	[OUT_MAILPATHS] = { .name = MAILPATHS_FILE, .check = check_mailpaths },
	[OUT_BATCHPARMS] = { .name = "batchparms", .check = check_batchparms },
	[OUT_LOGINS] = { .name = LOGINS_FILE,
	    .check = check_logins,
	    .secret = true },
	[OUT_SYS] = { .name = "sys",
	    .check = check_sys,
	    .needs = DISTRIBPATS_FILE },
	[OUT_EXPLIST] = { .name = EXPLIST_FILE, .check = check_explist },
	[OUT_CONTROLPERM] = { .name = CONTROLPERM_FILE,
	    .check = check_controlperm },
	[OUT_NOCEM] = { .name = NOCEM_FILE, .check = check_nocem },
	[OUT_PASSWORDS] = { .name = PASSWD_FILE,
	    .check = check_passwd,
	    .needs = ACCESS_FILE,
	    .secret = true },
	[OUT_ACCESS] = { .name = ACCESS_FILE, .check = check_access },
	[OUT_SECRETS] = { .name = INNSECRET_FILE,
	    .needs = PASSWD_FILE,
	    .secret = true },
};

static int
convert_outgoing(const struct inn *inn, struct output out[OUT_COUNT],
    struct channels *channels, struct error *err)
{
	struct senders *s =
	    senders_open(inn, &out[OUT_BATCHPARMS], &out[OUT_LOGINS], err);
	int result = s != NULL ? 0 : -1;

	if (result == 0)
		result = convert_feeds(inn, s, &out[OUT_SYS], channels, err);
	if (result == 0)
		result = senders_finish(s, err);
	senders_free(s);
	return result;
}

int
convert_all(struct inn *inn, struct output out[OUT_COUNT], struct error *err)
{
	struct channels runs;
	const int found = blocks_read(inn->folder, "inn.conf", &inn->conf, err);

	memcpy(out, outputs, sizeof outputs);
	if (found == -1)
		return -1;
	inn->has_conf = found == 0;
	inn->folder->moved_from = block_text(inn->conf, "pathetc", "/etc/news");
	convert_conf(inn, &out[OUT_CONF], &out[OUT_ORGANIZATION],
	    &out[OUT_MAILNAME]);
	inn->has_tls = convert_tls(inn, &out[OUT_CONF], &out[OUT_CHAIN]);
	inn->has_user_locks =
	    convert_secrets(inn, &out[OUT_SECRETS], &out[OUT_CONF]);
	if (copy_files(inn, out, err) == -1 ||
	    convert_moderators(inn, &out[OUT_MAILPATHS], err) == -1 ||
	    convert_outgoing(inn, out, &runs, err) == -1 ||
	    convert_expiry(inn, &out[OUT_EXPLIST], err) == -1 ||
	    convert_control(inn, runs.control, &out[OUT_CONTROLPERM], err) ==
		-1 ||
	    convert_nocem(inn, runs.nocem, &out[OUT_NOCEM], err) == -1 ||
	    convert_access(inn, out, err) == -1)
		return -1;
	note_other_files(inn, &out[OUT_CONF]);
	for (size_t i = 0; i < OUT_COUNT; i++)
		if (out[i].text.len > OUTPUT_MAX)
			return error_set(err, ERROR_DATA,
			    "%s would be larger than %zu MB", out[i].name,
			    OUTPUT_MAX / MIB);
	return 0;
}
