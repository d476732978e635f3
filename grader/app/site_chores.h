// Regrading a class, comparing it and sending its feedback from the site. An instructor asks, and
// another process does it.
#ifndef APP_SITE_CHORES_H
#define APP_SITE_CHORES_H

#include "app/site.h"
#include "html/html.h"
#include "reports/changes.h"

#define PREVIEW_IS_OLD "the task's files are not those of the preview; make a new preview first"

enum { PAIRS_ON_SITE = 50 };

typedef enum {
    CHORE_REPLAY,
    CHORE_PREVIEW,
    CHORE_REGRADE,
    CHORE_SIMILARITY,
    CHORE_ZIP,
    CHORE_PUSH,
    CHORE_KIND_COUNT
} ChoreKind;

typedef struct {
    bool is_waiting;
    int64_t time; // when it was asked for, or done; 0 if it never was
    const char *user, *reason;
    const char *stamp; // of the task's files
    const char *fault; // why it failed, or NULL
    Changes changes;   // of a preview
    // Of feedback:
    bool on_top, in_public; // as in ReleaseOptions
    size_t sent;
    Strings left_out; // each with the reason
} Chore;

typedef struct {
    const char *edit; // that waits to be applied, or NULL
    Chore preview, regrade;
    bool preview_is_current;
} Regrading;

bool app_regrading(Regrading *out, Visit *visit, const char *task, Error *error);
// A regrade needs a reason, and the stamp of a preview of the present files. Feedback goes to those
// to whom the task is released.
bool app_ask_for_chore(Visit *visit, const char *task, ChoreKind kind, Chore chore, Error *error);
// Adds a part of the last comparison, if there is one: "index.html", or a page that it links to.
bool app_similarity_part(Chore *out, Html *part, Visit *visit, const char *task, const char *path,
                         Error *error);

typedef struct {
    Chore zip, push;
    const char *branch; // NULL if nobody has a repository
} Feedback;

bool app_feedback(Feedback *out, Visit *visit, const char *task, Error *error);
// The last zip that was made. The caller closes it.
bool app_open_feedback_zip(int *fd, size_t *size, Visit *visit, const char *task, Error *error);

#endif
