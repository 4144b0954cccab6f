/* intake.c - the one way in for articles. */
#include "news/relay/intake.h"

int
intake_open(struct intake *in, struct site *site, struct relay_options options,
    int (*report)(const struct site *site, const struct error *err),
    struct error *err)
{
	*in = (struct intake){ .site = site,
		.filter.site = site,
		.relay = relay_open(site, options, err),
		.bad = bad_new(site),
		.unattended = options.unattended,
		.report = report };
	filter_tell_peer(&in->filter, options.source);
	return in->relay == NULL ? -1 : 0;
}

void
intake_rest(struct intake *in)
{
	struct error err;

	if (in->relay != NULL && relay_rest(in->relay, &err) == -1)
		(void)in->report(in->site, &err);
}

void
intake_close(struct intake *in)
{
	intake_rest(in);
	filter_close(&in->filter);
	relay_close(in->relay);
	bad_free(in->bad);
	*in = (struct intake){ 0 };
}

int
intake_add(struct intake *in, struct arrivals *list, struct slice text,
    struct error *err)
{
	struct arrival *a = arrivals_add(list, text);
	struct ruleset *rules = relay_rules(in->relay);
	char *copy = list->text.p + list->text.len - text.len;
	int result;

	text = (struct slice){ copy, article_strip_crs(copy, text.len) };
	if (article_parse(&a->article, text, (size_t)in->site->conf.max_header,
		err) == -1) {
		arrivals_refuse(list, a, VERDICT_UNFIT, err->text);
		return 0;
	}
	/* Now, while the body is in this core's cache. */
	a->article.lines = article_lines(&a->article);
	if (rules->count > 0)
		a->finding = ruleset_examine(rules, &a->article, slice_of(""));
	if (a->finding.refused)
		return 0;
	if ((result = filter_judge(&in->filter, text, err)) == -1) {
		list->count--; /* or it would be filed unjudged */
		return -1;
	}
	if (result == FILTER_REFUSED)
		arrivals_refuse(list, a, VERDICT_UNWANTED, err->text);
	return 0;
}

/* A post that inews queued has no other copy, and its poster has gone. */
static int
spare_post(struct intake *in, struct arrival *a, const struct origin *origin,
    struct error *err)
{
	int down;

	if (origin->sender != NULL ||
	    !slice_starts(a->article.value[HEADER_PATH], ".POSTED"))
		return 0;
	down = relay_is_taken_down(in->relay,
	    a->article.value[HEADER_MESSAGE_ID], err);
	if (down == 0)
		a->verdict = VERDICT_UNFIT;
	return down == -1 ? -1 : 0;
}

int
intake_offer(struct intake *in, struct arrivals *list, size_t i,
    const struct origin *origin, struct error *err)
{
	struct arrival *a = &list->v[i];
	const int down = arrival_is_unfit(a) ?
	    relay_is_taken_down(in->relay, a->article.value[HEADER_MESSAGE_ID],
		err) :
	    0;

	if (down == -1)
		return -1;
	/* Not even a malformed copy of such an article is kept. */
	if (down)
		a->verdict = VERDICT_UNWANTED;
	if (a->kind == ARRIVAL_DAMAGE)
		relay_note_damage(in->relay, origin, a->reason);
	else if (a->reason != NULL)
		relay_refuse(in->relay, &a->article, origin, a->reason);
	else if (relay_offer(in->relay, &a->article, &a->finding, origin,
		     &a->verdict, err) == -1)
		return -1;
	else if (!verdict_takes(a->verdict))
		arrivals_refuse(list, a, a->verdict, err->text);
	return a->verdict == VERDICT_UNWANTED ? spare_post(in, a, origin, err) :
						0;
}

int
intake_file(struct intake *in, struct arrivals *list,
    const struct origin *origin, struct error *err)
{
	struct bad_part unfit = { .bad = in->bad };
	int result = 0;

	for (size_t i = 0; result == 0 && i < list->count; i++) {
		const struct arrival *a = &list->v[i];

		result = intake_offer(in, list, i, origin, err);
		if (result == 0 && arrival_is_unfit(a))
			result = bad_keep_article(&unfit, a->article.text,
			    a->article.value[HEADER_MESSAGE_ID], a->reason,
			    err);
	}
	if (result == 0)
		result = relay_commit(in->relay, err);
	else
		relay_abandon(in->relay);
	return bad_finish(&unfit, result, err);
}

void
intake_follow_up(struct intake *in)
{
	relay_follow_up(in->relay, in->report);
}
