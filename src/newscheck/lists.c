/* lists.c - checking the files that nntpd hands to readers as they are. */
#include "news/config/distribpats.h"
#include "news/format/settings.h"
#include "news/groups/groupedit.h"
#include "news/site/settingsfile.h"
#include "newscheck.h"

/* Each returns what is wrong with a line, or NULL.  active may be NULL. */
typedef const char *line_test(struct slice line, const struct active *active);

static const char *
test_text(struct slice line, const struct active *active)
{
	(void)active;
	return is_utf8(line) ? NULL : "it is not in UTF-8, as readers expect";
}

static const char *
test_subscription(struct slice line, const struct active *active)
{
	if (active == NULL || active_find(active, slice_word(&line)) != NULL)
		return NULL;
	return "it names no group of this site";
}

static const char *
test_pattern(struct slice line, const struct active *active)
{
	struct buf unused = { 0 };
	struct error err;

	(void)active;
	if (distribpats_find("", line, slice_of(""), &unused, &err) == 0)
		return NULL;
	return "write weight:wildmat:distribution, as in 10:local.*:local; until then no post is taken";
}

/* Only the first fault is named: a whole file may be in another form. */
static int
check_list(struct check *c, const char *name, line_test *test,
    const struct active *active, struct error *err)
{
	struct settings_file f;
	int result = settings_file_load(&f, &c->site.ctl, name, err);
	struct slice rest = buf_slice(&f.text);
	const char *fault = NULL;
	unsigned number = 0;

	if (result == 0)
		result = settings_check_encoding(f.path, rest, err);
	while (result == 0 && test != NULL && fault == NULL && rest.len > 0) {
		const struct slice line = settings_take_line(&rest);

		number++;
		if (line.len > 0 && line.p[0] != '#')
			fault = test(line, active);
	}
	if (fault != NULL)
		found_warning(c, "%s:%u: %s", f.path, number, fault);
	settings_file_free(&f);
	return settings_sound(c, result, err);
}

int
check_lists(struct check *c, const struct active *active, struct error *err)
{
	static const struct {
		const char *name;
		line_test *test;
	} lists[] = {
		{ DISTRIBPATS_FILE, test_pattern },
		{ "distributions", test_text }, { "motd", test_text },
		{ "subscriptions", test_subscription },
		{ DESCRIPTIONS_FILE,
		    NULL }, /* the network's come in every charset */
	};

	for (size_t i = 0; i < COUNT_OF(lists); i++)
		if (check_list(c, lists[i].name, lists[i].test, active, err) ==
		    -1)
			return -1;
	return 0;
}
