/*
 * fuzz.h - what a libFuzzer target is made of.
 *
 * A target is one file in this directory.  It defines fuzz(), which checks what
 * must hold for any input, and ends with FUZZ_TARGET and a few inputs to start
 * from.  One that includes a program's header is linked with that program.
 */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "news/base/buf.h"
#include "news/base/draft.h"
#include "news/base/error.h"
#include "news/base/mem.h"
#include "news/base/slice.h"
#include "news/base/stream.h"

#define REQUIRE(condition) \
	((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition))

#define FUZZ_TARGET(...)                                             \
	__attribute__((constructor)) static void plant_seeds(void)   \
	{                                                            \
		static const char *const seeds[] = { __VA_ARGS__ };  \
		fuzz_plant(seeds, COUNT_OF(seeds));                  \
	}                                                            \
	int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) \
	{                                                            \
		fuzz((struct slice){ (const char *)data, size });    \
		return 0;                                            \
	}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline _Noreturn void
fuzz_fail(const char *file, int line, const char *what)
{
	(void)fprintf(stderr, "%s:%d: broken: %s\n", file, line, what);
	abort();
}

/* Write the seeds to the directory $FUZZ_CORPUS, if that is set. */
static inline void
fuzz_plant(const char *const *seeds, size_t count)
{
	const char *corpus = getenv("FUZZ_CORPUS");
	struct buf name = { 0 };
	struct error err;

	for (size_t i = 0; corpus != NULL && i < count; i++) {
		name.len = 0;
		buf_printf(&name, "%s/seed%zu", corpus, i);
		if (file_replace(NULL, buf_string(&name), slice_of(seeds[i]),
			&err) == -1)
			fuzz_fail(__FILE__, __LINE__, err.text);
	}
	buf_free(&name);
}

static inline bool
lies_within(struct slice part, struct slice whole)
{
	const uintptr_t at = (uintptr_t)part.p - (uintptr_t)whole.p;

	return part.len == 0 || (at < whole.len && part.len <= whole.len - at);
}

/* Does err blame the settings file called "file", and a line that it has? */
static inline bool
names_a_line(const struct error *err, struct slice text)
{
	struct slice message = slice_of(err->text);
	uint64_t line;

	return err->kind == ERROR_SETTINGS &&
	    slice_is(slice_cut(&message, ':'), "file") &&
	    slice_number(slice_cut(&message, ':'),
		slice_count(text, '\n') + slice_count(text, '\r') + 1, &line) &&
	    line > 0 && message.len > 0;
}

/* Text for a stream to read, at most `step' bytes at a time. */
struct drip {
	struct slice rest;
	size_t step;
};

static inline ssize_t
drip_read(struct stream *s, char *to, size_t room, struct error *err)
{
	struct drip *d = s->source;
	const struct slice piece =
	    slice_head(slice_head(d->rest, room), d->step);

	(void)err;
	if (piece.len > 0)
		memcpy(to, piece.p, piece.len);
	d->rest = slice_from(d->rest, piece.len);
	return (ssize_t)piece.len;
}

static inline struct stream
drip_stream(struct drip *d)
{
	return (struct stream){
		.read = drip_read, .source = d, .end = STREAM_NO_END
	};
}

#endif
