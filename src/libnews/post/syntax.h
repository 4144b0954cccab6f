/*
 * syntax.h - the values of headers as RFC 5536 lets them be generated: RFC
 * 5322's grammar without its obsolete forms, but for dots in a name and GMT.
 * postcheck.c sees to it that they are printable ASCII.
 */
#ifndef SYNTAX_H
#define SYNTAX_H

#include <stdbool.h>

#include "news/base/slice.h"

bool is_msgid(struct slice value);
bool is_mailbox(struct slice value);
bool is_mailbox_list(struct slice value);
/* The same, or groups of them such as "Friends: a@b, c@d;". */
bool is_address_list(struct slice value);
bool is_date(struct slice value);

#endif
