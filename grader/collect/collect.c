#include "collect/collect.h"

#include "base/clock.h"
#include "collect/fetch_pool.h"
#include "collect/gaps.h"
#include "source/location.h"

#include "base/map.h"
#include <ctype.h>
#include <stdlib.h>

// After this many fetches in a row ran out of time, the rest from that host are not tried. After
// as many failures, they are tried only once.
enum { PATIENCE_WITH_A_HOST = 16 };

FetchRequest collect_request_of(const Course *course, const Store *store, const char *scratch,
                                const char *location) {
    const char *token = course->token_variable ? getenv(course->token_variable) : NULL;
    return (FetchRequest){.location = location,
                          .objects = store->objects,
                          .scratch = scratch,
                          .clones = store->clones,
                          .timeout = course->fetch_timeout,
                          .token = token && token[0] ? token : NULL,
                          .token_hosts = &course->token_hosts,
                          .ssh_key = course->ssh_key};
}

FetchRequest collect_request(const Runner *runner, Scope scope, const char *location) {
    return collect_request_of(runner->course, &runner->stores[scope], runner->scratch[scope].path,
                              location);
}

// In lower case and without a port; NULL for what is on this machine.
static const char *host_name(Arena *arena, const char *location) {
    const char *host = location_parse(arena, location).host;
    char *name = host ? arena_strdup(arena, host) : NULL;
    for (char *at = name; at && *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return name;
}

const char *collect_usual_host(Arena *arena, const Class *class) {
    SCOPED(map_dispose) Map counts = {0};
    const char *usual = NULL;
    size_t remote = 0;
    VEC_EACH (member, &class->members) {
        const char *host = host_name(arena, member->location);
        if (!host)
            continue;
        remote++;
        map_put(&counts, host, map_get(&counts, host) + 1);
        usual = map_get(&counts, host) > map_get(&counts, usual) ? host : usual;
    }
    return 2 * map_get(&counts, usual) > remote ? usual : NULL;
}

bool collect_is_on_host(const char *location, const char *host_or_null) {
    SCOPED(arena_dispose) Arena arena = {0};
    return string_equal(host_name(&arena, location), host_or_null);
}

FetchRecord collect_record(const Fetch *fetch, int64_t time) {
    return (FetchRecord){.time = time,
                         .outcome = fetch->outcome,
                         .message = fetch->message,
                         .snapshot = fetch->outcome == FETCH_OK ? fetch->snapshot.hex : NULL,
                         .commit = fetch->commit,
                         .commit_time = fetch->commit_time,
                         .branches = fetch->branches,
                         .edits = fetch->edits};
}

const FetchRecord *collect_last_snapshot(const FetchRecords *history, const char *location) {
    const FetchRecord *last = NULL;
    VEC_EACH (fetch, history)
        if (fetch->snapshot && string_equal(fetch->location, location))
            last = fetch;
    return last;
}

typedef struct {
    const Member *member;
    int64_t time;
    double started;
} Pending;

typedef struct {
    Runner *runner;
    Store *store;
    const char *task, *usual_host;
    int64_t pass;
    FetchPool fetch_pool;
    Pending pending[MOST_FETCHERS]; // by the fetcher's place
    Map timeouts, failures;         // in a row, by host
    Progress progress;
    const Member *members;
    const Member **next_mates; // for each member, the next of the same team or NULL
    bool *follows;             // an earlier member's fetch serves this one
} Collection;

static void link_teams(Collection *collection, const Class *class) {
    SCOPED(map_dispose) Map lasts = {0};
    collection->members = class->members.items;
    collection->next_mates = xalloc((class->members.count + 1) * sizeof(Member *));
    collection->follows = xalloc(class->members.count + 1);
    for (size_t i = 0; i < class->members.count; i++) {
        const Member *member = &class->members.items[i];
        size_t last = map_get(&lasts, member->team);
        collection->follows[i] = last;
        if (last)
            collection->next_mates[last - 1] = member;
        if (member->team)
            map_put(&lasts, member->team, i + 1);
    }
}

static void collection_dispose(Collection *collection) {
    fetch_pool_dispose(&collection->fetch_pool);
    map_dispose(&collection->timeouts);
    map_dispose(&collection->failures);
    free(collection->next_mates);
    free(collection->follows);
}

static bool record(Collection *collection, const Member *member, const Fetch *found, int64_t time,
                   Error *error) {
    FetchRecord fetch = collect_record(found, time);
    fetch.location = member->location;
    fetch.branch = course_whereabouts(collection->runner->course, collection->task).branch;
    fetch.pass = collection->pass;
    for (; member; member = collection->next_mates[member - collection->members]) {
        collection->progress.done++;
        if (!store_begin(collection->store, error) ||
            !records_add_fetch(collection->store, collection->task, member->id, &fetch, error))
            return false;
    }
    return true;
}

static bool record_untried(Collection *collection, const Member *member, FetchOutcome outcome,
                           const char *why, Error *error) {
    return record(collection, member, &(Fetch){.outcome = outcome, .message = why},
                  clock_unix_time(), error);
}

static bool start_fetch(Collection *collection, const Member *member, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    if (collection->follows[member - collection->members])
        return true;
    if (!member->repo[0])
        return record_untried(collection, member, FETCH_EMPTY, NO_REPOSITORY, error);
    const char *host = source_location_host(&arena, member->repo);
    if (map_get(&collection->timeouts, host) >= PATIENCE_WITH_A_HOST)
        return record_untried(
            collection, member, FETCH_FAILED,
            "not tried, because its host has stopped answering; grade again later", error);
    FetchRequest request = collect_request(collection->runner, SCOPE_COURSE, member->repo);
    request.branch = course_whereabouts(collection->runner->course, collection->task).branch;
    request.on_stray_host = !collect_is_on_host(member->repo, collection->usual_host);
    request.retries = map_get(&collection->failures, host) < PATIENCE_WITH_A_HOST;
    FetchRecords history;
    Digest known;
    if (!records_fetches(&history, &arena, collection->store, collection->task, member->id, error))
        return false;
    const FetchRecord *last = collect_last_snapshot(&history, member->location);
    if (last && digest_parse(&known, last->snapshot)) {
        request.known_commit = last->commit;
        request.known_commit_time = last->commit_time;
        request.known_snapshot = &known;
    }
    SCOPED(error_dispose) Error refusal = {0};
    size_t place;
    fetch_pool_find_idle(&place, &collection->fetch_pool);
    collection->pending[place] = (Pending){member, clock_unix_time(), clock_seconds()};
    collection->progress.jobs++;
    return fetcher_ask(&collection->fetch_pool.fetchers[place], &request, &refusal) ||
           record_untried(collection, member, FETCH_FAILED, error_text(&refusal), error);
}

static bool take_answer(Collection *collection, size_t place, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    const Pending *pending = &collection->pending[place];
    Fetcher *fetcher = &collection->fetch_pool.fetchers[place];
    Fetch fetch;
    if (!fetcher->location || !fetcher_answer(&fetch, &arena, fetcher))
        return true;
    const char *host = source_location_host(&arena, pending->member->repo);
    bool timed_out = fetch.outcome == FETCH_FAILED && clock_seconds() - pending->started >=
                                                          collection->runner->course->fetch_timeout;
    if (host[0])
        map_put(&collection->timeouts, host,
                timed_out ? map_get(&collection->timeouts, host) + 1 : 0);
    map_put(&collection->failures, host,
            fetch.trouble ? map_get(&collection->failures, host) + 1 : 0);
    return record(collection, pending->member, &fetch,
                  fetch.read_at ? fetch.read_at : pending->time, error);
}

static bool take_news(Collection *collection, Error *error) {
    PoolNews news = fetch_pool_wait(&collection->fetch_pool,
                                    fetch_pool_count_busy(&collection->fetch_pool) ? 0.1 : 0);
    if (news.event == POOL_INTERRUPTED)
        collection->runner->interruption = news.signal;
    for (size_t place = 0; place < MOST_FETCHERS; place++)
        if (!take_answer(collection, place, error))
            return false;
    return store_commit(collection->store, error);
}

// A fetching process takes long to start, and only one that waits for a host leaves its core free.
static size_t most_fetches_at_once(const Runner *runner, const Class *class) {
    SCOPED(arena_dispose) Arena arena = {0};
    VEC_EACH (member, &class->members)
        if (host_name(&arena, member->location))
            return FETCHES_FROM_A_HOST;
    return runner->machine.cores < FETCHES_FROM_A_HOST ? (size_t)runner->machine.cores
                                                       : FETCHES_FROM_A_HOST;
}

bool collect_class(Runner *runner, const char *task, const Class *class, const ProgressSink *sink,
                   Error *error) {
    if (!gaps_record(&runner->stores[SCOPE_COURSE], runner->course, task, class, error))
        return false;
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(collection_dispose)
    Collection collection = {.runner = runner,
                             .store = &runner->stores[SCOPE_COURSE],
                             .task = task,
                             .usual_host = collect_usual_host(&arena, class),
                             .pass = class->pass,

                             .progress.total = class->members.count};
    size_t most = most_fetches_at_once(runner, class);
    link_teams(&collection, class);
    if (!fetch_pool_init(&collection.fetch_pool, error))
        return false;
    for (size_t next = 0; collection.progress.done < collection.progress.total;) {
        while (next < class->members.count && fetch_pool_count_busy(&collection.fetch_pool) < most)
            if (!start_fetch(&collection, &class->members.items[next++], error))
                return false;
        if (!store_commit(collection.store, error) || !take_news(&collection, error))
            return false;
        if (runner->interruption)
            return fail_interrupted(error);
        if (sink)
            sink->show(&collection.progress, sink->context);
    }
    return true;
}
