/* import.c - taking each article of each path to the sorter. */
#include "import.h"

#include <inttypes.h>

#include "news/base/progress.h"
#include "news/cli/program.h"
#include "news/format/mbox.h"
#include "source.h"

/* A zip or tar file can be made to hold itself. */
#define DEEPEST_BUNDLE 4

/* A file that is being read. */
struct input {
	struct import *im;
	const char *name; /* for messages */
	bool named;	  /* by the user */
	bool single;
	unsigned depth; /* of zip and tar files around it */
};

/* A directory that is being read. */
struct tree {
	struct input input;
	size_t hidden; /* how much of each path input.name stands in for */
};

static void
note_file(const struct input *in, enum note note)
{
	in->im->tally.notes[note]++;
	if (in->im->verbose)
		program_warn("%s: %s", in->name, note_text(note));
}

static void
note_line(void *context, enum note note, uint64_t line)
{
	const struct input *in = context;

	in->im->tally.notes[note]++;
	/* Damage is named in any case. */
	if (in->im->verbose || note == NOTE_CUT_SHORT)
		program_warn("%s: line %" PRIu64 ": %s", in->name, line,
		    note_text(note));
}

static void
note_article(struct input *in, enum note note, const struct found *found)
{
	if (note_is_guess(note) || note == NOTE_CUT_SHORT) {
		note_line(in, note, found->line);
	} else if (found->alone || !in->im->verbose) {
		note_file(in, note);
	} else {
		struct buf line = { 0 };

		if (found->line > 1)
			buf_printf(&line, " (line %" PRIu64 ")", found->line);
		in->im->tally.notes[note]++;
		program_warn("%s: byte %" PRIu64 ": %s%s", in->name,
		    found->offset, note_text(note), buf_string(&line));
		buf_free(&line);
	}
}

void
import_note_id(struct import *im, enum note note, struct slice id)
{
	im->tally.notes[note]++;
	if (im->verbose)
		program_warn("%.*s: %s", SLICE_ARGS(id), note_text(note));
}

int
import_reject(struct import *im, struct slice text, int64_t date,
    struct error *err)
{
	struct buf message = { 0 };
	int result;

	mbox_add(&message, text, date);
	result = file_write(&im->rejects, buf_slice(&message), err);
	buf_free(&message);
	return result;
}

static int
reject(struct import *im, const struct found *found, struct error *err)
{
	if (!file_is_open(&im->rejects) ||
	    (found->notes & NOTE_BIT(NOTE_TOO_LARGE)))
		return 0;
	return import_reject(im, buf_slice(&found->text),
	    found->postmarked ? found->postmark : 0, err);
}

static int
import_article(void *context, struct found *found, struct error *err)
{
	struct input *in = context;
	struct import *im = in->im;
	struct article a;
	struct dated dated;
	const bool usable = repair_article(found, &im->rules, &a);

	progress_show("articles read", ++im->tally.read, 0);
	for (enum note n = 0; found->notes >> n != 0; n++)
		if (found->notes & NOTE_BIT(n))
			note_article(in, n, found);
	if (!usable)
		return reject(im, found, err);
	im->sorted++;
	dated = (struct dated){ a.date, a.value[HEADER_MESSAGE_ID], a.text };
	if (repeats_add(&im->repeats, &dated, err) == -1)
		return -1;
	return sorter_add(im->sorter, &dated, err);
}

/* A file without news is an error if the user named it. */
static int
import_text(struct input *in, struct stream *s, struct error *err)
{
	/* Twice the limit, since taking out CRs can halve an article. */
	const struct split_job job = { .limit = 2 * in->im->rules.max_size,
		.single = in->single,
		.mail = in->im->rules.groups != NULL,
		.visit = import_article,
		.guess = note_line,
		.context = in };
	struct recoder recoder;
	int result = recoder_open(&recoder, s, err);

	if (result == 0)
		result = split_archive(recoder.text, &job, err);
	if (result == SPLIT_NO_NEWS && in->named &&
	    stream_view(recoder.text).len > 0)
		result = error_set(err, ERROR_DATA,
		    "not an mbox, a batch or an article");
	if (result == SPLIT_NO_NEWS)
		note_file(in, NOTE_OTHER_FILE);
	recoder_close(&recoder);
	return result == -1 ? -1 : 0;
}

