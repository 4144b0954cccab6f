/*
 * unit.h - what the cmocka programs share.
 *
 * main() adds tests and tables, then returns run_added_tests().
 */
#ifndef TESTS_UNIT_H
#define TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "news/base/buf.h"
#include "news/base/error.h"
#include "news/base/file.h"
#include "news/base/mem.h"
#include "news/base/slice.h"

/* A string literal, which may hold NULs: as an initialiser, and as a value. */
#define LITERAL(text)                  \
	{                              \
		text, sizeof(text) - 1 \
	}
#define S(text) ((struct slice)LITERAL(text))

#define ADD_TEST(test) add_test(#test, test, false)
/* It runs in an empty directory of its own; *state is that, as a struct dir. */
#define ADD_FILE_TEST(test) add_test(#test, test, true)
/* A test for each row, which *state points to and whose first string names. */
#define ADD_ROWS(check, rows) \
	add_rows(#check, check, rows, COUNT_OF(rows), sizeof((rows)[0]))

void add_test(const char *name, CMUnitTestFunction test, bool in_directory);
void add_rows(const char *name, CMUnitTestFunction check, const void *rows,
    size_t count, size_t size);
int run_added_tests(void);

#define assert_slices(got, want) check_slices(got, want, __FILE__, __LINE__)
#define assert_slice(got, string) assert_slices(got, slice_of(string))
#define assert_buf(b, string) assert_slice(buf_slice(b), string)
/* The call did not return -1; if it did, show why. */
#define assert_ok(call, err) check_ok((long)(call), err, __FILE__, __LINE__)
/* The call returned -1, with an error of this kind that holds these words. */
#define assert_fails(call, err, kind, words) \
	check_fails((long)(call), err, kind, words, __FILE__, __LINE__)
#define assert_file(name, string) check_file(name, string, __FILE__, __LINE__)

void check_slices(struct slice got, struct slice want, const char *file,
    int line);
void check_ok(long result, const struct error *err, const char *file, int line);
void check_fails(long result, const struct error *err, enum error_kind kind,
    const char *words, const char *file, int line);
void check_file(const char *name, const char *want, const char *file, int line);

/* Write a file, making directories on the way. */
void put_file(const char *name, const char *text);
bool exists(const char *name);
void add_repeated(struct buf *b, const char *text, size_t times);

/*
 * Chance, for property tests.  Every test starts from the same seed, which the
 * number in $SEED changes.
 */
uint64_t random_wide(uint64_t limit);
size_t random_below(size_t limit);
#define RANDOM_OF(array) ((array)[random_below(COUNT_OF(array))])
/* Add len bytes drawn from an alphabet, or from all 256 if that is empty. */
void add_random(struct buf *b, struct slice alphabet, size_t len);

#endif
