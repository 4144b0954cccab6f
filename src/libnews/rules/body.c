/* body.c - telling copies and binaries by their bodies. */
#include "news/rules/body.h"

#include <pthread.h>

#include "news/base/mem.h"
#include "news/base/table.h"
#include "news/format/mime.h"

#if defined(__x86_64__) && defined(__GNUC__)
#define HAVE_SHUFFLE
#include <cpuid.h>
#include <immintrin.h>
#endif

#define SHORTEST_COUNTED 40
#define PIECE (4 * KIB)
#define STRIDE 32

/* Bytes of encoded lines.  A signature with certificates has more room. */
#define MOST_ENCODED (4 * KIB)
#define MOST_SIGNATURE (16 * KIB)
#define UUENCODE_LINE 61
#define BASE64_LINE_LEAST 60

/* Copy what counts of text, in lower case.  Returns the end of the copy. */
static char *
squeeze_bytes(char *to, struct slice text)
{
	for (size_t i = 0; i < text.len; i++) {
		*to = to_lower(text.p[i]);
		to += (unsigned char)text.p[i] > ' ';
	}
	return to;
}

#ifdef HAVE_SHUFFLE
/* For each choice among eight bytes, their places, and how many they are. */
static uint64_t chosen[256 + 1], chosen_count[256];
static bool can_shuffle;

/* __builtin_cpu_supports() needs a library that not every system links. */
static bool
has_avx2(void)
{
	const unsigned wide_registers = 6;
	unsigned a, b, c, d;

	if (!__get_cpuid(1, &a, &b, &c, &d) || (c & bit_OSXSAVE) == 0)
		return false;
	/* The kernel must be one that saves them. */
	__asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
	return (a & wide_registers) == wide_registers &&
	    __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & bit_AVX2) != 0;
}

static void
prepare_shuffle(void)
{
	can_shuffle = has_avx2();
	for (size_t choice = 1; choice < COUNT_OF(chosen_count); choice++) {
		const uint64_t others = chosen[choice / 2] + 0x0101010101010101;

		chosen[choice] = choice % 2 == 1 ? others << 8 : others;
		chosen_count[choice] = chosen_count[choice / 2] + choice % 2;
	}
}

/* Copy the chosen ones of the first eight bytes.  The next entry is read too.
 */
__attribute__((target("avx2"))) static inline char *
put_chosen(char *to, __m128i v, uint8_t choice)
{
	_mm_storel_epi64((void *)to,
	    _mm_shuffle_epi8(v,
		_mm_loadu_si128((const void *)&chosen[choice])));
	return to + chosen_count[choice];
}

/* The same in a tenth of the instructions.  No compiler finds this way. */
__attribute__((target("avx2"))) static char *
squeeze_strides(char *to, struct slice text)
{
	const char *const end = text.p + text.len / STRIDE * STRIDE;

	for (const char *p = text.p; p < end; p += STRIDE) {
		const __m256i v = _mm256_loadu_si256((const void *)p);
		const __m256i capitals =
		    _mm256_cmpgt_epi8(_mm256_set1_epi8(-128 + 26),
			_mm256_add_epi8(v, _mm256_set1_epi8(128 - 'A')));
		const __m256i lower = _mm256_or_si256(v,
		    _mm256_and_si256(capitals, _mm256_set1_epi8('a' - 'A')));
		const uint32_t kept =
		    (uint32_t)_mm256_movemask_epi8(_mm256_adds_epu8(v,
			_mm256_set1_epi8(127 - ' ')));
		const __m128i first = _mm256_castsi256_si128(lower);
		const __m128i second = _mm256_extracti128_si256(lower, 1);

		to = put_chosen(to, first, (uint8_t)kept);
		to = put_chosen(to, _mm_srli_si128(first, 8),
		    (uint8_t)(kept >> 8));
		to = put_chosen(to, second, (uint8_t)(kept >> 16));
		to = put_chosen(to, _mm_srli_si128(second, 8),
		    (uint8_t)(kept >> 24));
	}
	return squeeze_bytes(to, slice_from(text, (size_t)(end - text.p)));
}
#endif

static char *
squeeze(char *to, struct slice text)
{
#ifdef HAVE_SHUFFLE
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	if (pthread_once(&once, prepare_shuffle) == 0 && can_shuffle)
		return squeeze_strides(to, text);
#endif
	return squeeze_bytes(to, text);
}

/* It needs no key: whoever could aim at a body's hash could copy the body. */
static inline uint64_t
absorb(uint64_t sum, const char *p)
{
	uint64_t word;

	memcpy(&word, p, sizeof word);
	sum = (sum ^ word) * 0x9e3779b97f4a7c15;
	return (sum << 32 | sum >> 32) * 0x9e3779b97f4a7c15;
}