static int import_entry(void *context, const char *path, enum walk_find what,
    struct error *err);

static int
import_bundle(const struct input *in, struct stream *s, struct error *err)
{
	struct tree tree = { .input = *in };
	/* A link in it could lead to any file of ours. */
	const struct walk walk = { false, import_entry, &tree };
	struct bundle bundle;
	int result;

	if (++tree.input.depth > DEEPEST_BUNDLE)
		return error_set(err, ERROR_DATA,
		    "zip or tar files more than %d deep", DEEPEST_BUNDLE);
	if ((result = bundle_unpack(&bundle, s, in->im->scratch, err)) == 0) {
		tree.hidden = strlen(bundle.members);
		result = walk_tree(bundle.members, &walk, err);
	}
	return bundle_remove(&bundle, result, err);
}

/* A damaged file is reported, and the others are still read. */
static int
import_file(struct input *in, const struct file *f, struct error *err)
{
	struct source source;
	struct stat st;
	int result;

	if (in->im->rules.use_file_time) {
		if (file_stat(f, &st, err) == -1)
			return -1;
		in->im->rules.file_time = st.st_mtime;
	}
	if ((result = source_open(&source, f, err)) == 0)
		result = stream_fill(&source.stream, BUNDLE_VIEW, err);
	if (result == 0)
		result = bundle_is(stream_view(&source.stream)) ?
		    import_bundle(in, &source.stream, err) :
		    import_text(in, &source.stream, err);
	/* gzip calls that a fault, and bzip2 does not. */
	if (result == 0 && source.unpacker.outcome == UNPACKED_WITH_RUBBISH) {
		program_warn("%s: rubbish follows the data", in->name);
		in->im->tally.notes[NOTE_BAD_FILE] +=
		    source.unpacker.child.exit_code != 0;
	}
	source_close(&source);
	if (result == 0 || err->kind != ERROR_DATA)
		return result;
	program_warn("%s: %s", in->name, err->text);
	in->im->tally.notes[NOTE_BAD_FILE]++;
	return 0;
}

static int
import_entry(void *context, const char *path, enum walk_find what,
    struct error *err)
{
	const struct tree *tree = context;
	struct input in = { .im = tree->input.im,
		.single = what == WALK_SINGLE,
		.depth = tree->input.depth };
	struct buf name = { 0 };
	struct file f = { 0 };
	int result = FILE_ABSENT;

	buf_printf(&name, "%s%s", tree->input.name, path + tree->hidden);
	in.name = buf_string(&name);
	/* The spool may be live, and expire may have been here first. */
	if (what == WALK_FILE || what == WALK_SINGLE)
		result = file_open_optional(&f, NULL, path, O_RDONLY, err);
	if (result == 0)
		result = import_file(&in, &f, err);
	else if (result == FILE_ABSENT)
		note_file(&in,
		    what == WALK_PASSED_OVER ? NOTE_PASSED_OVER :
					       NOTE_OTHER_FILE);
	file_drop(&f);
	buf_free(&name);
	return result == -1 ? -1 : 0;
}

int
import_path(struct import *im, const char *path, struct error *err)
{
	struct input in = { .im = im, .name = path, .named = true };
	struct tree tree = { in, strlen(path) };
	struct file f;
	struct stat st;
	int result;

	if (strcmp(path, "-") == 0) {
		in.name = file_stdin.path;
		return import_file(&in, &file_stdin, err);
	}
	if (dir_stat(NULL, path, &st, err) == -1)
		return -1;
	if (S_ISDIR(st.st_mode))
		return walk_tree(path,
		    &(struct walk){ true, import_entry, &tree }, err);
	if ((result = file_open(&f, NULL, path, O_RDONLY, err)) == 0)
		result = import_file(&in, &f, err);
	file_drop(&f);
	return result;
}
