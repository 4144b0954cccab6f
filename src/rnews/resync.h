/*
 * resync.h - where to go on after damage.
 *
 * A body may quote a batch, so a count line proves nothing.  We resume only
 * where a chain of counts runs exactly to the end.
 */
#ifndef RESYNC_H
#define RESYNC_H

#include <stdint.h>

#include "news/base/error.h"
#include "news/base/file.h"

/*
 * Set *resume to the first such place after `from'; or to end if there is none.
 */
int resync(const struct file *f, uint64_t from, uint64_t end, uint64_t *resume,
    struct error *err);

#endif