uint64_t
body_hash(struct slice body)
{
	char text[PIECE + 2 * STRIDE];
	struct hash_key sums = { 1, 2 };
	size_t left = 0, total = 0;

	for (; body.len > 0; body = slice_from(body, PIECE)) {
		const size_t len =
		    (size_t)(squeeze(text + left, slice_head(body, PIECE)) -
			text);
		const char *const end = text + len / STRIDE * STRIDE;

		for (const char *p = text; p < end; p += STRIDE) {
			sums.k0 = absorb(absorb(sums.k0, p), p + 8);
			sums.k1 = absorb(absorb(sums.k1, p + 16), p + 24);
		}
		total += len - left;
		left = len % STRIDE;
		memmove(text, end, left);
	}
	if (total < SHORTEST_COUNTED)
		return 0;
	return hash_slice(sums, (struct slice){ text, left }) | 1;
}

/* What the lines so far say that base64 would hold. */
enum label {
	LABEL_UNREAD, /* the header's, which is seldom needed */
	LABEL_TEXT,   /* or none: it is judged by what it decodes to */
	LABEL_SIGNATURE,
	LABEL_OTHER
};

static enum label
label_of(struct slice type)
{
	const struct slice kind = slice_trim(slice_cut(&type, '/'));

	if (slice_is_one_of(slice_trim(slice_cut(&type, ';')),
		"pgp-signature pkcs7-signature x-pkcs7-signature pgp-keys"))
		return LABEL_SIGNATURE;
	return slice_is_one_of(kind, "application audio font image video") ?
	    LABEL_OTHER :
	    LABEL_TEXT;
}

static bool
has_range(struct slice s, char first, char last)
{
	for (size_t i = 0; i < s.len; i++)
		if (s.p[i] >= first && s.p[i] <= last)
			return true;
	return false;
}

/* Gene sequences and hexadecimal would decode too, but are in one case. */
static bool
decodes_to_binary(struct slice line)
{
	struct buf b = { 0 };
	const bool binary = has_range(line, 'a', 'z') &&
	    has_range(line, 'A', 'Z') &&
	    base64_decode(&b, slice_head(line, BASE64_LINE_LEAST)) &&
	    (has_range(buf_slice(&b), 0, 7) ||
		has_range(buf_slice(&b), 0x10, 0x1a));

	buf_free(&b);
	return binary;
}

static bool
is_uuencoded(struct slice line)
{
	return (line.len == UUENCODE_LINE || line.len == UUENCODE_LINE + 1) &&
	    line.p[0] == 'M' &&
	    !has_range(slice_head(line, UUENCODE_LINE), 'a', '~');
}

struct encoded {
	enum label label;
	bool in_yenc;
	size_t bytes, signature_bytes;
};

static void
weigh_line(struct encoded *e, struct slice line, struct slice head)
{
	if (line.p[0] == '=' && slice_starts(line, "=y"))
		e->in_yenc = slice_starts(line, "=ybegin ") ||
		    (e->in_yenc && !slice_starts(line, "=yend"));
	else if (line.p[0] == '-' && slice_starts(line, "-----BEGIN "))
		e->label = LABEL_SIGNATURE;
	else if (to_lower(line.p[0]) == 'c' &&
	    slice_is_nocase(slice_head(line, 13), "Content-Type:"))
		e->label = label_of(slice_from(line, 13));

	if (e->in_yenc || is_uuencoded(line)) {
		e->bytes += line.len;
		return;
	}
	if (line.len < BASE64_LINE_LEAST || slice_has(line, ' ') ||
	    !slice_made_of(slice_trim(line), "+/="))
		return;
	if (e->label == LABEL_UNREAD)
		e->label = label_of(header_find(head, "Content-Type"));
	if (e->label == LABEL_SIGNATURE)
		e->signature_bytes += line.len;
	else if (e->label == LABEL_OTHER || decodes_to_binary(line))
		e->bytes += line.len;
}

bool
body_is_binary(const struct article *a)
{
	struct encoded e = { 0 };
	struct slice rest = a->body;

	/* Stop once what is left could not tip the scale. */
	while (e.bytes + rest.len > MOST_ENCODED ||
	    e.signature_bytes + rest.len > MOST_SIGNATURE) {
		const struct slice line = slice_cut(&rest, '\n');

		if (line.len > 0)
			weigh_line(&e, line, a->head);
		if (e.bytes > MOST_ENCODED ||
		    e.signature_bytes > MOST_SIGNATURE)
			return true;
	}
	return false;
}
