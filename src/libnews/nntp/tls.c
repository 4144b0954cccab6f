/* tls.c - TLS, by OpenSSL. */
#include "news/nntp/tls.h"

#include "config.h"

#if NEWS_TLS

#include <errno.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "news/base/mem.h"
#include "news/format/date.h"

/* An older LibreSSL can only forbid the client to ask. */
#ifndef SSL_OP_NO_RENEGOTIATION
#define SSL_OP_NO_RENEGOTIATION SSL_OP_NO_CLIENT_RENEGOTIATION
#endif

struct tls_context {
	SSL_CTX *ssl;
};

struct tls {
	SSL *ssl;
	bool broken;
};

/* The first of OpenSSL's errors is the one that names the cause. */
static int
failed(struct error *err, enum error_kind kind, const char *what,
    const char *name)
{
	const unsigned long code = ERR_get_error();
	const char *why = ERR_GET_LIB(code) == ERR_LIB_SYS ?
	    strerror(ERR_GET_REASON(code)) :
	    ERR_reason_error_string(code);

	ERR_clear_error();
	error_set(err, kind, "%s %s: %s", what, name,
	    why != NULL ? why : "the connection was closed");
	if (ERR_GET_LIB(code) == ERR_LIB_SYS && kind == ERROR_SETTINGS)
		err->cause = ERR_GET_REASON(code);
	return -1;
}

static struct tls_context *
new_context(const SSL_METHOD *method, struct error *err)
{
	SSL_CTX *ssl = SSL_CTX_new(method);
	struct tls_context *c;

	if (ssl == NULL ||
	    (SSL_CTX_get_min_proto_version(ssl) < TLS1_2_VERSION &&
		!SSL_CTX_set_min_proto_version(ssl, TLS1_2_VERSION))) {
		failed(err, ERROR_SYSTEM, "start", "TLS");
		SSL_CTX_free(ssl);
		return NULL;
	}
	SSL_CTX_set_options(ssl, SSL_OP_NO_RENEGOTIATION);
#ifdef SSL_OP_IGNORE_UNEXPECTED_EOF
	/* NNTP marks the end of each message itself. */
	SSL_CTX_set_options(ssl, SSL_OP_IGNORE_UNEXPECTED_EOF);
#endif
	SSL_CTX_set_mode(ssl,
	    SSL_MODE_ENABLE_PARTIAL_WRITE |
		SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER);
	SSL_CTX_set_read_ahead(ssl, 1);
	c = mem_alloc(1, sizeof *c);
	c->ssl = ssl;
	return c;
}

struct tls_context *
tls_server(const char *certificate, const char *key, struct error *err)
{
	/* Without this, a key with a passphrase would have it asked for. */
	static char no_passphrase[] = "";
	struct tls_context *c = new_context(TLS_server_method(), err);

	if (c == NULL)
		return NULL;
	SSL_CTX_set_default_passwd_cb_userdata(c->ssl, no_passphrase);
	if (SSL_CTX_use_certificate_chain_file(c->ssl, certificate) != 1)
		failed(err, ERROR_SETTINGS, "read PEM certificate",
		    certificate);
	else if (SSL_CTX_use_PrivateKey_file(c->ssl, key, SSL_FILETYPE_PEM) !=
		1 ||
	    SSL_CTX_check_private_key(c->ssl) != 1)
		failed(err, ERROR_SETTINGS, "read PEM key", key);
	else
		return c;
	tls_context_free(c);
	return NULL;
}

struct tls_context *
tls_client(const char *trusted, struct error *err)
{
	struct tls_context *c = new_context(TLS_client_method(), err);

	if (c == NULL)
		return NULL;
	SSL_CTX_set_verify(c->ssl, SSL_VERIFY_PEER, NULL);
	/* Otherwise only those that sign themselves would count. */
	if (trusted != NULL)
		(void)X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(c->ssl),
		    X509_V_FLAG_PARTIAL_CHAIN);
	if (trusted != NULL ?
		SSL_CTX_load_verify_locations(c->ssl, trusted, NULL) == 1 :
		SSL_CTX_set_default_verify_paths(c->ssl) == 1)
		return c;
	failed(err, ERROR_SETTINGS, "read the trusted certificates of",
	    trusted != NULL ? trusted : "the system");
	tls_context_free(c);
	return NULL;
}

