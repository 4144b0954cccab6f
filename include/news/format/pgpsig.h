/*
 * pgpsig.h - the X-PGP-Sig header, and what gpgv(1) says of it.
 *
 * Its value is "version Name,Name,... base64".  What was signed is a line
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
void pgpsig_free(struct pgpsig *sig);

/* Slices point into gpgv's status lines. */
struct signer {
	struct slice fingerprint; /* of the primary key */
	struct slice subkey;	  /* of the key that signed; may be the same */
	struct slice user;	  /* the primary user ID, with %XX escapes */
};

/* Fails unless the lines tell of one good signature, by a key in force. */
int signer_parse(struct signer *s, struct slice status, struct error *err);
/*
 * Does name mean this key?  It is a whole fingerprint, which may have blanks in
 * it; or else the user ID, or the <address> that ends that.
 */
bool signer_is(const struct signer *s, struct slice name);

#endif
