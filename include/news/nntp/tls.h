/*
 * tls.h - TLS 1.2 and later.  Only tls.c sees OpenSSL.
 *
 * Programs make a context and hand it to wire_start_tls(); the rest is for
 * wire.c.  In a build without OpenSSL, making a context fails and says so.
 */
#ifndef NEWS_TLS_H
#define NEWS_TLS_H

#include <sys/types.h>

#include <stdbool.h>
#include <stdint.h>

#include "news/base/error.h"
#include "news/base/slice.h"

struct tls_context;
struct tls;

/* From PEM files: our certificate followed by its chain, and its key. */
struct tls_context *tls_server(const char *certificate, const char *key,
    struct error *err);
/* Trusts the certificates in a PEM file or, given NULL, the system's. */
struct tls_context *tls_client(const char *trusted, struct error *err);
/* A connection may outlive its context. */
void tls_context_free(struct tls_context *c);

#define TLS_ENDING 1
/*
 * Fail unless the first certificate in a PEM file is valid now.  If it will
 * soon run out, say so in err and return TLS_ENDING.
 */
int tls_check_dates(const char *path, struct error *err);
/* When that will first be said of a server's certificate.  0 if c is NULL. */
int64_t tls_ending_from(const struct tls_context *c);

/* A client gives the name or address that the certificate must bear. */
struct tls *tls_open(struct tls_context *c, int in, int out, const char *host,
    struct error *err);
/* Say goodbye if that needs no wait, and free t. */
void tls_close(struct tls *t);

/*
 * These never wait.  If they would have to, they return 0 and add to *wait the
 * poll(2) event that they need.  Otherwise they return -1, or else 1 for the
 * finished handshake and the bytes moved.  The end of input is 0 with no event.
 */
int tls_handshake(struct tls *t, int *wait, struct error *err);
ssize_t tls_read(struct tls *t, char *to, size_t room, int *wait,
    struct error *err);
/* After a 0, data must start with the same bytes next time. */
ssize_t tls_write(struct tls *t, struct slice data, int *wait,
    struct error *err);

#endif
