/* URLs and logins. */
#include "news/nntp/remote.h"

#include "../../lib/unit.h"

static const struct url {
	const char *text, *name; /* NULL if it is refused */
	bool tls;
} urls[] = {
	{ "nntp://news.example.org", "news.example.org:119", false },
	{ "NNTPS://News.Example.org/", "news.example.org:563", true },
	{ "nntps://192.0.2.1:119", "192.0.2.1:119", true },
	{ "nntp://[2001:db8::1]:433", "[2001:db8::1]:433", false },
	{ "news.example.org", NULL, false },
	{ "news.example.org:119", NULL, false },
	{ "news.example.org:119/", NULL, false },
	{ "http://news.example.org", NULL, false },
	{ "nntp://", NULL, false },
	{ "nntp://..", NULL, false },
	{ "nntp://host/misc.test", NULL, false },
	{ "nntp://host:0", NULL, false },
	{ "nntp://host:65536", NULL, false },
	{ "nntp://ann:secret@host", NULL, false },
};

static void
reads_url(void **state)
{
	const struct url *u = *state;
	struct remote r;
	struct error err;
	const int result = remote_parse(&r, slice_of(u->text), &err);

	if (u->name == NULL) {
		assert_fails(result, &err, ERROR_SETTINGS, "URL");
		assert_null(strstr(err.text, "secret"));
		return;
	}
	assert_ok(result, &err);
	assert_string_equal(r.name, u->name);
	assert_int_equal(r.tls, u->tls);
}

/* Each is searched for nntps://host. */
static const struct file_row {
	const char *text, *password; /* NULL for none, and "" for an error */
	bool clear;
} files[] = {
	{ "", NULL, false },
	{ "other ann x\nhost:119 ann x\nnntp://host ann x", NULL, false },
	{ "HOST ann first\nhost ann second", "first", false },
	{ "\xef\xbb\xbf# mine\r\n\r\nnntps://host\tann\tx\r\n", "x", false },
	{ "host:563 ann #x Clear # remark", "#x", true },
	{ "host ann clear", "clear", false },
	{ "host ann \"a \"b\" \\\" clear", "a \"b\" \\", true },
	{ "host ann \"x", "\"x", false },
	{ "host ann", "", false },
	{ "host ann secret words", "", false },
	{ "host ann x\nmachine host login ann password secret", "", false },
};

static void
finds_login(void **state)
{
	const struct file_row *f = *state;
	struct login login;
	struct remote r;
	struct error err;
	int result;

	assert_ok(remote_parse(&r, S("nntps://host"), &err), &err);
	result = login_parse(&login, "logins", slice_of(f->text), &r, &err);
	if (f->password == NULL) {
		assert_ok(result, &err);
		assert_null(login.user);
	} else if (f->password[0] == '\0') {
		assert_fails(result, &err, ERROR_SETTINGS, "logins:");
		assert_null(strstr(err.text, "secret"));
	} else {
		assert_ok(result, &err);
		assert_string_equal(login.user, "ann");
		assert_string_equal(login.password, f->password);
		assert_int_equal(login.clear, f->clear);
	}
	login_free(&login);
}

int
main(void)
{
	ADD_ROWS(reads_url, urls);
	ADD_ROWS(finds_login, files);
	return run_added_tests();
}
