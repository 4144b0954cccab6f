/* distribpats.c - distrib.pats, whose format is that of RFC 3977 7.6.5. */
#include "news/config/distribpats.h"

#include "news/format/names.h"
#include "news/format/settings.h"
#include "news/format/wildmat.h"

struct search {
	struct slice groups;
	struct buf *distribution;
	uint64_t least; /* the weight that a later line needs */
};

static int
read_line(void *context, struct slice line, unsigned number, struct error *err)
{
	struct search *s = context;
	struct slice rest = settings_uncomment(line), groups = s->groups, name;
	const bool complete = slice_count(rest, ':') == 2;
	const struct slice first = slice_trim(slice_cut(&rest, ':'));
	const struct slice patterns = slice_trim(slice_cut(&rest, ':'));
	const struct slice value = slice_trim(rest);
	uint64_t weight;

	(void)number;
	if (!complete || !slice_number(first, UINT32_MAX, &weight) ||
	    patterns.len == 0 || !wildmat_valid(patterns) ||
	    (value.len > 0 && !slice_made_of(value, "+-_, ")))
		return settings_refuse(err,
		    "write weight:wildmat:distribution, as in `10:local.*:local'");
	while (weight >= s->least && group_list_next(&groups, &name))
		if (wildmat_match(patterns, name)) {
			s->least = weight + 1;
			s->distribution->len = 0;
			buf_add(s->distribution, value);
		}
	return 0;
}

int
distribpats_find(const char *name, struct slice text, struct slice groups,
    struct buf *distribution, struct error *err)
{
	distribution->len = 0;
	return settings_parse(name, text, read_line,
	    &(struct search){ groups, distribution, 0 }, err);
}
