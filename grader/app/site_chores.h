// Regrading and comparing a class from the site. An instructor asks, and another process does it.
#ifndef APP_SITE_CHORES_H
#define APP_SITE_CHORES_H

#include "app/site.h"
#include "html/html.h"
#include "reports/changes.h"

#define PREVIEW_IS_OLD "the task's files are not those of the preview; make a new preview first"

enum { PAIRS_ON_SITE = 50 };

typedef enum { CHORE_PREVIEW, CHORE_REGRADE, CHORE_SIMILARITY, CHORE_KIND_COUNT } ChoreKind;

typedef struct {
    bool is_waiting;
    int64_t time; // when it was asked for, or done; 0 if it never was
    const char *user, *reason;
    const char *stamp; // of the task's files
    const char *fault; // why it failed, or NULL
    Changes changes;   // of a preview
} Chore;

typedef struct {
    const char *edit; // that waits to be applied, or NULL
    Chore preview, regrade;
    bool preview_is_current;
} Regrading;

bool app_regrading(Regrading *out, Visit *visit, const char *task, Error *error);
// A regrade needs a reason, and the stamp of a preview of the present files.
bool app_ask_for_chore(Visit *visit, const char *task, ChoreKind kind, const char *reason,
                       const char *stamp, Error *error);
// Adds a part of the last comparison, if there is one: "index.html", or a page that it links to.
bool app_similarity_part(Chore *out, Html *part, Visit *visit, const char *task, const char *path,
                         Error *error);

#endif
