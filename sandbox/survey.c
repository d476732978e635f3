#include "sandbox/box.h"

#include "base/process.h"
#include "sandbox/launch.h"

#include <string.h>

enum { SURVEY_SECONDS = 30 };

static const char *bubblewrap_version(Arena *arena) {
    const char *argv[] = {launch_find_bubblewrap(arena), "--version", NULL};
    SCOPED(buf_dispose) Buf said = {0};
    SCOPED(error_dispose) Error ignored = {0};
    Strings words = {0};
    if (argv[0] && process_capture(&said, argv, NULL, SURVEY_SECONDS, &ignored))
        strings_split(arena, &words, buf_text(&said), " \n");
    return words.count ? words.items[words.count - 1] : "none";
}

static bool try_box(SandboxSurvey *survey, Arena *arena, Error *error) {
    static const char *const names[] = {[LIMITER_WATCHDOG] = "watchdog",
                                        [LIMITER_CGROUP_V1] = "cgroup v1",
                                        [LIMITER_CGROUP_V2] = "cgroup v2"};
    SCOPED(sandbox_dispose) Sandbox *box = NULL;
    if (!sandbox_new(&box, &(SandboxPolicy){0}, error))
        return false;
    survey->limiter = names[box->cgroup.limiter];
    survey->seccomp = box->filtered;
    SandboxCommand command = {.timeout = SURVEY_SECONDS};
    strings_add(arena, &command.argv, "true");
    SCOPED(sandbox_outcome_dispose) SandboxOutcome outcome = {0};
    return sandbox_run(&outcome, box, &command, error) &&
           ((outcome.ending == SANDBOX_EXITED && outcome.status == 0) ||
            fail(error, "a sandbox starts, but `true` fails in it; " WAY_OUT_UNSANDBOXED));
}

SandboxSurvey sandbox_survey(Arena *arena) {
    SandboxSurvey survey = {.version = bubblewrap_version(arena), .limiter = "watchdog"};
    SCOPED(error_dispose) Error error = {0};
    survey.works = try_box(&survey, arena, &error);
    survey.problem = survey.works ? NULL : arena_strdup(arena, error_text(&error));
    return survey;
}
