/* site.h - a scratch spool, for the targets that need one. */
#ifndef TESTS_FUZZ_SITE_H
#define TESTS_FUZZ_SITE_H

#include <unistd.h>

#include "fuzz.h"
#include "news/incoming/bad.h"
#include "news/site/site.h"

static struct site site;

static inline void
remove_site(void)
{
	(void)unlinkat(site.arts.fd, BAD_DIR, AT_REMOVEDIR);
	(void)unlinkat(site.arts.fd, "in.coming", AT_REMOVEDIR);
	(void)rmdir(site.arts.path);
}

/* Make it, with this as its news.conf, unless it has been made. */
static inline void
provide_site(const char *conf)
{
	char path[] = "/tmp/tidings.XXXXXX";
	struct error err;

	if (site.arts.path != NULL)
		return;
	REQUIRE(mkdtemp(path) != NULL &&
	    dir_open(&site.arts, NULL, path, &err) == 0);
	REQUIRE(atexit(remove_site) == 0);
	REQUIRE(conf_parse(&site.conf, "conf", slice_of(conf), &err) == 0);
}

#endif
