/* How batches are made and sent. */
#include "news/config/batchparms.h"

#include "fuzz.h"
#include "news/format/names.h"

static void
check_sender(const struct batchparm *p)
{
	switch (p->sender) {
	case SENDER_UUX:
		/* Both go into uux's own command language. */
		REQUIRE(site_name_valid((struct slice){ &p->grade, 1 }));
		REQUIRE(p->argument == NULL ||
		    site_name_valid(slice_of(p->argument)));
		break;
	case SENDER_NNCP:
		REQUIRE(p->argument == NULL);
		break;
	case SENDER_DIR:
		REQUIRE(p->argument[0] == '/');
		break;
	case SENDER_NNTP:
	case SENDER_MAIL:
		REQUIRE(p->argument != NULL && p->argument[0] != '\0');
		break;
	case SENDER_SHELL:
		/* A command that is none would succeed, and lose the batch. */
		REQUIRE(p->argument[0] != '\0' && p->argument[0] != '#' &&
		    !is_blank(p->argument[0]));
		break;
	}
}

static void
check_line(const struct batchparms *list, const struct batchparm *p)
{
	const struct batchparm *chosen = batchparms_for(list, p->site);

	REQUIRE(site_name_valid(slice_of(p->site)) ||
	    strcmp(p->site, "/default/") == 0);
	REQUIRE(strcmp(chosen->site, p->site) == 0 && chosen->line >= p->line);
	REQUIRE(p->size > 0);
	REQUIRE(p->compression != COMPRESSION_7BIT);
	REQUIRE(p->compression != COMPRESSION_NONE || p->label[0] == '\0');
	REQUIRE(p->compression == COMPRESSION_NONE ||
	    p->builder == BUILDER_BATCH);
	check_sender(p);
}

static void
fuzz(struct slice text)
{
	struct batchparms list;
	struct error err;

	if (batchparms_parse(&list, "file", text, &err) == -1)
		REQUIRE(names_a_line(&err, text));
	else
		for (size_t i = 0; i < list.count; i++)
			check_line(&list, &list.v[i]);
	batchparms_free(&list);
}

FUZZ_TARGET("/default/ 500000 20 batcher gzip viauux\n"
	    "oak 2M - batcher zstd viadir /media/oak # red\n",
    "elm u 1000-4000 - batcher | gzip -9 | viauux -gA -d gunzip\n"
    "ash u! 1- 0 x\n",
    "up 1k - post nocomp rpost up | cat\nfir u 1 1 batcher | vianncp\n")
