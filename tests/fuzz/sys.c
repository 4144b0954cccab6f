/* The sys file. */
#include "news/config/sys.h"

#include "fuzz.h"
#include "news/format/names.h"
#include "news/format/pattern.h"

static bool
is_string(struct slice s)
{
	return s.len == 0 || strlen(s.p) == s.len;
}

static void
check_feed(const struct feed *f)
{
	struct error err;

	REQUIRE(site_name_valid(f->site) && !slice_is(f->site, "me"));
	REQUIRE(is_string(f->site) && is_string(f->exclusions));
	REQUIRE(is_string(f->groups) && is_string(f->distributions));
	REQUIRE(pattern_check(f->groups, &err) == 0);
	REQUIRE(f->moderated || f->unmoderated);
	REQUIRE(f->queue != NULL && f->queue[0] != '\0');
	REQUIRE(f->command == NULL || f->command[0] != '\0');
}

static void
fuzz(struct slice text)
{
	struct sys sys;
	struct error err;

	if (sys_parse(&sys, "file", text, slice_of("me"), &err) == -1) {
		REQUIRE(names_a_line(&err, text));
	} else {
		REQUIRE(pattern_check(sys.accepted, &err) == 0);
		for (size_t i = 0; i < sys.count; i++) {
			check_feed(&sys.feeds[i]);
			REQUIRE(i == 0 ||
			    sys.feeds[i].line > sys.feeds[i - 1].line);
		}
	}
	sys_free(&sys);
}

FUZZ_TARGET("ME:comp, !comp.os\nelm/e.org,e2:all,\\\n\t!to/all,!local:f:\n",
    "oak:all/all:L2nm:oak/ids\nash:rec::uux - ash!rnews <%s\nme:all\nfir\n")
