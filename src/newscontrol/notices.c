/* notices.c - acting on a NoCeM notice. */
#include "notices.h"

#include <errno.h>

#include "news/cli/program.h"
#include "news/removal/hide.h"
#include "news/site/log.h"
#include "verify.h"

/* Does a line cover the notice, and, unless signer is NULL, name that key? */
static bool
is_trusted(const struct nocem *list, const struct notice *n,
    const struct signer *signer)
{
	for (size_t i = 0; i < list->count; i++)
		if (issuer_covers(&list->issuers[i], n->issuer, n->type) &&
		    (signer == NULL ||
			signer_is(signer, list->issuers[i].fingerprint)))
			return true;
	return false;
}

static int
hide(const struct site *site, struct slice id, const struct notice *n,
    struct slice spared, struct expire_lock **lock, struct buf *outcome,
    struct error *err)
{
	struct hidden_counts counts;

	if (*lock == NULL &&
	    (*lock = expire_lock_take(site, false, err)) == NULL)
		return err->cause == EWOULDBLOCK ? NEEDS_EXPIRE_LOCK : -1;
	if (hide_articles(*lock, id, n, spared, &counts, err) == -1)
		return -1;
	buf_printf(outcome,
	    "obeyed: %zu removed, %zu awaited, %zu gone already",
	    counts.removed, counts.awaited, counts.gone);
	if (counts.spared > 0)
		buf_printf(outcome, ", %zu spared", counts.spared);
	return 0;
}

/* The notice claims to be from an issuer of ours. */
static int
prove_and_hide(const struct site *site, const struct nocem *issuers,
    struct slice id, const struct pgpsig *sig, const struct notice *n,
    struct expire_lock **lock, struct buf *outcome, struct error *err)
{
	struct proof proof = { 0 };
	int result = verify(site, sig, &proof, err);

	if (result == 0 && proof.state == PROOF_GOOD &&
	    is_trusted(issuers, n, &proof.signer)) {
		result = hide(site, id, n, issuers->spared, lock, outcome, err);
	} else if (result == 0) {
		buf_printf(outcome, "not obeyed: %s",
		    proof.state == PROOF_GOOD ?
			"it is signed by another key than nocem names" :
			proof.fault.text);
		/* The issuer's key may have changed, so the admin is told. */
		program_print("# %.*s: %s", SLICE_ARGS(id),
		    buf_string(outcome));
	}
	buf_free(&proof.status);
	return result;
}

int
notice_handle(const struct site *site, const struct nocem *issuers,
    const struct article *a, struct expire_lock **lock, struct error *err)
{
	const struct slice id = a->value[HEADER_MESSAGE_ID];
	struct buf outcome = { 0 };
	struct log log = { 0 };
	struct pgpsig sig;
	struct notice n;
	struct error fault;
	int result = 0;

	buf_add_string(&outcome, "NoCeM notice ");
	if (pgpsig_parse_clear(&sig, a->body, &fault) == -1 ||
	    notice_parse(&n, buf_slice(&sig.text), &fault) == -1) {
		buf_printf(&outcome, "not obeyed: %s", fault.text);
	} else {
		buf_printf(&outcome, "%.*s (%.*s) from %.*s ",
		    SLICE_ARGS(n.serial), SLICE_ARGS(n.type),
		    SLICE_ARGS(n.issuer));
		if (is_trusted(issuers, &n, NULL))
			result = prove_and_hide(site, issuers, id, &sig, &n,
			    lock, &outcome, err);
		else
			buf_add_string(&outcome,
			    "not obeyed: no line of nocem applies");
	}
	if (result == 0) {
		log_add(&log, slice_of(site->name), LOG_CONTROL, id,
		    buf_slice(&outcome));
		result = log_flush(&log, site, err);
	}
	log_free(&log);
	pgpsig_free(&sig);
	buf_free(&outcome);
	return result;
}
