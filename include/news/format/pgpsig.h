/*
 * pgpsig.h - signed articles, and what gpgv(1) says of them.
 *
 * X-PGP-Sig is "version Name,Name,... base64".  What was signed is a line
 * "X-Signed-Headers: Name,Name,...", each of those headers, an empty line and
 * the body, with no blanks at the ends of lines.  Errors are ERROR_DATA.
 */
#ifndef NEWS_PGPSIG_H
#define NEWS_PGPSIG_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/slice.h"
#include "news/format/article.h"

struct pgpsig {
	struct buf packet; /* one OpenPGP signature, and nothing else */
	struct buf text;   /* what it must be the signature of */
	int64_t date;	   /* from a header within that text */
};

/*
 * Fails unless the text takes in Control, Message-ID and a date, and can have
 * come from no other headers and body than a's.  Free sig in any case.
 */
int pgpsig_parse(struct pgpsig *sig, const struct article *a,
    struct error *err);
/*
 * The first text in a body that is signed in the clear.  Whatever surrounds it
 * is left out, and there is no date.  Free sig in any case.
 */
int pgpsig_parse_clear(struct pgpsig *sig, struct slice body,
    struct error *err);
void pgpsig_free(struct pgpsig *sig);

/* Slices point into gpgv's status lines. */
struct signer {
	struct slice fingerprint; /* of the primary key */
	struct slice subkey;	  /* of the key that signed; may be the same */
	struct slice user;	  /* the primary user ID, with %XX escapes */
	struct slice unchecked;	  /* the key ID, if no check could be made */
};

/* Fails unless the lines tell of one good signature, by a key in force. */
int signer_parse(struct signer *s, struct slice status, struct error *err);
/*
 * Does one of the names, which have | between them, mean this key?  A name is a
 * whole fingerprint; or else the user ID, the <address> that ends that, or its
 * first word and then " *".
 */
bool signer_is(const struct signer *s, struct slice names);
/* Is it a whole fingerprint, which may have blanks in it and 0x before it? */
bool fingerprint_valid(struct slice text);

#endif
