#include "base/text.h"
#include "probe/watch.h"
#include "probe/wording.h"

enum { WARNINGS_MAX = 8 }; // for each rank
enum { LACKING_MAX = 64 }; // as many ranks as a page draws

// Sums of these stay within 64 bits, and each is exact as a double.
static int64_t bounded(uint64_t number) {
    const uint64_t limit = UINT64_C(1) << 52;
    return (int64_t)(number < limit ? number : limit);
}

static void put_frames(json_t *object, const Frames *frames) {
    json_t *list = json_put_array(object, "frames");
    for (uint32_t i = 0; frames && i < frames->count; i++)
        json_array_append_new(list, json_integer(frames->addresses[i]));
}

// Takes the text.
static json_t *placed_text(Buf *text, const Frames *frames) {
    json_t *object = json_object();
    json_put_text(object, "text", buf_text(text));
    put_frames(object, frames);
    buf_dispose(text);
    return object;
}

static void put_call(json_t *rank, const char *key, const RankRecord *record,
                     const RecordCall *call) {
    if (!call || !call->used)
        return;
    Buf text = {0};
    describe_call(&text, record, call);
    json_object_set_new(rank, key, placed_text(&text, frames_at(record, call->site)));
}

// The ranks that have not entered the collective that this one is in.
static void put_lacking(json_t *in, CallMatcher *matcher, int rank) {
    const RecordCall *call = current_call(&matcher->records->ranks[rank].header);
    if (!in || !call->operation_count || call->operations[0].kind != OPERATION_COLLECTIVE ||
        call->operations[0].communicator == COMMUNICATOR_UNKNOWN)
        return;
    for (int other = 0; other < matcher->records->count && other < LACKING_MAX; other++)
        if (is_missing_from(matcher, other, rank, &call->operations[0]))
            json_array_append_new(json_put_array(in, "lacks"), json_integer(other));
}

static bool is_idle(const RecordSite *site) {
    return site->idle_count == site->count;
}

static bool has_call_like(const RankRecord *record, const RecordSite *site) {
    for (uint32_t i = 0; i < record->header.site_count; i++) {
        const RecordSite *own = &record->sites[i];
        if (own->function == site->function && own->count && is_idle(own) == is_idle(site) &&
            own->frames.count == site->frames.count &&
            !memcmp(own->frames.addresses, site->frames.addresses,
                    site->frames.count * sizeof *site->frames.addresses))
            return true;
    }
    return false;
}

// Rules ask what any rank called, so a rank does not repeat the calls of the one before it.
static void put_calls(json_t *rank, const Records *records, int number) {
    const RankRecord *record = &records->ranks[number];
    json_t *calls = json_put_array(rank, "calls");
    for (uint32_t i = 0; i < record->header.site_count; i++) {
        const RecordSite *site = &record->sites[i];
        if (!site->count || (number && has_call_like(record - 1, site)))
            continue;
        json_t *call = json_object();
        json_put_text(call, "name", function_name(record, site->function));
        if (is_idle(site))
            json_put_bool(call, "idle", true);
        put_frames(call, &site->frames);
        json_array_append_new(calls, call);
    }
    // Sites may be missing, but no name is: each function that was called gets a call of no place.
    for (size_t i = 0; record->header.gaps & GAP_SITES && i < RECORD_FUNCTIONS; i++)
        if (record->names[i])
            json_array_append_new(calls, json_pack("{ss}", "name", record->names[i]));
}

static void describe_failure(Buf *out, const RankRecord *record) {
    static const char *const UNTIMELY[] = {
        [FAILURE_BEFORE_INIT] = "before MPI_Init",
        [FAILURE_AFTER_FINALIZE] = "after MPI_Finalize",
        [FAILURE_SECOND_INIT] = "although MPI had been initialized before",
    };
    const RecordFailure *failure = &record->header.failure;
    const char *name = function_name(record, failure->function);
    if (failure->kind == FAILURE_ABORT) {
        buf_format(out, "MPI_Abort was called with code %d", failure->code);
    } else if (failure->kind == FAILURE_ERROR) {
        buf_format(out, "%s failed: ", name);
        Bytes text = {failure->text, strnlen(failure->text, sizeof failure->text)};
        text_escape_line(out, text, sizeof failure->text);
    } else {
        buf_format(out, "%s was called %s", name, UNTIMELY[failure->kind]);
    }
}

