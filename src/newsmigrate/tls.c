/* tls.c - INN's certificate, its chain and its key. */
#include "convert.h"

/* A file with more is a list of all authorities, and not one chain. */
#define LONGEST_CHAIN 8

/* The name that a key gives, with the line that has it. */
static struct line
named_by(const struct inn *inn, const char *key, const char *usual)
{
	const struct value *v = block_find(inn->conf, key);
	struct line line = v != NULL ? v->line : inn->conf->line;

	if (line.text.len == 0)
		line.text = slice_of(usual);
	return line;
}

/* A file's text; empty if it cannot be read. */
static struct slice
read_pem(const struct inn *inn, const char *name)
{
	struct error ignored;
	struct line all = { 0 };

	if (name[0] != '\0')
		(void)folder_read(inn->folder, name, &all, &ignored);
	return slice_trim(all.text);
}

static size_t
count_certificates(struct slice pem)
{
	size_t count = 0;

	while (pem.len > 0)
		count += slice_starts(slice_cut(&pem, '\n'),
		    "-----BEGIN CERTIFICATE-----");
	return count;
}

/* The files stay where they are, so that whatever renews them goes on. */
static void
refer_to(const struct inn *inn, struct output *conf, const char *setting,
    const struct line *from, const char *path)
{
	const char *name = folder_name(inn->folder, path);

	(void)output_line(conf, from, "%s\t%s%s%s", setting,
	    name[0] == '/' ? "" : inn->path, name[0] == '/' ? "" : "/", name);
}

/* Certbot keeps the two together in a third file, and renews that too. */
static bool
refer_to_full_chain(const struct inn *inn, struct output *conf,
    const struct line *cert, struct slice leaf, size_t length)
{
	struct slice folder = cert->text, full;
	struct buf path = { 0 };
	bool found;

	while (folder.len > 0 && !slice_ends(folder, "/"))
		folder.len--;
	buf_printf(&path, "%.*sfullchain.pem", SLICE_ARGS(folder));
	full = read_pem(inn, buf_string(&path));
	found = slice_equal(slice_head(full, leaf.len), leaf) &&
	    count_certificates(full) > length;
	if (found)
		refer_to(inn, conf, "tls-certificate", cert, buf_string(&path));
	buf_free(&path);
	return found;
}

/* We take the chain from the certificate's file; INN also from tlscafile. */
static void
convert_certificate(const struct inn *inn, struct output *conf,
    struct output *chain, const struct line *cert, struct slice leaf)
{
	const struct line ca = named_by(inn, "tlscafile", "");
	const struct slice issuers = read_pem(inn, ca.text.p);
	const size_t length = count_certificates(issuers);
	const size_t own = count_certificates(leaf);

	if (ca.text.len == 0 || own > 1) {
		refer_to(inn, conf, "tls-certificate", cert, cert->text.p);
	} else if (own == 0 || length == 0 || length > LONGEST_CHAIN) {
		output_note(conf, &ca,
		    "tlscafile is not carried over: no chain could be read from it; put the issuers' certificates after the server's, in the file of tls-certificate");
		refer_to(inn, conf, "tls-certificate", cert, cert->text.p);
	} else if (!refer_to_full_chain(inn, conf, cert, leaf, length)) {
		buf_printf(&chain->text, "%.*s\n%.*s\n", SLICE_ARGS(leaf),
		    SLICE_ARGS(issuers));
		output_note(conf, &ca,
		    "the certificate and tlscafile are joined in %s; join them again at each renewal",
		    chain->name);
		(void)output_line(conf, cert, "tls-certificate\t%s",
		    chain->name);
	}
}

bool
convert_tls(const struct inn *inn, struct output *conf, struct output *chain)
{
	const struct line cert = named_by(inn, "tlscertfile", "cert.pem");
	const struct line key = named_by(inn, "tlskeyfile", "key.pem");
	const struct slice leaf = read_pem(inn, cert.text.p);

	if (block_text(inn->conf, "tlscertfile", "").len == 0 &&
	    !folder_has_read(inn->folder, cert.text.p))
		return false;
	convert_certificate(inn, conf, chain, &cert, leaf);
	refer_to(inn, conf, "tls-key", &key, key.text.p);
	if (folder_name(inn->folder, key.text.p)[0] != '/')
		output_note(conf, &key,
		    "TLS goes on using files in %s; keep them, or move them and mend news.conf",
		    inn->path);
	return true;
}