void
tls_context_free(struct tls_context *c)
{
	if (c != NULL)
		SSL_CTX_free(c->ssl);
	free(c);
}

/* From now; a time that cannot be read counts as now. */
static int64_t
seconds_until(const ASN1_TIME *when)
{
	int days = 0, seconds = 0;

	(void)ASN1_TIME_diff(&days, &seconds, NULL, when);
	return (int64_t)days * DAY + seconds;
}

/* From now.  ACME clients renew when a third of the life is left. */
static int64_t
seconds_until_ending(const X509 *x)
{
	const int64_t ends = seconds_until(X509_get0_notAfter(x));
	const int64_t sixth =
	    (ends - seconds_until(X509_get0_notBefore(x))) / 6;

	return ends - (sixth < 14 * DAY ? sixth : 14 * DAY);
}

int64_t
tls_ending_from(const struct tls_context *c)
{
	const X509 *x = c != NULL ? SSL_CTX_get0_certificate(c->ssl) : NULL;

	/* By the minute, so that it seldom differs from call to call. */
	return x != NULL ? (time(NULL) + seconds_until_ending(x)) / 60 * 60 : 0;
}

static int
check_period(const X509 *x, const char *path, struct error *err)
{
	const int64_t begins = seconds_until(X509_get0_notBefore(x));
	const int64_t ends = seconds_until(X509_get0_notAfter(x));

	if (ends <= 0)
		return error_set(err, ERROR_SETTINGS,
		    "%s: the certificate has run out; renew it", path);
	if (begins > 0)
		return error_set(err, ERROR_SETTINGS,
		    "%s: the certificate is not valid yet; check the clock",
		    path);
	if (seconds_until_ending(x) > 0)
		return 0;
	error_set(err, ERROR_SETTINGS,
	    "%s: the certificate runs out within %d hours; renew it", path,
	    (int)(ends / 3600 + 1));
	return TLS_ENDING;
}

int
tls_check_dates(const char *path, struct error *err)
{
	BIO *in = BIO_new_file(path, "r");
	X509 *x =
	    in != NULL ? PEM_read_bio_X509_AUX(in, NULL, NULL, NULL) : NULL;
	const int result = x != NULL ?
	    check_period(x, path, err) :
	    failed(err, ERROR_SETTINGS, "read PEM certificate", path);

	X509_free(x);
	BIO_free(in);
	return result;
}

/* An address is sought among the certificate's addresses, and is never sent. */
static bool
expect_host(SSL *ssl, const char *host)
{
	char *name;
	bool done;

	if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl), host) == 1)
		return true;
	name = mem_string(slice_of(host));
	SSL_set_hostflags(ssl, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
	done = host[0] != '\0' && SSL_set1_host(ssl, name) == 1 &&
	    SSL_set_tlsext_host_name(ssl, name) == 1;
	free(name);
	return done;
}

struct tls *
tls_open(struct tls_context *c, int in, int out, const char *host,
    struct error *err)
{
	SSL *ssl = SSL_new(c->ssl);
	struct tls *t;

	if (ssl == NULL || SSL_set_rfd(ssl, in) != 1 ||
	    SSL_set_wfd(ssl, out) != 1 ||
	    (host != NULL && !expect_host(ssl, host))) {
		failed(err, ERROR_SYSTEM, "start", "TLS");
		SSL_free(ssl);
		return NULL;
	}
	if (host != NULL)
		SSL_set_connect_state(ssl);
	else
		SSL_set_accept_state(ssl);
	t = mem_alloc(1, sizeof *t);
	t->ssl = ssl;
	return t;
}

