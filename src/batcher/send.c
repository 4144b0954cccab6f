/* send.c - handing a batch to the transport, and asking how many it holds. */
#include <unistd.h>

#include "batcher.h"
#include "news/base/child.h"

static int
run(const struct target *t, struct command command, struct buf *output,
    struct error *err)
{
	struct buf variable = { 0 };
	int result;

	buf_printf(&variable, "NEWSSITE=%s", t->name);
	command.env = (const char *[]){ buf_string(&variable), NULL };
	command.path = t->site->conf.path;
	command.timeout = t->site->conf.timeout;
	result = child_run(&command, output, err);
	buf_free(&variable);
	return result;
}

/* Count the lines of a program's output whose first word is this, or any. */
static int
count_jobs(const struct target *t, const char *const *argv, const char *word,
    uint64_t *jobs, struct error *err)
{
	struct buf output = { 0 };
	int result = run(t, (struct command){ .argv = argv }, &output, err);
	struct slice rest = buf_slice(&output), line;

	while (slice_item(&rest, '\n', &line))
		*jobs += word == NULL || slice_is(slice_word(&line), word);
	buf_free(&output);
	return result;
}

static int
count_file(void *context, const char *entry, struct error *err)
{
	(void)err;
	*(uint64_t *)context +=
	    entry[0] != '.' && !slice_is(slice_of(entry), "lost+found");
	return 0;
}

int
send_room(const struct target *t, uint64_t *room, struct error *err)
{
	const struct batchparm *p = t->parms;
	uint64_t waiting = 0;
	int result = 0;

	/* There is no telling what the admin's own command has waiting. */
	*room = NO_QUEUE_LIMIT;
	if (p->queue_limit == NO_QUEUE_LIMIT || p->sender == SENDER_SHELL ||
	    p->sender == SENDER_NNTP || p->sender == SENDER_MAIL)
		return 0;
	if (p->sender == SENDER_UUX)
		result = count_jobs(t,
		    (const char *[]){
			"uustat", "-s", t->name, "-c", "rnews", NULL },
		    NULL, &waiting, err);
	else if (p->sender == SENDER_NNCP)
		result = count_jobs(t,
		    (const char *[]){
			"nncp-stat", "-node", t->name, "-pkt", NULL },
		    "tx", &waiting, err);
	else
		result = dir_each(NULL, p->argument, count_file, &waiting, err);
	*room = waiting < p->queue_limit ? p->queue_limit - waiting : 0;
	if (result != -1)
		return 0;
	/* UUCP is the default, so the admin may never have chosen it. */
	return error_wrap(err, "count the batches that wait%s",
	    p->sender == SENDER_UUX ?
		" for UUCP (batchparms can name another sender)" :
		"");
}

/* -r only queues the job, and -z has the far end report nothing but failure. */
static int
via_uux(const struct target *t, const struct file *batch, struct error *err)
{
	const char grade[] = { '-', 'g', t->parms->grade, '\0' };
	struct buf remote = { 0 };
	int result;

	buf_printf(&remote, "%s!rnews", t->name);
	if (t->parms->argument != NULL)
		buf_printf(&remote, " -d %s", t->parms->argument);
	result = run(t,
	    (struct command){ .argv = (const char *[]){ "uux", "-", "-r", "-z",
				  grade, buf_string(&remote), NULL },
		.in = batch },
	    NULL, err);
	buf_free(&remote);
	return result;
}

/* Both addresses are the admin's, and batchparms has seen that they are plain.
 */
static int
via_mail(const struct target *t, const struct file *mail, struct error *err)
{
	struct buf script = { 0 };
	int result;

	buf_add_string(&script, t->site->conf.sendmail);
	if (t->parms->envelope_sender != NULL)
		buf_printf(&script, " -f %s", t->parms->envelope_sender);
	buf_printf(&script, " %s", t->parms->argument);
	result = run(t,
	    (struct command){ .shell = buf_string(&script),
		.cwd = t->site->ctl.path,
		.in = mail },
	    NULL, err);
	buf_free(&script);
	return result;
}

static int
write_copy(const struct dir *d, const char *name, const struct file *batch,
    struct error *err)
{
	struct file f;
	int result = 0;

	/* Others may write here, so what has the name is never opened. */
	if (dir_remove(d, name, err) == -1 ||
	    file_open(&f, d, name, O_WRONLY | O_CREAT | O_EXCL, err) == -1)
		return -1;
	if (file_copy(&f, batch, err) == -1 || file_sync(&f, err) == -1)
		result = -1;
	return file_close(&f, result, err);
}

/* The directory is never made: it is missing when the stick is not mounted. */
static int
via_directory(const struct target *t, const struct file *batch,
    struct error *err)
{
	char name[UNIQUE_NAME_SIZE];
	struct buf hidden = { 0 };
	struct error ignored;
	struct dir d;
	int result = 0;

	if (dir_open(&d, NULL, t->parms->argument, err) == -1)
		return -1;
	/* Always the same, so that what a crash leaves is cleared next time. */
	buf_printf(&hidden, ".%.100s-%.100s", t->site->name, t->name);
	file_unique_name(name);
	if (write_copy(&d, buf_string(&hidden), batch, err) == -1 ||
	    dir_rename(&d, hidden.p, name, err) == -1 ||
	    dir_sync(&d, err) == -1) {
		(void)dir_remove(&d, hidden.p, &ignored);
		result = -1;
	}
	buf_free(&hidden);
	dir_close(&d);
	return result;
}

int
send_batch(const struct target *t, const struct batch *batch, struct error *err)
{
	struct command command = { .in = &batch->file };
	const char *const nncp[] = { "nncp-exec", "-quiet", t->name, "rnews",
		NULL };

	if (file_seek(&batch->file, 0, err) == -1)
		return -1;
	switch (t->parms->sender) {
	case SENDER_UUX:
		return via_uux(t, &batch->file, err);
	case SENDER_DIR:
		return via_directory(t, &batch->file, err);
	case SENDER_MAIL:
		return via_mail(t, &batch->file, err);
	case SENDER_NNTP:
		return error_set(err, ERROR_SETTINGS,
		    "vianntp takes no batches");
	case SENDER_NNCP:
		command.argv = nncp;
		break;
	case SENDER_SHELL:
		command.shell = t->parms->argument;
		/* Not command.cwd, which would take a shell for each batch. */
		if (fchdir(t->site->arts.fd) == -1)
			return error_sys(err, "enter %s", t->site->arts.path);
		break;
	}
	return run(t, command, NULL, err);
}
