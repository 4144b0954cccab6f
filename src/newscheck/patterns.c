/* patterns.c - patterns, and lines that have them, that can never apply. */
#include <stdlib.h>

#include "news/base/mem.h"
#include "news/format/pattern.h"
#include "news/format/wildmat.h"
#include "newscheck.h"

/* Take the next pattern of a list, without ~, ! or @. */
static bool
next_pattern(struct slice *rest, struct slice *pattern)
{
	if (!wildmat_next(rest, pattern))
		return false;
	while (pattern->len > 0 && slice_has(slice_of("~!@ \t"), pattern->p[0]))
		*pattern = slice_from(*pattern, 1);
	return true;
}

/* Real names seldom have capitals, quotes or bytes beyond ASCII. */
static bool
looks_mistyped(struct slice pattern)
{
	for (struct slice word; slice_item(&pattern, '.', &word);)
		for (size_t i = 0;
		     i < word.len && !slice_is_nocase(word, "all"); i++)
			if (to_lower(word.p[i]) != word.p[i] ||
			    (unsigned char)word.p[i] > '~' ||
			    slice_has(slice_of("'`"), word.p[i]))
				return true;
	return false;
}

static bool
fits_a_group(struct slice pattern, bool wild, const struct active *active)
{
	const struct group *g;

	for (size_t at = 0; (g = active_next(active, &at)) != NULL;)
		if (wild ? wildmat_simple(pattern, g->name) :
			   pattern_match(pattern, g->name))
			return true;
	return false;
}

void
check_spelling(struct check *c, const char *file, unsigned line,
    struct slice patterns, const struct active *active)
{
	const bool wild = slice_starts(slice_trim(patterns), "~");
	struct slice pattern;

	while (active != NULL && next_pattern(&patterns, &pattern))
		if (looks_mistyped(pattern) &&
		    !fits_a_group(pattern, wild, active))
			found_warning(c,
			    "%s/%s:%u: the pattern `%.*s' fits no group in active; write it as the groups are named, in the same case and without quotes",
			    c->site.ctl.path, file, line, SLICE_ARGS(pattern));
}

/* What the names tried so far have shown of one line. */
struct fate {
	bool decides;
	unsigned beaten_by; /* a line above that took a name which it matches */
};

static void
try_name(const struct choice *lines, struct fate *fates, size_t count,
    struct slice name, bool moderated)
{
	unsigned first = 0;

	for (size_t i = 0; i < count; i++) {
		if (!(moderated ? lines[i].moderated : lines[i].unmoderated) ||
		    (first != 0 && fates[i].decides) ||
		    !pattern_match(lines[i].patterns, name))
			continue;
		if (first == 0) {
			first = lines[i].line;
			fates[i].decides = true;
		} else {
			fates[i].beaten_by = first;
		}
	}
}

/*
 * The patterns themselves stand in for the groups that may yet be made: if a
 * line can win any name, it nearly always wins one of those.
 */
void
check_choices(struct check *c, const char *file, const struct choice *lines,
    size_t count, const struct active *active)
{
	struct fate *fates = mem_alloc(count + 1, sizeof *fates);
	const struct group *g;
	struct slice name;

	for (size_t i = 0; i < count; i++)
		for (struct slice rest = lines[i].patterns;
		     next_pattern(&rest, &name);) {
			try_name(lines, fates, count, name, false);
			try_name(lines, fates, count, name, true);
		}
	for (size_t at = 0;
	     active != NULL && (g = active_next(active, &at)) != NULL;)
		try_name(lines, fates, count, g->name,
		    g->flag == GROUP_MODERATED);
	for (size_t i = 0; i < count; i++) {
		check_spelling(c, file, lines[i].line, lines[i].patterns,
		    active);
		if (!pattern_can_match(lines[i].patterns))
			found_warning(c,
			    "%s/%s:%u: its patterns exclude every group; name some without `!'",
			    c->site.ctl.path, file, lines[i].line);
		else if (!fates[i].decides && fates[i].beaten_by != 0)
			found_warning(c,
			    "%s/%s:%u: it is never reached, since the first line that matches counts; move it above line %u",
			    c->site.ctl.path, file, lines[i].line,
			    fates[i].beaten_by);
	}
	free(fates);
}
