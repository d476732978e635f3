#include "app/release/send.h"

#include "base/map.h"
#include "base/text.h"
#include "collect/collect.h"
#include "schedule/pool.h"

// After so many pushes in a row ran out of time, the rest to that host are not tried.
enum { PUSHES_AT_ONCE = 8, PATIENCE_WITH_A_HOST = PUSHES_AT_ONCE };

typedef struct {
    Push *pushes;
    Arena *arena;
    Dispatch *dispatch;
    const Addresses *addresses;
    const char *usual_host;
    Pool pool;
    size_t underway[PUSHES_AT_ONCE]; // by the worker's place
    Map timeouts;                    // in a row, by host
    Progress progress;
} Round;

static void round_dispose(Round *round) {
    pool_dispose(&round->pool);
    map_dispose(&round->timeouts);
}

const char *feedback_branch(Arena *arena, const Task *task) {
    return arena_format(arena, FEEDBACK_BRANCHES "%s", task->name);
}

// It names the recipient, so that a repository that two reach by different names is noticed.
static const char *commit_message(Arena *arena, const Task *task, const Address *address) {
    return arena_format(arena, "Feedback on %s\n\nFor %s.\n", task->name,
                        address_owner(arena, address));
}

// In an indented block, nothing that a program printed is markup.
static void write_readme(Buf *out, const Bundle *bundle) {
    buf_add_text(out,
                 "# Feedback\n\nFor the detail, save `" PAGE_NAME "` and open it in a browser. "
                 "Nothing on this branch is graded.\n\n");
    text_indent(out, buf_bytes(&bundle->text), "    ");
}

static bool push_in_worker(Evidence *out, const void *request, Error *error) {
    (void)error;
    SCOPED(arena_dispose) Arena arena = {0};
    Push push = source_push(&arena, request);
    json_put_integer(out->facts, "outcome", push.outcome);
    json_put_text(out->facts, "message", push.message);
    return true;
}

static bool start_worker(size_t *place, Round *round, const Address *address, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(bundle_dispose) Bundle bundle = {0};
    SCOPED(buf_dispose) Buf readme = {0};
    const Dispatch *dispatch = round->dispatch;
    const Task *task = dispatch->source->graded->task;
    if (!bundle_make(&bundle, dispatch->source, address, error))
        return false;
    write_readme(&readme, &bundle);
    const PushFile files[] = {{"README.md", buf_bytes(&readme)},
                              {PAGE_NAME, buf_bytes(&bundle.page)}};
    PushRequest request = {collect_request_of(task->course, dispatch->source->graded->store,
                                              dispatch->scratch, address->place),
                           feedback_branch(&arena, task),
                           commit_message(&arena, task, address),
                           files,
                           COUNT_OF(files),
                           dispatch->on_top,
                           dispatch->in_public};
    request.access.on_stray_host = !collect_is_on_host(address->place, round->usual_host);
    return pool_start(place, &round->pool, push_in_worker, &request, error);
}

static const char *host_of(const Round *round, size_t index) {
    return source_location_host(round->arena, round->addresses->items[index].place);
}

static bool start_push(Round *round, size_t index, Error *error) {
    const Address *address = &round->addresses->items[index];
    size_t place;
    if (!address->place ||
        map_get(&round->timeouts, host_of(round, index)) >= PATIENCE_WITH_A_HOST) {
        round->pushes[index] =
            (Push){PUSH_FAILED, address->place ? "not tried, because its host has stopped answering"
                                               : address->obstacle};
        round->progress.done++;
        return true;
    }
    if (!start_worker(&place, round, address, error))
        return false;
    round->underway[place] = index;
    round->progress.jobs++;
    return true;
}

static void take_report(Round *round, size_t index, const Evidence *report) {
    const char *fault = evidence_fault(report), *host = host_of(round, index);
    const char *message = fault ? fault : json_get_text(report->facts, "message");
    PushOutcome outcome =
        fault ? PUSH_FAILED : (PushOutcome)json_get_integer(report->facts, "outcome");
    round->pushes[index] = (Push){outcome, message ? arena_strdup(round->arena, message) : NULL};
    round->progress.done++;
    if (host[0])
        map_put(&round->timeouts, host,
                outcome == PUSH_TIMED_OUT ? map_get(&round->timeouts, host) + 1 : 0);
}

static bool take_news(Round *round, Error *error) {
    PoolNews news = pool_wait(&round->pool, round->pool.busy ? 1 : 0);
    if (news.event == POOL_FINISHED)
        take_report(round, round->underway[news.place], &news.evidence);
    evidence_dispose(&news.evidence);
    if (news.event != POOL_INTERRUPTED)
        return true;
    round->dispatch->interruption = news.signal;
    return fail(error, "interrupted; the same command goes on from here");
}

bool send_to_branches(Push *out, Arena *arena, Dispatch *dispatch, const Addresses *addresses,
                      Error *error) {
    SCOPED(round_dispose)
    Round round = {out,
                   arena,
                   dispatch,
                   addresses,
                   collect_usual_host(arena, &dispatch->source->graded->class),
                   .progress.total = addresses->count};
    pool_init(&round.pool);
    for (size_t next = 0; round.progress.done < round.progress.total;) {
        while (next < addresses->count && round.pool.busy < PUSHES_AT_ONCE)
            if (!start_push(&round, next++, error))
                return false;
        if (!take_news(&round, error))
            return false;
        dispatch->sink.show(&round.progress, dispatch->sink.context);
    }
    return true;
}
