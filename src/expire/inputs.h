/* inputs.h - erasing copies from input that waits, or that was set aside. */
#ifndef INPUTS_H
#define INPUTS_H

#include "copies.h"

/*
 * Go through in.coming, its posts and its bad.  Each file in which a copy may
 * remain is reported, and the exit code is returned.
 */
int inputs_pursue(const struct copy_search *s);

#endif