static void put_failure(json_t *rank, const RankRecord *record) {
    const RecordFailure *failure = &record->header.failure;
    if (failure->kind == FAILURE_NONE)
        return;
    Buf text = {0};
    describe_failure(&text, record);
    json_t *error = placed_text(&text, &failure->frames);
    json_put_number(error, "time", (double)failure->nanoseconds / 1e9);
    if (failure->kind == FAILURE_ABORT)
        json_put_integer(error, "abort_code", failure->code);
    json_object_set_new(rank, "error", error);
}

static int compare_sizes(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static void put_sizes(json_t *rank, const RankRecord *record) {
    uint64_t sizes[RECORD_SIZES] = {0};
    size_t count = record->header.size_count;
    for (size_t i = 0; i < count; i++)
        sizes[i] = record->sizes[i];
    qsort(sizes, count, sizeof *sizes, compare_sizes);
    json_t *list = json_put_array(rank, "sizes");
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_integer(bounded(sizes[i])));
    json_put_bool(rank, "sizes_complete",
                  record->state != RECORD_DAMAGED && !(record->header.gaps & GAP_SIZES));
}

static void put_flows(json_t *rank, const char *key, const RecordTraffic *flows, int ranks) {
    json_t *list = json_put_array(rank, key);
    for (int peer = 0; flows && peer < traffic_count(ranks); peer++) {
        if (!flows[peer].messages)
            continue;
        json_t *entry = json_object();
        json_put_integer(entry, "rank", peer);
        json_put_integer(entry, "messages", bounded(flows[peer].messages));
        json_put_integer(entry, "bytes", bounded(flows[peer].bytes));
        json_array_append_new(list, entry);
    }
}

static void put_traffic(json_t *rank, const RankRecord *record, int ranks) {
    const RecordHeader *header = &record->header;
    json_put_integer(rank, "messages_sent", bounded(header->messages_sent));
    json_put_integer(rank, "bytes_sent", bounded(header->bytes_sent));
    json_put_integer(rank, "messages_received", bounded(header->messages_received));
    // A table of sizes that is not full lacks some only because some sends were not followed.
    json_put_bool(rank, "sends_uncounted",
                  header->gaps & GAP_SIZES && header->size_count < RECORD_SIZES);
    json_put_integer(rank, "collectives", bounded(header->collectives));
    put_flows(rank, "sent_to", record->sent_to, ranks);
    put_flows(rank, "parts_to", record->parts_to, ranks);
}

// One warning for each call site.
typedef struct {
    json_t *list;
    uint16_t sites[WARNINGS_MAX];
    size_t count;
} Warnings;

static bool take_site(Warnings *warnings, uint16_t site) {
    for (size_t i = 0; i < warnings->count; i++)
        if (warnings->sites[i] == site)
            return false;
    if (warnings->count == WARNINGS_MAX)
        return false;
    warnings->sites[warnings->count++] = site;
    return true;
}

static void warn_of_requests(Warnings warnings, const RankRecord *record) {
    const uint32_t settled = OPERATION_INACTIVE | OPERATION_FREED | OPERATION_EPOCH;
    for (uint32_t i = 0; i < record->header.request_count; i++) {
        const Operation *request = &record->requests[i];
        if (request->kind == OPERATION_NONE || request->flags & settled ||
            !take_site(&warnings, request->site))
            continue;
        Buf text = {0};
        buf_add_text(&text, "the request of ");
        describe_operation(&text, record, request);
        buf_format(&text, " was never completed; %s", advice_for_request(request));
        json_array_append_new(warnings.list, placed_text(&text, frames_at(record, request->site)));
    }
}

static void warn_of_messages(Warnings warnings, CallMatcher *matcher, int rank) {
    const RankRecord *record = &matcher->records->ranks[rank];
    for (uint32_t i = 0; i < record->header.channel_count; i++) {
        const RecordChannel *channel = &record->channels[i];
        const RecordHeader *receiver = &matcher->records->ranks[channel->peer].header;
        if (receiver->phase != PHASE_FINALIZED || receiver->gaps & GAP_MESSAGES || channel->tag < 0)
            continue;
        int64_t count = bounded(count_unclaimed(matcher, rank, channel));
        if (!count || !take_site(&warnings, channel->site))
            continue;
        Buf text = {0};
        buf_format(&text, "%lld message%s that %s sent to rank %d with tag %d %s never received",
                   (long long)count, text_plural((size_t)count),
                   function_name(record, channel->function), channel->peer, channel->tag,
                   count == 1 ? "was" : "were");
        json_array_append_new(warnings.list, placed_text(&text, frames_at(record, channel->site)));
    }
}

