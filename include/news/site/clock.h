/*
 * clock.h - whether to believe the clock.
 *
 * NEWSCTL/clock has the last time that the site believed.  Whatever judges a
 * date, or records or removes anything by the time, asks here first.
 */
#ifndef NEWS_CLOCK_H
#define NEWS_CLOCK_H

#include <stdint.h>

#include "news/base/error.h"
#include "news/site/site.h"

/*
 * Fails, as local trouble with no cause, if it has gone back or was never set.
 * Writes nothing.
 */
int clock_check(const struct site *site, struct error *err);
/*
 * The same, and it fails too after a leap forward that nothing has borne out.
 * This is for expiry, which cannot be taken back.
 */
int clock_check_gap(const struct site *site, struct error *err);
/*
 * As clock_check(); then, but for such a leap, note the time if the note is an
 * hour old.  That needs no lock, and on a full or read-only disk it is left for
 * the next run.
 */
int clock_accept(const struct site *site, struct error *err);
/* News of this date has come from outside.  If fresh, it bears the clock out.
 */
void clock_bear_out(const struct site *site, int64_t date);

/*
 * After a gap of days, which may yet prove to be the clock's error: how long
 * ago, by the clock, that began.  Otherwise 0.  Nothing is too old that would
 * not have been so then.
 */
int clock_doubt(const struct site *site, int64_t *seconds, struct error *err);
/*
 * The length of a leap forward that nothing has borne out, or 0.  An age that
 * chooses news is made this much longer, or it might choose none.
 */
int clock_leap(const struct site *site, int64_t *seconds, struct error *err);
/* When input was taken, by its stamp; but now, if no sound clock made that. */
int64_t clock_taken(int64_t stamp);

#endif
