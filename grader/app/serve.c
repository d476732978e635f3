#include "app/serve.h"

#include "app/class/setup.h"
#include "app/platform/process.h"
#include "app/serve/child.h"
#include "app/serve/chores.h"
#include "app/serve/enrol.h"
#include "app/serve/grader.h"
#include "app/serve/kits.h"
#include "app/site/state.h"
#include "app/watch/loop.h"
#include "base/clock.h"
#include "slurm/cluster.h"
#include "store/serving.h"

#include <math.h>

static const double LOOK_EVERY = 0.5;

// The first two follow edits by themselves.
typedef enum {
    CHILD_WEB,
    CHILD_WATCHER,
    CHILD_KITS,
    CHILD_CHORES,
    CHILD_PLATFORM,
    CHILD_GRADER,
    CHILD_COUNT
} ChildKind;

// It has no database open while it starts a child, as SQLite's connections do not survive a fork.
typedef struct {
    Caller *caller;
    const ServeOptions *options;
    CourseFiles loaded;
    Arena arena; // of `enrolled`
    Enrolled enrolled;
    FileWatch files;
    Child children[CHILD_COUNT];
    int lock;
} Server;

static void server_dispose(Server *server) {
    for (size_t i = 0; i < CHILD_COUNT; i++)
        child_stop(&server->children[i]);
    if (server->lock >= 0)
        cluster_dismiss(server->loaded.course, &server->caller->notices);
    course_files_dispose(&server->loaded);
    arena_dispose(&server->arena);
    fd_dispose(&server->lock);
}

static bool run_web(Caller *caller, void *context, Error *error) {
    const Server *server = context;
    CourseSite *site;
    return site_open(&site, caller, &server->loaded, error) &&
           server->options->front_end(site, server->options->context, error);
}

static bool run_grader(Caller *caller, void *context, Error *error) {
    const ServeOptions *options = ((const Server *)context)->options;
    return grader_run(caller, &options->run, options->executor, error);
}

static bool run_watcher(Caller *caller, void *context, Error *error) {
    const Server *server = context;
    caller->notices.event = caller->notices.notice;
    return watch_loop(&(WatchOrder){.caller = caller,
                                    .options = &(WatchOptions){.pace = server->options->pace},
                                    .course = server->loaded.course,
                                    .tasks = server->enrolled.with_repositories,
                                    .is_served = true},
                      error);
}

static bool run_kits(Caller *caller, void *context, Error *error) {
    (void)error;
    const Server *server = context;
    return kits_keep(caller, &server->loaded, server->options->url, &server->options->run);
}

static bool run_chores(Caller *caller, void *context, Error *error) {
    const Server *server = context;
    return chores_do(caller, server->loaded.course, server->options, error);
}

static bool run_platform(Caller *caller, void *context, Error *error) {
    return platform_process_run(caller, &((const Server *)context)->loaded, error);
}

static const Child CHILDREN[CHILD_COUNT] = {
    [CHILD_WEB] = {.name = "the web process", .title = "pargrade-web", .run = run_web},
    [CHILD_WATCHER] = {.name = "the watching process",
                       .title = "pargrade-watch",
                       .run = run_watcher},
    [CHILD_KITS] = {.name = "the kits' process", .title = "pargrade-kits", .run = run_kits},
    [CHILD_CHORES] = {.name = "the chores' process", .title = "pargrade-chores", .run = run_chores},
    [CHILD_PLATFORM] = {.name = "the platform's process",
                        .title = "pargrade-lti",
                        .run = run_platform},
    [CHILD_GRADER] = {.name = "the grading process", .title = "pargrade-grade", .run = run_grader},
};

static bool is_needed(const Server *server, ChildKind kind) {
    if (kind == CHILD_CHORES)
        return chores_are_waiting(server->loaded.course);
    return kind == CHILD_WATCHER ? server->enrolled.with_repositories.count > 0
                                 : kind != CHILD_PLATFORM || server->loaded.course->lti;
}

static bool set_fact(const Server *server, ServingFact fact, const char *value, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Caller caller = {.arena = &arena};
    ACTION(action, &caller);
    action.course = server->loaded.course;
    return action_open_store(&action, error) && serving_set(&action.store, fact, value, error);
}

// From here on, a time without beats is an outage, even if the web process never gets to beat.
static bool announce(const Server *server, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Store store = {.folder = store_folder_of(&arena, server->loaded.course->root)};
    return set_fact(server, SERVING_URL, server->options->url, error) &&
           (serving_last_beat(&store) || serving_beat(&store, clock_unix_time(), error));
}

// `fault` may be NULL.
static void report_faults(const Server *server, const char *fault) {
    SCOPED(error_dispose) Error ignored = {0};
    SCOPED(buf_dispose) Buf all = {0};
    const Strings *lists[] = {&server->loaded.faults, &server->enrolled.faults};
    if (fault)
        buf_format(&all, "%s\n", fault);
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        VEC_EACH (text, lists[i])
            buf_format(&all, "%s\n", *text);
    if (all.size)
        notify(&server->caller->notices,
               "the site goes on with what could last be read, but mend this:\n%s", buf_text(&all));
    set_fact(server, SERVING_FAULT, all.size ? buf_text(&all) : NULL, &ignored);
}

