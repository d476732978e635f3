// Limits that the sandbox's meter does not see, because they only refuse a request.
#include "execute/observe.h"

#include <sys/resource.h>

static const json_t *first_refusal(const json_t *facts) {
    size_t number, index;
    const json_t *rank, *event;
    json_array_foreach (json_object_get(facts, "ranks"), number, rank) {
        json_array_foreach (json_object_get(rank, "events"), index, event)
            if (string_equal(json_get_text(event, "event"), "refused"))
                return event;
    }
    return NULL;
}

// A box inherits the hard limits of whoever started pargrade, and cannot raise them.
static bool check_inherited_limits(const Limits *limits, int threads, Error *error) {
    const struct {
        int resource;
        char flag;
        double needed;
    } kinds[] = {{RLIMIT_AS, 'v', (double)limits->memory},
                 {RLIMIT_DATA, 'd', (double)limits->memory},
                 {RLIMIT_FSIZE, 'f', (double)limits->disk},
                 {RLIMIT_CPU, 't', limits->timeout * threads}};
    struct rlimit limit;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (getrlimit(kinds[i].resource, &limit) == 0 && (double)limit.rlim_max < kinds[i].needed)
            return fail(error,
                        "the program failed, and `ulimit -H%c` allows it less than the task does; "
                        "raise that limit for pargrade, or lower the task's",
                        kinds[i].flag);
    return true;
}

static void put_limit(json_t *facts, const char *kind, double value) {
    json_put_text(facts, "limit", kind);
    json_put_number(facts, "limit_value", value);
}

bool observe_refusals(json_t *facts, const Box *box, const RunOrder *order, Error *error) {
    if (json_get_bool(facts, "clean") || json_object_get(facts, "limit"))
        return true;
    const Limits *limits = &box->limits;
    const json_t *refusal = first_refusal(facts);
    const char *what = json_get_text(refusal, "name");
    double amount = json_get_number(refusal, "amount");
    bool shared = string_equal(what, "shared_memory"), disk = string_equal(what, "disk");
    // Without isolation the folders are the machine's, and may have less room than the task allows.
    if ((shared || disk) && box->site->unsandboxed &&
        amount <= (double)(shared ? limits->memory : limits->disk))
        return fail(error, "this machine's %s had no room for the program; make room there",
                    shared ? "/dev/shm" : "temporary folder");
    if (shared)
        put_limit(facts, "memory", (double)limits->memory);
    else if (disk)
        put_limit(facts, "disk", (double)limits->disk);
    else if (string_equal(what, "open_files"))
        put_limit(facts, "open_files", amount);
    else if (!order->may_fail && !json_object_get(facts, "deadlock"))
        return check_inherited_limits(limits, order->threads, error);
    return true;
}
