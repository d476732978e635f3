#include "source/push.h"

#include "base/clock.h"
#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "base/units.h"
#include "source/job.h"
#include "source/push_commit.h"
#include "source/remote.h"

#include <ctype.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

// In memory that is shared with the child.
typedef struct {
    PushOutcome outcome;
    char message[REPORT_MESSAGE_SIZE];
} Receipt;

typedef struct {
    const PushRequest *request;
    Arena *arena;
    Location location;
    const char *reference;
    Workspace clone;
    Receipt *receipt;
} Errand;

static bool holds_work(const Heads *heads) {
    VEC_EACH (head, heads)
        if (heads_may_hold_work(heads, head))
            return true;
    return false;
}

static bool fail_as_default(Error *error) {
    return fail(error, "a feedback branch is its default branch, or is checked out; switch to the "
                       "branch with the work");
}

static bool push_remote(PushOutcome *out, const Errand *errand, Error *error) {
    SCOPED(remote_dispose) Remote remote = {.has_authorities = &(bool){false}};
    Heads heads = {0};
    if (!remote_connect(&remote, &errand->location, &errand->request->access, errand->clone.path,
                        error) ||
        !remote_list_heads(&heads, errand->arena, &remote, error))
        return false;
    const Head *tip = heads_find(&heads, errand->reference), *head = heads_find(&heads, "HEAD");
    *out = PUSH_EMPTY;
    if (!holds_work(&heads))
        return true;
    if (head && !heads_may_hold_work(&heads, head))
        return fail_as_default(error);
    if (!remote.was_asked_who && !errand->request->in_public)
        return fail(error, "anyone can read this repository without signing in, and so could read "
                           "the feedback; have it made private, or allow that (--public)");
    if ((tip && !remote_download(&remote, tip, &SOURCE_LIMITS, error)) ||
        !push_commit(out, remote.clone, errand->reference, tip ? &tip->commit : NULL,
                     errand->request, error))
        return false;
    return (*out != PUSH_DONE && *out != PUSH_DONE_ON_TOP) ||
           remote_push(&remote, errand->reference, error);
}

// In another user's folder a link could lead our writes anywhere, and the folders that we made
// would lock its owner out.
static bool check_ownership(const Errand *errand, git_repository *repository, Error *error) {
    const char *top = path_resolve(errand->arena, errand->location.path);
    const char *inner = path_resolve(errand->arena, git_repository_commondir(repository));
    struct stat outer_status, inner_status;
    if (!top || !inner || !path_is_under(inner, top))
        return fail(error,
                    "its branches are kept in another repository; name that one in the roster");
    return (stat(top, &outer_status) == 0 && outer_status.st_uid == geteuid() &&
            stat(inner, &inner_status) == 0 && inner_status.st_uid == geteuid()) ||
           fail(error, "it belongs to another user; give its ssh:// address, or hand the feedback "
                       "out with -o");
}

static bool push_local(PushOutcome *out, const Errand *errand, Error *error) {
    SCOPED(repository_dispose) git_repository *repository = NULL;
    Heads heads = {0};
    git_oid tip;
    if (!repository_start_library(error) ||
        !repository_open(&repository, errand->location.path, error) ||
        !repository_list_heads(&heads, errand->arena, repository, NULL, error))
        return false;
    *out = PUSH_EMPTY;
    if (!holds_work(&heads))
        return true;
    if (repository_head_starts_with(repository, "refs/heads/" FEEDBACK_BRANCHES))
        return fail_as_default(error);
    bool exists = git_reference_name_to_id(&tip, repository, errand->reference) == 0;
    return check_ownership(errand, repository, error) &&
           push_commit(out, repository, errand->reference, exists ? &tip : NULL, errand->request,
                       error);
}

static int run_child(void *context) {
    const Errand *errand = context;
    SCOPED(error_dispose) Error error = {0};
    PushOutcome outcome = PUSH_FAILED;
    job_limit_process();
    if ((location_is_remote(&errand->location) ? push_remote : push_local)(&outcome, errand,
                                                                           &error))
        errand->receipt->outcome = outcome;
    else
        snprintf(errand->receipt->message, sizeof errand->receipt->message, "%s",
                 error_text(&error));
    return 0;
}

static bool run_errand(Errand *errand, Error *error) {
    const FetchRequest *access = &errand->request->access;
    double timeout = job_timeout(access);
    pid_t child;
    int status;
    if (!location_check(&errand->location, error) ||
        (location_is_remote(&errand->location) &&
         !workspace_init(&errand->clone, errand->arena, access->scratch, error)) ||
        !process_fork(&child, run_child, errand, error))
        return false;
    if (process_wait(&status, child, clock_seconds() + timeout))
        return status == 0 ||
               fail(error, "the process that pushed to it ended abnormally; try again");
    process_end(child);
    errand->receipt->outcome = PUSH_TIMED_OUT;
    return fail(
        error,
        "no answer within the time limit of %s; check that the host is up, or allow more time",
        format_duration(errand->arena, timeout));
}

static const char *explain(Arena *arena, const Location *location, const char *cause) {
    Buf text = {0};
    buf_format(&text, "%s: ", text_shown(arena, location->shown));
    text_escape_line(&text, bytes_of(cause), REPORT_MESSAGE_SIZE);
    return buf_finish(&text, arena);
}

Push source_push(Arena *arena, const PushRequest *request) {
    SCOPED(error_dispose) Error error = {0};
    Errand errand = {request, arena, location_parse(arena, request->access.location),
                     .reference = arena_format(arena, "refs/heads/%s", request->branch)};
    Receipt *receipt = errand.receipt =
        mmap(NULL, sizeof(Receipt), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (receipt == MAP_FAILED)
        return (Push){PUSH_FAILED, "this machine is out of memory"};
    const char *cause = run_errand(&errand, &error) ? receipt->message : error_text(&error);
    Push push = {receipt->outcome, cause[0] ? explain(arena, &errand.location, cause) : NULL};
    workspace_dispose(&errand.clone);
    munmap(receipt, sizeof(Receipt));
    return push;
}

static char *without_git_ending(char *text) {
    for (size_t end = strlen(text); end > 1; end = strlen(text)) {
        size_t cut = text[end - 1] == '/' ? 1 : string_ends_with(text, ".git") ? strlen(".git") : 0;
        if (!cut)
            break;
        text[end - cut] = '\0';
    }
    return text;
}

// One repository is reached by several schemes, users and ports, and most hosts ignore case.
static const char *remote_key(Arena *arena, const Location *location) {
    const char *scheme = strstr(location->shown, "://");
    const char *path = scheme ? strchr(scheme + strlen("://"), '/') : strrchr(location->shown, ':');
    Strings steps = {0};
    Buf joined = {0};
    strings_add(arena, &steps, location->host ? location->host : "");
    strings_split(arena, &steps, path ? path + 1 : "", "/");
    strings_join(&joined, &steps, "/");
    char *key = buf_finish(&joined, arena);
    for (char *at = key; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return without_git_ending(key);
}

const char *source_repository_key(Arena *arena, const char *text) {
    Location location = location_parse(arena, text);
    if (location_is_remote(&location))
        return remote_key(arena, &location);
    const char *path = location.path ? path_resolve(arena, location.path) : NULL;
    if (!path)
        return location.shown;
    if (repository_is_work_tree(path))
        return path_resolve(arena, path_join(arena, path, ".git"));
    return repository_is_bare(path) ? path : NULL;
}
