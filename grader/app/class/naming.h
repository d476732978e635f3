// Finds the student whom staff mean by an id, a login or a name.
#ifndef APP_CLASS_NAMING_H
#define APP_CLASS_NAMING_H

#include "app/action.h"

// Looks in the class of the action's task, and if there is none, in every task's. The action's
// store must be open. An id that the course has ever had means itself, and so does a text that
// fits nobody. One that fits two students is a bad call.
bool naming_find_id(const char **out, Action *action, const char *text, Error *error);
bool naming_find_ids(Strings *out, Action *action, const Strings *texts, Error *error);

#endif
