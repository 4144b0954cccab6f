/*
 * wire.h - one NNTP connection, for server and client alike: a stream with
 * deadlines, and DEFLATE and TLS under it.
 *
 * To send, add to w->output.  It goes out whenever we would wait for input, so
 * a pipeline is answered in one write, and a client that reads as it writes
 * cannot deadlock.  A line must come whole within the timeout.  A block, and
 * what we send, must end or move 256 KB in that time.
 *
 * Errors are final.  Their cause is ETIMEDOUT for a missed deadline and EINTR
 * for a stop signal; ERROR_DATA means that the other side is at fault.
 */
#ifndef NEWS_WIRE_H
#define NEWS_WIRE_H

#include <stdbool.h>
#include <stdint.h>

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/slice.h"
#include "news/nntp/tls.h"

struct wire {
	struct buf output; /* add freely; block.h adds blocks */
	unsigned timeout;  /* seconds; change freely */
	bool ack_at_once;  /* set it if replies are held back: see os_ack() */
	uint64_t
	    unacked; /* input is acknowledged once `sent' has reached this */

	/* Only to be read. */
	struct tls *tls;	     /* NULL in clear text */
	struct deflation *deflation; /* NULL if not compressed */
	uint64_t received, sent;     /* bytes, as compressed */
	bool ended;		     /* the other side sends no more */

	/* These belong to wire.c. */
	int in, out, in_flags, out_flags;
	struct buf input, sending;
	size_t input_used, sending_used;
	uint64_t unpacked, deadline, moved_by_then;
};

enum wire_result {
	WIRE_ERROR = -1,
	WIRE_OK,
	WIRE_ENDED,   /* input ended first */
	WIRE_TOO_LONG /* it was read to its end, and dropped */
};

/* The descriptors stay the caller's, and do not block until wire_close(). */
int wire_open(struct wire *w, int in, int out, unsigned timeout,
    struct error *err);
/* Free w.  What is unsent is lost. */
void wire_close(struct wire *w);
/*
 * Before wire_close(), give the other side a second to take what is unsent and
 * to close.  To close on unread input would reset the line and lose the reply.
 */
void wire_linger(struct wire *w);

/*
 * Add a command or status line.  CRLF is added; a control character becomes a
 * space; and it is cut to NNTP's 512 bytes.
 */
void wire_printf(struct wire *w, const char *format, ...) PRINTF_LIKE(2, 3);
void wire_vprintf(struct wire *w, const char *format, va_list args)
    PRINTF_LIKE(2, 0);
size_t wire_unsent(const struct wire *w);
/* Send everything, reading nothing. */
int wire_flush(struct wire *w, struct error *err);
/*
 * Wait so many milliseconds at most.  1 if there is input or its end, else 0.
 */
int wire_wait(struct wire *w, unsigned millis, struct error *err);

/* The input that has come and is not yet taken. */
struct slice wire_unread(const struct wire *w);

/*
 * Take a line of at most `most' bytes, without its CRLF or LF.  It is good
 * until the next call that reads.  A megabyte past `most' it is an error.
 */
enum wire_result wire_line(struct wire *w, size_t most, struct slice *line,
    struct error *err);
/* The same for a block's lines after wire_line(); they share one deadline. */
enum wire_result wire_block_line(struct wire *w, size_t most,
    struct slice *line, struct error *err);
/*
 * Add a block of at most `most' bytes to text, as block_read() does.  If it is
 * too long, text has its start.  256 MB past `most' it is an error.
 */
enum wire_result wire_block(struct wire *w, uint64_t most, struct buf *text,
    struct error *err);

/*
 * Flush, drop unread input, which anyone may have forged, and shake hands.  A
 * client names the host that it expects; a server gives NULL.
 */
int wire_start_tls(struct wire *w, struct tls_context *c, const char *host,
    struct error *err);
/* All that is added or taken from now on is compressed. */
void wire_start_deflate(struct wire *w);

#endif
