// Where there are no user namespaces, root can still run each unsandboxed box as a user of its own,
// to whom closed folders and the other boxes are out of reach. PARGRADE_BOX_USERS asks for that,
// and names the folder for the boxes.
#ifndef SANDBOX_OWN_USER_H
#define SANDBOX_OWN_USER_H

#include "sandbox/launch.h"

// Sets the launch's `user`, and its `root` and `init`, with copies of the loans.
bool own_user_make_root(Launch *launch, Arena *arena, Error *error);
// For good: only for the process that is about to become the init.
bool own_user_become(uid_t user, Error *error);
// Ends what a program left running by killing its init.
void own_user_end_processes(uid_t user);

#endif
