/* traffic.c - counting what the log tells of. */
#include "news/site/log.h"
#include "newsstat.h"

/* False for a line that tells of nothing that we count. */
static bool
find_event(char code, struct slice reason, enum event *event)
{
	if (code == LOG_ACCEPTED)
		*event = EVENT_FILED;
	else if (code == LOG_JUNKED)
		*event = EVENT_JUNKED;
	else if (code == LOG_BAD_INPUT)
		*event = EVENT_DAMAGED;
	else if (code == LOG_REFUSED)
		*event = slice_is(reason, "duplicate") ? EVENT_DUPLICATE :
							 EVENT_REFUSED;
	else
		return false;
	return true;
}

static void
note_heard(struct row *neighbour, struct stamp when)
{
	const int64_t pause = when.place - neighbour->last.place;

	if (neighbour->days != 0 && pause < 0)
		return;
	neighbour->days = neighbour->days != 0 && pause < WEEK ?
	    neighbour->days << pause | 1 :
	    1;
	neighbour->last = when;
}

static bool
read_line(void *context, struct stamp when, struct slice text)
{
	struct report *r = context;
	struct traffic *t = &r->traffic;
	const struct slice from = slice_word(&text), code = slice_word(&text);
	const struct slice id = slice_word(&text);
	/* All that varies in a reason is quoted. */
	const struct slice reason = slice_trim(slice_cut(&text, '`'));
	struct day *day = daily_enter(&t->daily, when);
	struct counts one = { 0 };
	struct row *neighbour;
	enum event event;

	if (code.len != 1 || id.len == 0)
		return false;
	if (!find_event(code.p[0], reason, &event))
		return true;
	one.of[event] = 1;
	t->all.of[event]++;
	day->counts.of[event]++;
	if ((neighbour = tally_add(&t->neighbours, from, &one)) != NULL)
		note_heard(neighbour, when);
	if (code.p[0] == LOG_REFUSED)
		(void)tally_add(&t->reasons, reason, &one);
	if (r->daily_names == 0)
		return true;
	day->neighbours.most = day->reasons.most = r->daily_names;
	(void)tally_add(&day->neighbours, from, &one);
	if (event == EVENT_REFUSED)
		(void)tally_add(&day->reasons, reason, &one);
	return true;
}

int
read_traffic(struct report *r, char *const *logs, struct error *err)
{
	const struct log_reader reader = { &r->site, &r->traffic.daily.calendar,
		read_line, r };
	int result = 0;

	if (*logs == NULL &&
	    log_read_own(&reader, LOG_NEWS, r->since, err) == -1)
		complain(r, err);
	for (; *logs != NULL && result != -1; logs++)
		result = log_read_named(&reader, *logs, err);
	tally_sort(&r->traffic.neighbours);
	tally_sort(&r->traffic.reasons);
	return result;
}
