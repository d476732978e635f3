// What a student does with a course's site from their own machine.
#ifndef APP_CLIENT_H
#define APP_CLIENT_H

#include "app/caller.h"
#include "base/error.h"
#include "base/json.h"
#include "model/grade.h"
#include "model/submission.h"

// Each is NULL if it was not given.
typedef struct {
    const char *server; // else the kit's, or else the only one with a saved token
    const char *token;  // else the saved one
} SiteChoice;

// The address that a token would go to.
bool app_choose_site(const char **out, Caller *caller, const char *server, Error *error);
// Saves the token, once the site has accepted it. `*file` is where.
bool app_log_in(const char **file, Caller *caller, const SiteChoice *site, Error *error);
bool app_log_out(Caller *caller, const char *server, Error *error);

typedef struct {
    SiteChoice site;
    const char *task, *path; // `task` is NULL unless both were given
    bool is_trial;
    OwnRun own_run;
} HandInOptions;

// It has the id and the time of the site's receipt.
bool app_hand_in(Submission *out, Caller *caller, const HandInOptions *options, Error *error);

typedef struct {
    Grade grade;
    const json_t *json; // the same as the site gave it, with the receipt under "submission"
    bool is_trial, counts;
    Ending ending;
} SiteResult;

bool app_await_result(SiteResult *out, Caller *caller, const SiteChoice *site, const char *id,
                      Error *error);

#endif
