// The SSH host keys that the user trusts, in a form that libgit2 copes with.
#ifndef SOURCE_KNOWN_HOSTS_H
#define SOURCE_KNOWN_HOSTS_H

#include "base/error.h"

// libgit2 reads only $HOME/.ssh/known_hosts, gives up at a line that it cannot parse, and asks a
// host for the first kind of key listed, which fails if that is RSA. So this writes a tidy copy of
// the user's and the system's lists under `folder`, and makes that the home of libgit2, which has
// been started.
bool known_hosts_install(const char *folder, Error *error);

#endif