static void put_warnings(json_t *object, CallMatcher *matcher, int rank) {
    const RankRecord *record = &matcher->records->ranks[rank];
    Warnings none = {.list = json_put_array(object, "warnings")};
    if (record->header.phase != PHASE_FINALIZED || record->header.gaps & GAP_MESSAGES)
        return;
    warn_of_requests(none, record);
    warn_of_messages(none, matcher, rank);
}

static json_t *report_rank(CallMatcher *matcher, int number) {
    const RankRecord *record = &matcher->records->ranks[number];
    const RecordHeader *header = &record->header;
    json_t *rank = json_object();
    json_put_bool(rank, "init_entered", header->phase >= PHASE_STARTING);
    json_put_bool(rank, "initialized", header->phase >= PHASE_RUNNING);
    json_put_bool(rank, "finalized", header->phase == PHASE_FINALIZED);
    json_put_bool(rank, "damaged", record->state == RECORD_DAMAGED);
    put_call(rank, "in", record, current_call(header));
    put_lacking(json_object_get(rank, "in"), &(CallMatcher){.records = matcher->records}, number);
    put_call(rank, "last", record, &header->last);
    put_calls(rank, matcher->records, number);
    put_failure(rank, record);
    put_warnings(rank, matcher, number);
    put_traffic(rank, record, matcher->records->count);
    put_sizes(rank, record);
    return rank;
}

static json_t *report_sides(const Records *records, const char *key, const char *text,
                            const Side *sides) {
    json_t *object = json_object(), *list = json_put_array(object, "sides");
    json_put_text(object, key, text);
    for (const Side *side = sides; side < sides + 2 && side->rank >= 0; side++) {
        const RankRecord *record = &records->ranks[side->rank];
        json_t *call = json_object();
        json_put_integer(call, "rank", side->rank);
        json_put_text(call, "text", function_name(record, side->function));
        put_frames(call, frames_at(record, side->site));
        json_array_append_new(list, call);
    }
    return object;
}

// A call in which its rank still is will be shown anyway.
static json_t *report_cause(const Records *records, const Cause *cause) {
    Side sides[2] = {{.rank = -1}, {.rank = -1}}, *next = sides;
    for (const Side *side = cause->sides; side < cause->sides + 2 && side->rank >= 0; side++) {
        const RecordCall *call = current_call(&records->ranks[side->rank].header);
        if (!call || call->site != side->site)
            *next++ = *side;
    }
    return report_sides(records, "cause", buf_text(&cause->text), sides);
}

static void put_vain_polling(json_t *report, Arena *arena, const Records *records) {
    Blocker *blockers = arena_alloc(arena, ((size_t)records->count + 1) * sizeof *blockers);
    Cause cause = {0};
    if (!find_blockers(blockers, records, true))
        return;
    describe_cause(&cause, records, blockers, false);
    json_t *polling = report_cause(records, &cause);
    for (int rank = 0; rank < records->count; rank++)
        if (blockers[rank].is_busy)
            json_put_bool(polling, "may_end", true);
    json_object_set_new(report, "vain_polling", polling);
    buf_dispose(&cause.text);
}

// A deadlock's cause is not told twice.
static void put_findings(json_t *report, Arena *arena, const Records *records, const Cause *cause) {
    LogFindings findings = findings_of_run(arena, &(CallMatcher){.records = records});
    VEC_EACH (finding, &findings) {
        if (cause && finding->communicator != COMMUNICATOR_UNKNOWN &&
            (cause->by_collectives || !finding->number))
            continue;
        json_t *object = report_sides(records, "text", finding->text, finding->sides);
        json_put_text(object, "event", severity_event(finding->severity));
        json_array_append_new(json_put_array(report, "findings"), object);
    }
}

json_t *probe_report(const ProbeSource *source, const DeadlockWatch *watch) {
    SCOPED(arena_dispose) Arena arena = {0};
    Records records = records_read(&arena, source);
    CallMatcher matcher = {.records = &records};
    json_t *report = json_object(), *ranks = json_put_array(report, "ranks");
    for (int rank = 0; rank < records.count; rank++)
        json_array_append_new(ranks, report_rank(&matcher, rank));
    const Cause *cause = deadlock_watch_cause(watch);
    if (cause)
        json_object_set_new(report, "deadlock", report_cause(&records, cause));
    else
        put_vain_polling(report, &arena, &records);
    put_findings(report, &arena, &records, cause);
    return report;
}
