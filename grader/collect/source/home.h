// The home folder that libgit2 sees, in which it looks for known_hosts. For the fetching child
// only. libgit2 reads HOME at each connection up to version 1.5.1, and since then once, when it
// starts. So HOME is given a name that never changes, that of a descriptor, and the descriptor is
// moved.
#ifndef SOURCE_HOME_H
#define SOURCE_HOME_H

#include "base/error.h"

// Must be called before libgit2 starts. A second call does nothing.
bool home_take_over(Error *error);
bool home_move(const char *folder, Error *error);
// What HOME was at first, or NULL.
const char *home_of_user(void);

#endif
