// History by the names that it is kept under: finding a former name, and moving to a new one.
#ifndef STORE_NAMES_H
#define STORE_NAMES_H

#include "base/vec.h"
#include "store/store.h"

// A student of any task who is not in this task's class now.
typedef struct {
    const char *id, *name, *location, *folder;
    bool has_decisions; // about this task, or a pick
} FormerStudent;

typedef VEC(FormerStudent) FormerStudents;

// Those with the most to lose come last.
bool names_former_students(FormerStudents *out, Arena *arena, Store *store, const char *task,
                           Error *error);
// Whether any pass collected both.
bool names_side_by_side(bool *out, Store *store, const char *one, const char *other, Error *error);

// A task that was last graded before this one was first graded.
typedef struct {
    const char *name;
    int64_t last_pass;
} EarlierName;

typedef VEC(EarlierName) EarlierNames;

bool names_earlier_tasks(EarlierNames *out, Arena *arena, Store *store, const char *task,
                         Error *error);
// Whether the student has any fetch, and any decision or pick, under that task's name.
bool names_find_history(bool *has_fetches, bool *has_decisions, Store *store, const char *task,
                        const char *student, Error *error);

typedef enum { NAME_OF_TASK, NAME_OF_STUDENT } NameOf;

// All that has any history.
bool names_known(Strings *out, Arena *arena, Store *store, NameOf what, Error *error);
// A task in whose class both students are now, or NULL.
bool names_common_task(const char **out, Arena *arena, Store *store, const char *one,
                       const char *other, Error *error);
// Adds the old name's history to the new one's. Results that rest on half of it become outdated.
bool names_move(Store *store, NameOf what, const char *old, const char *new, Error *error);

#endif