// A restart could cost a sweep, and a task whose roster is broken is watched as it was last read.
static bool must_watch_anew(const Enrolled *before, const Enrolled *now) {
    VEC_EACH (task, &now->with_repositories)
        if (!strings_contain(&before->with_repositories, *task))
            return true;
    return !now->faults.count && now->with_repositories.count < before->with_repositories.count;
}

static bool enrol(Server *server, const CourseFiles *loaded, const char *roster, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Caller caller = *server->caller;
    Enrolled enrolled;
    caller.arena = &arena;
    if (!serve_enrol(&enrolled, &caller, loaded, &server->loaded, roster, error))
        return false;
    if (must_watch_anew(&server->enrolled, &enrolled))
        child_stop(&server->children[CHILD_WATCHER]);
    arena_dispose(&server->arena);
    arena_take_over(&server->arena, &arena);
    server->enrolled = enrolled;
    return true;
}

// The grading process stops first, so that it never grades a new pass with the old files.
static bool read_again(Server *server, Error *error) {
    SCOPED(course_files_dispose) CourseFiles fresh = {0};
    if (!course_files_load(&fresh, server->loaded.course->root, &server->loaded, error))
        return false;
    for (size_t i = CHILD_WATCHER + 1; i < CHILD_COUNT; i++)
        child_stop(&server->children[i]);
    if (!enrol(server, &fresh, NULL, error))
        return false;
    course_files_dispose(&server->loaded);
    server->loaded = fresh;
    fresh = (CourseFiles){0};
    notify(&server->caller->notices, "read the course's files again");
    return true;
}

static void follow_edits(Server *server) {
    SCOPED(error_dispose) Error error = {0};
    if (!file_watch_has_news(&server->files,
                             course_files_fingerprint(&server->loaded, &server->enrolled.rosters)))
        return;
    bool read = read_again(server, &error);
    report_faults(server, read ? NULL : error_text(&error));
    if (!read && error.kind == ERROR_SYSTEM)
        server->files.taken = (Digest){0};
}

static bool check_no_watch(const Store *store, const Course *course, Error *error) {
    VEC_EACH (task, &course->task_names) {
        SCOPED(fd_dispose) int lock = -1;
        if (!watch_take_lock(&lock, store, *task, error))
            return fail_within(error, "`serve` watches the repositories itself");
    }
    return true;
}

// A machine that cannot grade is refused now, and not by the grading process.
static bool check_machine(Server *server, Error *error) {
    ACTION(action, server->caller);
    const Course *course = server->loaded.course;
    if ((action_uses_cluster(course, server->options->executor) && !cluster_check_tools(error)) ||
        !action_open_runner(&action, course, &server->options->run,
                            (RunnerOptions){.keeps_grades = true}, error))
        return false;
    Store *store = &action.runner.stores[SCOPE_COURSE];
    LockOutcome outcome =
        lock_try(&server->lock, setup_server_lock_path(action.arena, store), error);
    if (outcome == LOCK_BUSY)
        return fail_busy(error, "another `serve` of this course is running; stop that one first");
    return outcome == LOCK_TAKEN && check_no_watch(store, course, error) &&
           setup_check_clock(store, course, error);
}

static bool start(Server *server, Error *error) {
    if (!course_files_load(&server->loaded, server->caller->course, NULL, error))
        return false;
    const CourseFiles *loaded = &server->loaded;
    if (!loaded->tasks.count)
        return fail_input(error, "%s",
                          loaded->faults.count ? loaded->faults.items[0] : NO_TASK_YET);
    if (!check_machine(server, error) || !enrol(server, loaded, server->options->roster, error))
        return false;
    if (!server->enrolled.served)
        return fail_input(error, "%s",
                          server->enrolled.faults.count
                              ? server->enrolled.faults.items[0]
                              : "every task is graded from a download, so there is none to serve");
    server->files.taken = course_files_fingerprint(loaded, &server->enrolled.rosters);
    report_faults(server, NULL);
    return announce(server, error);
}

bool app_serve(Caller *caller, const ServeOptions *options, Error *error) {
    SCOPED(server_dispose) Server server = {.caller = caller, .options = options, .lock = -1};
    for (ChildKind kind = 0; kind < CHILD_COUNT; kind++) {
        server.children[kind] = CHILDREN[kind];
        server.children[kind].context = &server;
        server.children[kind].caller = caller;
    }
    // A reader of the log that goes away must not take the deadline with it.
    signal(SIGPIPE, SIG_IGN);
    if (!start(&server, error))
        return false;
    SCOPED(pool_dispose) Pool signals;
    pool_init(&signals);
    options->on_ready(options->context);
    for (double next_look = 0; !caller->interruption;) {
        for (ChildKind kind = 0; kind < CHILD_COUNT; kind++)
            if (is_needed(&server, kind))
                child_keep_running(&server.children[kind]);
            else
                child_reap(&server.children[kind]);
        caller->interruption = pool_wait(&signals, fmax(0, next_look - clock_seconds())).signal;
        if (clock_seconds() >= next_look && !caller->interruption) {
            follow_edits(&server);
            next_look = clock_seconds() + LOOK_EVERY;
        }
    }
    return true;
}

bool app_served_url(const char **out, Caller *caller, Error *error) {
    ACTION(action, caller);
    *out = NULL;
    return action_open_course(&action, OWN_COURSE, error) &&
           (!action_has_state(&action) ||
            (action_open_store(&action, error) &&
             serving_get(out, action.arena, &action.store, SERVING_URL, error)));
}
