// What `init`, `new` and `import` print. Private to this folder.
#ifndef CLI_CREATED_H
#define CLI_CREATED_H

#include "app/author.h"
#include "cli/command.h"

// Lists what was made, then the notes, then `next`, which is commands one a line.
void write_created(const Created *created, const char *next);
// "pargrade", with the -C that this call had.
const char *invocation(Call *call);

#endif
