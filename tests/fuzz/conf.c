/* news.conf. */
#include "news/site/conf.h"

#include "fuzz.h"

static void
fuzz(struct slice text)
{
	struct conf c;
	struct error err;

	if (conf_parse(&c, "file", text, &err) == -1) {
		REQUIRE(names_a_line(&err, text));
	} else {
		REQUIRE(c.path[0] != '\0' && c.sendmail[0] != '\0' &&
		    c.keyring[0] != '\0');
		REQUIRE(strchr(c.filter, '\n') == NULL);
		REQUIRE(c.max_article > 0 && c.max_article <= 512 * MIB);
		REQUIRE(c.max_header > 0 && c.max_header <= 512 * MIB);
		REQUIRE(c.max_batch > 0 && c.max_bad > 0);
		REQUIRE(c.bad_days.seconds >= 0 && c.spare_days.seconds >= 0 &&
		    c.control_days.seconds >= 0);
		REQUIRE(c.min_free <= 100 && c.compact <= 100 &&
		    c.umask <= 077);
	}
	conf_free(&c);
}

FUZZ_TARGET(
    "version 1\npath = \"/bin\"\nfilter: grep -v x # y\nmax-article 2M\n",
    "sendmail a\nkeyring k\nmax-header 1K\nmax-batch 2G\nmax-bad 1\nbad-days .5\n",
    "spare-days 1\ncontrol-days 2\nmin-free 5 %\ncompact 9\ntimeout 1\n",
    "filter-timeout 2\numask 027\nbarrier fsync\ncancels none\n")
