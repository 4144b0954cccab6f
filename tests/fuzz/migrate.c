/* INN's settings.  The input's first byte chooses the file that it is. */
#include "../../src/newsmigrate/convert.h"
#include "fuzz.h"

static const char *const names[] = { "inn.conf", "newsfeeds", "innfeed.conf",
	"nntpsend.ctl", "send-uucp.cf", "passwd.nntp", "expire.ctl",
	"control.ctl", "nocem.ctl", "moderators", "incoming.conf",
	"readers.conf", "users", "distrib.pats", "motd.nnrpd", "cert.pem" };

/* What leads the converters to the chosen file. */
static const char *const others[][2] = {
	{ "newsfeeds", "i:!*:Tc:innfeed\na:*:Tm:i\nb:*::\nc:*:Tc:controlchan" },
	{ "readers.conf", "auth a { auth: \"ckpasswd -f users\" }" },
	{ "users", "ann:hash" },
};

static int
load(void *context, const char *name, struct buf *text, struct error *err)
{
	const struct slice *input = context;

	(void)err;
	if (strcmp(name,
		names[(unsigned char)(input->p[0] - 'a') % COUNT_OF(names)]) ==
	    0) {
		buf_add(text, slice_from(*input, 1));
		return 0;
	}
	for (size_t i = 0; i < COUNT_OF(others); i++)
		if (strcmp(name, others[i][0]) == 0) {
			buf_add_string(text, others[i][1]);
			return 0;
		}
	return FILE_ABSENT;
}

/* Whatever is written, the site's own parsers can read. */
static void
fuzz(struct slice input)
{
	struct folder folder = { .load = load, .context = &input };
	struct inn inn = { .folder = &folder,
		.path = "/inn",
		.whoami = slice_of("fir"),
		.junked = slice_of("a.j") };
	struct output out[OUT_COUNT];
	struct error err;
	int result;

	if (input.len == 0)
		return;
	result = convert_all(&inn, out, &err);
	REQUIRE(result == 0 || err.kind == ERROR_DATA);
	for (size_t i = 0; i < OUT_COUNT; i++) {
		if (result == 0 && out[i].check != NULL &&
		    out[i].check(buf_slice(&out[i].text), &err) == -1)
			fuzz_fail(out[i].name, 0, err.text);
		output_free(&out[i]);
	}
	arena_free(&folder.arena);
}

FUZZ_TARGET("amta: \"m %s\"\nartcutoff: 3\ndocancels: auth\nx: [ a b ]\n",
    "b$A=a.*,b\nME/x:*/!local::\no/p:@$A,\\\n c/na:Tf,<9,H2,Nm:\n",
    "cgroup g { username: u\npeer a { ip-name: ::1\npassword: p } }\n",
    "db:host:1m:-P 9\n", "eb gzip 1000 1,2\n", "fhost:user:pass\n",
    "g/remember/:3\n*:A:1:2:never\na.*,!b:MX:1:2.5:3\n",
    "hall:*:*:mail\ncheckgroups:a@*|b@c:a.*:verify-k\n/maxdocheckgroups/:*:*:3\n",
    "ia@b:spam\n", "ja.*:%s@b\n", "kpeer a { hostname: \"192.0.2.1, b\" }\n",
    "lauth a { hosts: \"192.0.*, !::1\" default: d auth: \"ckpasswd -f users\" } access b { users: d newsgroups: a.* access: RPA }",
    "mann:$6$a$b\n", "n10:a.*:local\n")
