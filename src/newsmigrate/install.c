/* install.c - putting the new settings into the site. */
#include "install.h"

#include <stdio.h>
#include <unistd.h>

#include "news/base/draft.h"
#include "news/cli/program.h"
#include "news/commit/turn.h"
#include "news/format/names.h"
#include "news/format/settings.h"
#include "news/groups/groupedit.h"

#define BESIDE ".migrated"

static void
print_lines(struct slice text)
{
	while (text.len > 0) {
		const struct slice line = slice_cut(&text, '\n');

		(void)printf("%.*s\n", SLICE_ARGS(line));
	}
}

/* Durably, and never over a file that is there: link(2) sees to that. */
static int
create(const struct dir *ctl, const char *name, const struct output *o,
    bool replace, struct error *err)
{
	static const char draft[] = "newsmigrate.new";
	struct file f;
	int result;

	if (dir_remove(ctl, draft, err) == -1 ||
	    file_open_mode(&f, ctl, draft, O_WRONLY | O_CREAT | O_EXCL,
		o->secret ? 0600 : 0666, err) == -1)
		return -1;
	if ((result = file_write(&f, buf_slice(&o->text), err)) == 0)
		result = file_sync(&f, err);
	if (file_close(&f, result, err) == -1)
		return -1;
	if (replace)
		result = dir_rename(ctl, draft, name, err);
	else if (linkat(ctl->fd, draft, ctl->fd, name, 0) == -1)
		result = dir_error(err, "create", ctl, name);
	else
		result = dir_remove(ctl, draft, err);
	return result == -1 ? -1 : dir_sync(ctl, err);
}

static void
show(const char *name, const struct output *o, struct slice text)
{
	program_print("==> %s <==", name);
	print_lines(o->secret ? slice_of("(secrets are not shown)") : text);
}

/* The last of the lines that gives a setting, or that is this comment. */
static struct slice
find_line(struct slice text, struct slice like)
{
	struct slice found = { 0 };

	while (text.len > 0) {
		const struct slice line = settings_take_line(&text);

		if (slice_starts(like, "#") ?
			slice_equal(line, like) :
			slice_equal_nocase(conf_setting_name(line),
			    conf_setting_name(like)))
			found = line;
	}
	return found;
}

/* The site's own line that stands in the way of one of ours, if any. */
static struct slice
find_rival(struct slice own, struct slice ours, struct slice line)
{
	const struct slice setting = slice_of("tls-certificate");
	const struct slice certificate = find_line(own, setting);

	/* A key is no use with another certificate. */
	if (slice_starts(line, "tls-key") && certificate.len > 0 &&
	    !slice_equal(certificate, find_line(ours, setting)))
		return certificate;
	return find_line(own, line);
}

/* Add to the site's news.conf what it does not set.  The admin's lines win. */
static int
merge(const struct site *site, const struct output *o, struct buf *text,
    bool pretend, struct error *err)
{
	struct slice rest = buf_slice(&o->text);
	struct buf added = { 0 };
	int result = 0;

	while (rest.len > 0) {
		const struct slice line = settings_take_line(&rest);
		const struct slice old =
		    find_rival(buf_slice(text), buf_slice(&o->text), line);

		if (old.len == 0)
			buf_printf(&added, "%.*s\n", SLICE_ARGS(line));
		else if (!slice_equal(old, line))
			program_warn(
			    "%s has `%.*s', which stays; INN's setting would be `%.*s'",
			    o->name, SLICE_ARGS(old), SLICE_ARGS(line));
	}
	/* The empty line ends the last one, even after a backslash. */
	buf_printf(text, "\n\n# From INN:\n%s", buf_string(&added));
	if (added.len == 0)
		program_print("%s is up to date", o->name);
	else if (pretend)
		show(o->name, o, buf_slice(text));
	else if ((result = file_replace(&site->ctl, o->name, buf_slice(text),
		      err)) == 0)
		program_print("added to %s", o->name);
	buf_free(&added);
	return result;
}

