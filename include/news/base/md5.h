/*
 * md5.h - MD5 (RFC 1321), only to look up what INN has hashed.  It proves
 * nothing.  OpenSSL has it too, but filing must work in a build without that.
 */
#ifndef NEWS_MD5_H
#define NEWS_MD5_H

#include <stdint.h>

#include "news/base/buf.h"
#include "news/base/slice.h"

#define MD5_SIZE ((size_t)16)

struct md5 {
	uint8_t bytes[MD5_SIZE];
};

struct md5 md5_of(struct slice data);
/* Add the sum of data to b, in small letters. */
void md5_add_hex(struct buf *b, struct slice data);

#endif