void
tls_close(struct tls *t)
{
	if (t == NULL)
		return;
	if (!t->broken && SSL_is_init_finished(t->ssl))
		(void)SSL_shutdown(t->ssl);
	SSL_free(t->ssl);
	free(t);
}

/* Make sense of a call that did nothing. */
static int
stalled(struct tls *t, int result, const char *what, int *wait,
    struct error *err)
{
	const int why = SSL_get_error(t->ssl, result);
	const long verdict = SSL_get_verify_result(t->ssl);

	if (why == SSL_ERROR_WANT_READ || why == SSL_ERROR_WANT_WRITE) {
		*wait |= why == SSL_ERROR_WANT_READ ? POLLIN : POLLOUT;
		return 0;
	}
	t->broken = true;
	if (verdict != X509_V_OK)
		return error_set(err, ERROR_SYSTEM,
		    "the server's certificate cannot be trusted: %s",
		    X509_verify_cert_error_string(verdict));
	if (why == SSL_ERROR_SYSCALL && errno != 0)
		return error_sys(err, "TLS %s", what);
	if (!SSL_is_server(t->ssl) &&
	    ERR_GET_REASON(ERR_peek_error()) == SSL_R_WRONG_VERSION_NUMBER)
		return error_set(err, ERROR_SYSTEM,
		    "the server does not speak TLS on this port; try nntp://");
	return failed(err, ERROR_SYSTEM, "TLS", what);
}

int
tls_handshake(struct tls *t, int *wait, struct error *err)
{
	int result;

	ERR_clear_error();
	result = SSL_do_handshake(t->ssl);
	return result == 1 ? 1 : stalled(t, result, "handshake", wait, err);
}

ssize_t
tls_read(struct tls *t, char *to, size_t room, int *wait, struct error *err)
{
	size_t n;

	ERR_clear_error();
	if (SSL_read_ex(t->ssl, to, room, &n) == 1)
		return (ssize_t)n;
	if (SSL_get_error(t->ssl, 0) == SSL_ERROR_ZERO_RETURN)
		return 0;
	return stalled(t, 0, "read", wait, err);
}

ssize_t
tls_write(struct tls *t, struct slice data, int *wait, struct error *err)
{
	size_t n;

	ERR_clear_error();
	if (SSL_write_ex(t->ssl, data.p, data.len, &n) == 1)
		return (ssize_t)n;
	return stalled(t, 0, "write", wait, err);
}

#else

static int
absent(struct error *err)
{
	return error_set(err, ERROR_SETTINGS,
	    "this build has no TLS; install OpenSSL's library (make deps) and build again");
}

struct tls_context *
tls_server(const char *certificate, const char *key, struct error *err)
{
	(void)certificate, (void)key, (void)absent(err);
	return NULL;
}

struct tls_context *
tls_client(const char *trusted, struct error *err)
{
	(void)trusted, (void)absent(err);
	return NULL;
}

int
tls_check_dates(const char *path, struct error *err)
{
	(void)path;
	return absent(err);
}

/* With no context to be had, the rest are there only for the linker. */

int64_t
tls_ending_from(const struct tls_context *c)
{
	(void)c;
	return 0;
}

void
tls_context_free(struct tls_context *c)
{
	(void)c;
}

struct tls *
tls_open(struct tls_context *c, int in, int out, const char *host,
    struct error *err)
{
	(void)c, (void)in, (void)out, (void)host, (void)absent(err);
	return NULL;
}

void
tls_close(struct tls *t)
{
	(void)t;
}

int
tls_handshake(struct tls *t, int *wait, struct error *err)
{
	(void)t, (void)wait;
	return absent(err);
}

ssize_t
tls_read(struct tls *t, char *to, size_t room, int *wait, struct error *err)
{
	(void)t, (void)to, (void)room, (void)wait;
	return absent(err);
}

ssize_t
tls_write(struct tls *t, struct slice data, int *wait, struct error *err)
{
	(void)t, (void)data, (void)wait;
	return absent(err);
}

#endif
