#include "batch/collect.h"

#include "base/clock.h"

#include <stdlib.h>
#include <string.h>

// Fetches wait for the network, not for cores.
enum { FETCHES_AT_ONCE = 16 };
// After this many fetches in a row ran out of time, the rest from that host are not tried.
enum { PATIENCE_WITH_A_HOST = 16 };

static const char *const outcome_names[] = {[FETCH_OK] = "ok",
                                            [FETCH_EMPTY] = "empty",
                                            [FETCH_REFUSED] = "refused",
                                            [FETCH_FAILED] = "failed"};

FetchRequest collect_request(const Workshop *workshop, Scope scope, const char *location) {
    const Course *course = workshop->course;
    const char *token = course->token_variable ? getenv(course->token_variable) : NULL;
    return (FetchRequest){.location = location,
                          .objects = workshop->stores[scope].objects,
                          .scratch = workshop->scratch[scope].path,
                          .timeout = course->fetch_timeout,
                          .token = token && token[0] ? token : NULL,
                          .token_hosts = &course->token_hosts,
                          .ssh_key = course->ssh_key};
}

typedef struct {
    const Member *member;
    int64_t time;
    double started;
} Pending;

typedef struct {
    Workshop *workshop;
    Store *store;
    const char *task;
    Pool pool;
    Pending pending[FETCHES_AT_ONCE]; // by the worker's place
    json_t *timeouts;                 // in a row, by host
    Progress progress;
} Collection;

static void collection_dispose(Collection *collection) {
    pool_dispose(&collection->pool);
    json_decref(collection->timeouts);
}

// "" for a path.
static const char *host_of(Arena *arena, const char *location) {
    const char *scheme = strstr(location, "://"), *start = scheme ? scheme + 3 : location;
    return arena_copy(arena, start, strcspn(start, scheme ? "/" : ":/"));
}

static bool fetch_in_worker(Evidence *out, const void *request, Error *error) {
    (void)error;
    SCOPED(arena_dispose) Arena arena = {0};
    Fetch fetch = source_fetch(&arena, request);
    json_put_text(out->facts, "outcome", outcome_names[fetch.outcome]);
    json_put_text(out->facts, "message", fetch.message);
    json_put_text(out->facts, "snapshot", fetch.outcome == FETCH_OK ? fetch.snapshot.hex : NULL);
    json_put_text(out->facts, "commit", fetch.commit);
    json_put_integer(out->facts, "commit_time", fetch.commit_time);
    return true;
}

static bool record(Collection *collection, const Member *member, FetchRecord fetch, Error *error) {
    fetch.location = member->location;
    collection->progress.done++;
    return store_begin(collection->store, error) &&
           records_add_fetch(collection->store, collection->task, member->id, &fetch, error);
}

static bool record_untried(Collection *collection, const Member *member, FetchOutcome outcome,
                           const char *why, Error *error) {
    FetchRecord fetch = {
        .time = clock_unix_time(), .outcome = outcome_names[outcome], .message = why};
    return record(collection, member, fetch, error);
}

static bool start_fetch(Collection *collection, const Member *member, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    const char *location = source_location_shown(&arena, member->repo);
    if (!member->repo[0])
        return record_untried(collection, member, FETCH_EMPTY, "the roster names no repository",
                              error);
    if (json_get_integer(collection->timeouts, host_of(&arena, location)) >= PATIENCE_WITH_A_HOST)
        return record_untried(
            collection, member, FETCH_FAILED,
            "not tried, because its host has stopped answering; grade again later", error);
    FetchRequest request = collect_request(collection->workshop, SCOPE_COURSE, member->repo);
    FetchRecords history;
    Digest known;
    if (!records_fetches(&history, &arena, collection->store, collection->task, member->id, error))
        return false;
    VEC_EACH (fetch, &history) {
        if (fetch->commit && string_equal(fetch->location, member->location) &&
            digest_parse(&known, fetch->snapshot)) {
            request.known_commit = fetch->commit;
            request.known_commit_time = fetch->commit_time;
            request.known_snapshot = &known;
        }
    }
    Pending pending = {member, clock_unix_time(), clock_seconds()};
    size_t place;
    if (!pool_start(&place, &collection->pool, fetch_in_worker, &request, error))
        return false;
    collection->pending[place] = pending;
    collection->progress.jobs++;
    return true;
}

static bool finish_fetch(Collection *collection, const Pending *pending, const Evidence *evidence,
                         Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    const json_t *facts = evidence->facts;
    const char *fault = evidence_fault(evidence);
    FetchRecord fetch = {.time = pending->time,
                         .outcome = fault ? "failed" : json_get_text(facts, "outcome"),
                         .message = fault ? fault : json_get_text(facts, "message"),
                         .snapshot = json_get_text(facts, "snapshot"),
                         .commit = json_get_text(facts, "commit"),
                         .commit_time = json_get_integer(facts, "commit_time")};
    const char *host = host_of(&arena, source_location_shown(&arena, pending->member->repo));
    bool timed_out =
        string_equal(fetch.outcome, "failed") &&
        clock_seconds() - pending->started >= collection->workshop->course->fetch_timeout;
    if (host[0])
        json_put_integer(collection->timeouts, host,
                         timed_out ? json_get_integer(collection->timeouts, host) + 1 : 0);
    return record(collection, pending->member, fetch, error);
}

static bool take_news(Collection *collection, Error *error) {
    for (bool waits = collection->pool.busy;; waits = false) {
        PoolNews news = pool_wait(&collection->pool, waits ? 0.2 : 0);
        SCOPED(evidence_dispose) Evidence evidence = news.evidence;
        if (news.event == POOL_INTERRUPTED)
            collection->workshop->interruption = news.signal;
        if (news.event != POOL_FINISHED)
            return store_commit(collection->store, error);
        if (!finish_fetch(collection, &collection->pending[news.place], &evidence, error))
            return false;
    }
}

bool collect_class(Workshop *workshop, const char *task, const Class *class,
                   const ProgressSink *sink, Error *error) {
    SCOPED(collection_dispose)
    Collection collection = {.workshop = workshop,
                             .store = &workshop->stores[SCOPE_COURSE],
                             .task = task,
                             .timeouts = json_object(),
                             .progress.total = class->members.count};
    pool_init(&collection.pool);
    for (size_t next = 0; collection.progress.done < collection.progress.total;) {
        while (next < class->members.count && collection.pool.busy < FETCHES_AT_ONCE)
            if (!start_fetch(&collection, &class->members.items[next++], error))
                return false;
        if (!store_commit(collection.store, error) || !take_news(&collection, error))
            return false;
        if (workshop->interruption)
            return fail_interrupted(error);
        if (sink)
            sink->show(&collection.progress, sink->context);
    }
    return true;
}