/* `held' says that a file which o needs is the site's own, and differs. */
static int
write_output(const struct site *site, const struct output *o, bool taken,
    bool held, bool pretend, struct error *err)
{
	struct buf name = { 0 };
	int result = 0;

	buf_printf(&name, "%s%s", o->name, taken || held ? BESIDE : "");
	if (pretend)
		show(buf_string(&name), o, buf_slice(&o->text));
	else if ((result = create(&site->ctl, buf_string(&name), o,
		      taken || held, err)) == 0)
		program_print("wrote %s", buf_string(&name));
	if (result == 0 && taken)
		program_warn(
		    "%s exists and is left as it is; what you want of %s must be copied into it",
		    o->name, buf_string(&name));
	else if (result == 0 && held)
		program_warn(
		    "%s could allow more than INN did with the %s that is here; mend that, then rename %s",
		    o->name, o->needs, buf_string(&name));
	buf_free(&name);
	return result;
}

int
install_all(const struct site *site, const struct output out[OUT_COUNT],
    bool pretend, struct error *err)
{
	bool beside[OUT_COUNT] = { false };
	struct buf old = { 0 };
	int result = 0;

	for (size_t i = 0; i < OUT_COUNT && result != -1; i++) {
		const struct output *o = &out[i];
		bool held = false;

		if (o->text.len == 0)
			continue;
		for (size_t j = 0; j < i && o->needs != NULL; j++)
			held |= beside[j] && strcmp(out[j].name, o->needs) == 0;
		old.len = 0;
		result = file_load(&site->ctl, o->name, &old, err);
		if (result == 0 &&
		    slice_equal(buf_slice(&old), buf_slice(&o->text))) {
			program_print("%s is up to date", o->name);
		} else if (result == 0 && i == OUT_CONF) {
			result = merge(site, o, &old, pretend, err);
		} else if (result != -1) {
			beside[i] = result == 0;
			result = write_output(site, o, beside[i], held, pretend,
			    err);
		}
	}
	buf_free(&old);
	return result == -1 ? -1 : 0;
}

/* Returns how many lines are sound.  edit is NULL to only count them. */
static size_t
read_times(struct groupedit *edit, const char *path, struct slice text)
{
	size_t count = 0, bad = 0;

	while (text.len > 0) {
		struct slice line = settings_take_line(&text);
		const struct slice name = slice_word(&line);
		uint64_t made;

		if (name.len == 0 || name.p[0] == '#')
			continue;
		if (!group_name_valid(name) ||
		    !slice_number(slice_word(&line), INT64_MAX, &made)) {
			bad++;
			continue;
		}
		if (edit != NULL)
			groupedit_date(edit, name, (int64_t)made,
			    line.len > 0 ? slice_trim(line) :
					   slice_of("unknown"));
		count++;
	}
	if (bad > 0)
		program_warn(
		    "%s: left out %zu line%s without a group and a time", path,
		    bad, plural(bad));
	return count;
}

int
install_times(const struct site *site, const char *path, struct slice text,
    bool pretend, struct error *err)
{
	struct groupedit *edit = NULL;
	struct turn *turn = NULL;
	struct active *active;
	size_t count;
	int result = 0;

	if (!pretend &&
	    ((turn = turn_begin(site, err)) == NULL ||
		(active = turn_active(turn, err)) == NULL ||
		(edit = groupedit_open(turn, active, err)) == NULL)) {
		turn_finish(turn, -1, err);
		return -1;
	}
	count = read_times(edit, path, text);
	if (pretend || (result = groupedit_save(edit, err)) == 0)
		program_print("%s %zu line%s of %s",
		    pretend ? "would take" : "took", count, plural(count),
		    path);
	groupedit_close(edit);
	turn_finish(turn, result, err);
	return result;
}
