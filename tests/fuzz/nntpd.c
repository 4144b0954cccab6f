/* A reader's whole session, at a scratch site with a few articles. */
#include <time.h>
#include <unistd.h>

#include "../../src/nntpd/session.h"
#include "fuzz.h"
#include "news/base/child.h"
#include "news/format/date.h"

static char path[] = "/tmp/tidings.XXXXXX";
static struct site site;

static void
remove_site(void)
{
	struct error err;

	REQUIRE(child_run(&(struct command){ .shell = "rm -r \"$NEWSCTL\"",
			      .path = "/usr/bin:/bin" },
		    NULL, &err) == 0);
}

static void
put(const struct dir *d, const char *name, const char *text)
{
	struct error err;

	REQUIRE(file_replace(d, name, slice_of(text), &err) == 0);
}

static void
converse(struct slice commands, struct buf *replies)
{
	FILE *in = tmpfile(), *out = tmpfile();
	off_t size;

	REQUIRE(in != NULL && out != NULL &&
	    pwrite(fileno(in), commands.p, commands.len, 0) ==
		(ssize_t)commands.len);
	session_run(&site,
	    &(struct connection){
		.in = fileno(in), .out = fileno(out), .local = true });
	REQUIRE((size = lseek(fileno(out), 0, SEEK_END)) > 0);
	REQUIRE(pread(fileno(out), buf_reserve(replies, (size_t)size),
		    (size_t)size, 0) == size);
	replies->len = (size_t)size;
	REQUIRE(fclose(in) == 0 && fclose(out) == 0);
}

static void
make_site(void)
{
	static const char *const groups[] = { "a.b", "a.b,a.c", "hidden" };
	struct buf feed = { 0 }, replies = { 0 };
	struct error err;
	struct dir d;

	REQUIRE(mkdtemp(path) != NULL && setenv("NEWSCTL", path, 1) == 0 &&
	    setenv("NEWSARTS", path, 1) == 0 && atexit(remove_site) == 0 &&
	    dir_open(&d, NULL, path, &err) == 0);
	put(&d, "whoami", "here\n");
	put(&d, "active", "a.b 0 1 y\na.c 0 1 y\nhidden 0 1 y\n");
	put(&d, "newsgroups", "a.b\tOpen.\nhidden\tCLASSIFIED\n");
	put(&d, ACCESS_FILE, "any - - up\n");
	REQUIRE(site_open(&site, &err) == 0);
	for (size_t i = 0; i < COUNT_OF(groups); i++) {
		buf_printf(&feed,
		    "TAKETHIS <%zu@x>\r\nPath: up\r\nFrom: a@b\r\nSubject: %s\r\n"
		    "Newsgroups: %s\r\nMessage-ID: <%zu@x>\r\nDate: ",
		    i, i == 2 ? "CLASSIFIED" : "s", groups[i], i);
		date_format(&feed, time(NULL));
		buf_add_string(&feed, "\r\n\r\n..\r\n.\r\n");
	}
	converse(buf_slice(&feed), &replies);
	REQUIRE(slice_ends(buf_slice(&replies), "239 <2@x>\r\n"));
	put(&d, ACCESS_FILE, "any a - -\n");
	site.ours = false; /* so that nothing more is written */
	dir_close(&d);
	buf_free(&feed);
	buf_free(&replies);
}

static void
fuzz(struct slice commands)
{
	struct buf replies = { 0 };

	if (site.name == NULL)
		make_site();
	converse(commands, &replies);
	REQUIRE(strstr(buf_string(&replies), "CLASSIFIED") == NULL);
	/* Compressed replies have no lines. */
	if (strstr(replies.p, "\n206 ") != NULL)
		replies.len = 0;
	for (struct slice rest = buf_slice(&replies); rest.len > 0;) {
		const struct slice line = slice_cut(&rest, '\n');

		REQUIRE(slice_ends(line, "\r") &&
		    line.len <= NNTP_LINE_MAX + 1);
		REQUIRE(!slice_starts(line, "403 "));
	}
	buf_free(&replies);
}

FUZZ_TARGET("CAPABILITIES\r\nMODE READER\r\nGROUP a.b\r\nNEXT\r\nLAST\r\n"
	    "ARTICLE 1\r\nHEAD <2@x>\r\nBODY\r\nSTAT <1@x>\r\nQUIT\r\n",
    "LISTGROUP a.b 1-\r\nOVER 1-2\r\nXOVER\r\nOVER <2@x>\r\nHDR Subject 1-\r\n"
    "XHDR Path <2@x>\r\nXPAT Subject 1- *[a-z]*\r\nGROUP hidden\r\n",
    "LIST\r\nLIST COUNTS a.*,!*c\r\nLIST NEWSGROUPS *\r\nXGTITLE h*\r\n"
    "NEWGROUPS 200101 000000\r\nNEWNEWS * 20200101 000000 GMT\r\nDATE\r\nHELP\r\n",
    "AUTHINFO USER a\r\nAUTHINFO PASS b\r\nSTARTTLS\r\nPOST\r\nIHAVE <a@b>\r\n"
    "CHECK <a@b>\r\nTAKETHIS <a@b>\r\nx\r\n.\r\n")
