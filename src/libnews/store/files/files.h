/* files.h - the parts of the store that has a file for each article. */
#ifndef FILES_H
#define FILES_H

#include "../kind.h"

/* add.c */
extern const struct adding files_adding;
/* remove.c */
extern const struct removing files_removing;

#endif
