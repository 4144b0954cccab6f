/* output.c - writing the batch, with one copy of each article. */
#include "import.h"

#include "news/base/mem.h"
#include "news/base/progress.h"
#include "news/base/stop.h"
#include "news/base/table.h"
#include "news/format/batch.h"
#include "news/format/names.h"

#define WRITE_SIZE (256 * KIB)
/*
 * Copies share a date, so only one date's IDs need be remembered.  If there are
 * more than fit here, some copies get through, and rnews refuses them.
 */
#define IDS_MEMORY (8 * MIB)

struct output {
	const struct file *file;
	struct buf pending;
	struct tally *tally;
	uint64_t done, count;
	int64_t date;
	struct table seen; /* the IDs of that date, folded */
	struct arena ids;
};

static void
forget_ids(struct output *o)
{
	table_free(&o->seen);
	arena_free(&o->ids);
}

static bool
is_copy(struct output *o, const struct dated *a)
{
	char folded[MSGID_MAX];
	const struct slice id = msgid_fold(a->id, folded);

	if (a->date != o->date || o->ids.used > IDS_MEMORY)
		forget_ids(o);
	o->date = a->date;
	if (table_get(&o->seen, id) != NULL)
		return true;
	(void)table_add(&o->seen, arena_copy(&o->ids, id), o);
	return false;
}

static int
write_article(void *context, const struct dated *a, struct error *err)
{
	struct output *o = context;

	progress_show("writing", ++o->done, o->count);
	if (stop_check(err) == -1)
		return -1;
	if (is_copy(o, a)) {
		o->tally->notes[NOTE_COPY]++;
		return 0;
	}
	o->tally->written++;
	batch_add_count(&o->pending, a->text.len);
	buf_add(&o->pending, a->text);
	return file_drain(o->file, &o->pending, WRITE_SIZE, err);
}

int
output_batch(struct sorter *sorter, uint64_t count, const struct file *to,
    struct tally *tally, struct error *err)
{
	struct output o = { .file = to, .tally = tally, .count = count };
	int result = sorter_finish(sorter, write_article, &o, err);

	if (result == 0)
		result = file_drain(to, &o.pending, 0, err);
	forget_ids(&o);
	buf_free(&o.pending);
	return result;
}
