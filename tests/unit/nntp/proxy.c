/* The header of the PROXY protocol. */
#include "news/nntp/proxy.h"

#include "../../lib/unit.h"

#define TEXT(literal) (literal), sizeof(literal) - 1
#define V2 "\r\n\r\n\0\r\nQUIT\n"
#define PORTS "\xc3\x50\x00\x77"
#define V6 "\x20\x01\x0d\xb8\0\0\0\0\0\0\0\0\0\0\0\x07"
#define PROXY "198.51.100.1"

static const struct row {
	const char *text;
	size_t len;
	const char *client; /* NULL if it is refused */
} rows[] = {
	{ TEXT("PROXY TCP4 192.0.2.7 192.0.2.1 50000 119\r\n"), "192.0.2.7" },
	{ TEXT("PROXY TCP6 2001:db8::7 ::1 50000 119\r\n"), "2001:db8::7" },
	{ TEXT("PROXY UNKNOWN\r\n"), "::" },
	{ TEXT("PROXY UNKNOWN 127.0.0.1 127.0.0.1 1 2\r\n"), "::" },
	{ TEXT("PROXY TCP4 ::1 ::1 50000 119\r\n"), NULL },
	{ TEXT("PROXY TCP4 192.0.2.7 192.0.2.1 65536 119\r\n"), NULL },
	{ TEXT("PROXY TCP4 192.0.2.7 192.0.2.1 50000\r\n"), NULL },
	{ TEXT("PROXY TCP4 192.0.2.7 192.0.2.1 50000 119\n"), NULL },
	{ TEXT("MODE READER\r\n"), NULL },
	{ TEXT(V2 "\x21\x11\0\x0c\xc0\0\x02\x07\xc0\0\x02\x01" PORTS),
	    "192.0.2.7" },
	{ TEXT(V2 "\x21\x21\0\x28" V6 V6 PORTS "\x04\0\x01\0"), "2001:db8::7" },
	{ TEXT(V2 "\x20\0\0\0"), PROXY },
	{ TEXT(V2 "\x21\0\0\0"), "::" },
	{ TEXT(V2 "\x21\x11\0\x04\xc0\0\x02\x07"), NULL },
	{ TEXT(V2 "\x31\0\0\0"), NULL },
	{ TEXT(V2 "\x21\x41\0\0"), NULL },
};

static void
reads_the_header_and_no_more(void **state)
{
	const struct row *r = *state;
	struct address client, want;
	size_t len = 0;
	int wanted;

	assert_true(address_parse(S(PROXY), &client));
	while ((wanted = proxy_parse((struct slice){ r->text, len }, &client)) >
	    0) {
		len += (size_t)wanted;
		assert_true(len <= r->len);
	}
	assert_int_equal(wanted, r->client != NULL ? 0 : -1);
	assert_true(r->client == NULL || len == r->len);
	assert_true(address_parse(slice_of(r->client != NULL ? r->client :
							       PROXY),
	    &want));
	assert_true(address_equal(client, want));
}

static void
a_line_has_an_end(void **state)
{
	char line[107];
	struct address client;

	(void)state;
	memset(line, ' ', sizeof line);
	(void)slice_put(line, S("PROXY UNKNOWN"));
	assert_int_equal(proxy_parse((struct slice){ line, 106 }, &client), 1);
	assert_int_equal(proxy_parse((struct slice){ line, 107 }, &client), -1);
}

int
main(void)
{
	ADD_ROWS(reads_the_header_and_no_more, rows);
	ADD_TEST(a_line_has_an_end);
	return run_added_tests();
}
