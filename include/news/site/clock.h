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

/* 2020.  An earlier time comes from a clock that has never been set. */
#define CLOCK_EARLIEST INT64_C(1577836800)

/* Fails, as local trouble, if the clock has leapt.  Writes nothing. */
int clock_check(const struct site *site, struct error *err);
/*
 * The same, and then note the time if the note is an hour old.  That needs no
 * lock, and on a full or read-only disk it is left for the next run.
 */
int clock_accept(const struct site *site, struct error *err);

#endif
