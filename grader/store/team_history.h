// One who is added to a team later has handed in all that the team has. Private to this folder.
#ifndef STORE_TEAM_HISTORY_H
#define STORE_TEAM_HISTORY_H

#include "store/records.h"

// Copies the fetches of a team's place to each member whose own start later. The class is stored.
bool team_history_share(Store *store, const char *task, const Class *class, Error *error);

#endif
