/* refusal.h - telling "no" from "later" by a server's words. */
#ifndef REFUSAL_H
#define REFUSAL_H

#include "news/base/slice.h"

enum refusal {
	REFUSAL_UNCLEAR,
	REFUSAL_LATER,
	REFUSAL_DUPLICATE,
	REFUSAL_FINAL /* they blame the article itself */
};

/* words are what follows the code of a reply such as 441. */
enum refusal refusal_read(struct slice words);

#endif
