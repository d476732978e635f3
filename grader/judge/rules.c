#include "judge/facts.h"

#include "base/units.h"

#include <fnmatch.h>
#include <inttypes.h>

#define KERNEL_LAUNCH "<<<>>>"

bool judge_sees_calls_of(const char *name) {
    return string_starts_with(name, "MPI_") || string_starts_with(name, "cuda") ||
           string_starts_with(name, "nccl");
}

bool judge_needs_calls(const Run *run) {
    return run->require.count || run->forbid.count || run->require_kernel;
}

typedef struct {
    const json_t *by_student, *by_scaffold;
    bool in_doubt; // there was a call that could not be traced to anyone
} Calls;

static void look_through(Calls *calls, const json_t *list, const char *pattern) {
    size_t index;
    const json_t *call;
    json_array_foreach (list, index, call) {
        const char *name = json_get_text(call, "name"), *by = json_get_text(call, "by");
        if (!name || fnmatch(pattern, name, 0) != 0)
            continue;
        if (string_equal(by, "student") && !calls->by_student)
            calls->by_student = call;
        if (string_equal(by, "scaffold"))
            calls->by_scaffold = call;
        calls->in_doubt = calls->in_doubt || !by;
    }
}

static Calls find_calls(const ObservedRun *observed, const char *pattern) {
    Calls calls = {0};
    size_t number;
    const json_t *rank;
    json_array_foreach (facts_ranks(observed), number, rank) {
        const json_t *mpi = json_object_get(rank, "mpi");
        look_through(&calls, json_object_get(mpi, "calls"), pattern);
        look_through(&calls, json_object_get(rank, "events"), pattern);
    }
    return calls;
}

static const json_t *find_use(const ObservedRun *observed, const char *name) {
    size_t index;
    const json_t *use;
    json_array_foreach (json_object_get(observed->build_facts, "uses"), index, use)
        if (string_equal(json_get_text(use, "name"), name))
            return use;
    return NULL;
}

// Each check below adds a line for a broken rule, and returns false if it cannot tell.

// A call that a test forbids may well stand in a branch for another, which a self-test may lack.
static bool check_forbidden(Buf *out, Arena *arena, const ObservedRun *observed, const char *name) {
    Calls calls = find_calls(observed, name);
    const json_t *call = calls.by_student, *use = find_use(observed, name);
    bool everywhere = strings_contain(&observed->task->forbid, name);
    if (call || (use && (everywhere || !judge_sees_calls_of(name))))
        buf_format(out, "%s is forbidden in this %s, but is %s%s\n",
                   facts_text(call ? call : use, "name"), everywhere ? "task" : "test",
                   call ? "called" : "used", facts_at(arena, call ? call : use));
    return !calls.in_doubt;
}

static bool check_required(Buf *out, const ObservedRun *observed, const char *name) {
    bool kernel = string_equal(name, KERNEL_LAUNCH);
    if (!kernel && !judge_sees_calls_of(name)) {
        if (!find_use(observed, name))
            buf_format(out, "%s is required, but your code does not use it\n", name);
        return true;
    }
    Calls calls = find_calls(observed, name);
    if (calls.by_student)
        return true;
    // As in a stripped program: the call was made, and only the student's text is known to have it.
    if (calls.in_doubt)
        return !calls.by_scaffold && (kernel || find_use(observed, name));
    if (kernel)
        buf_add_text(out, "the work must be done on the GPU, but your code launched no kernel\n");
    else
        buf_format(out, "%s is required, but your code never called it in this run%s\n", name,
                   calls.by_scaffold ? " (the scaffold's calls do not count)" : "");
    return true;
}

static bool some_record_says(const ObservedRun *observed, const char *key, bool value) {
    size_t number;
    const json_t *rank;
    json_array_foreach (facts_ranks(observed), number, rank) {
        const json_t *fact = json_object_get(json_object_get(rank, "mpi"), key);
        if (fact && json_is_true(fact) == value)
            return true;
    }
    return false;
}

static bool was_sent(const ObservedRun *observed, int64_t size) {
    size_t number, index;
    const json_t *rank, *sent;
    json_array_foreach (facts_ranks(observed), number, rank) {
        const json_t *mpi = json_object_get(rank, "mpi");
        json_array_foreach (json_object_get(mpi, "sizes"), index, sent)
            if (json_integer_value(sent) == size)
                return true;
    }
    return false;
}

// The least size above `floor` that any rank sent; -1 if there is none.
static int64_t next_size_sent(const ObservedRun *observed, int64_t floor) {
    int64_t next = -1;
    size_t number, index;
    const json_t *rank, *sent;
    json_array_foreach (facts_ranks(observed), number, rank)
        json_array_foreach (json_object_get(json_object_get(rank, "mpi"), "sizes"), index, sent)
            if (json_integer_value(sent) > floor && (next < 0 || json_integer_value(sent) < next))
                next = json_integer_value(sent);
    return next;
}

static void describe_sizes_sent(Buf *out, const ObservedRun *observed) {
    enum { NAMED_SIZES = 8 };
    int64_t size = next_size_sent(observed, -1);
    if (size < 0) {
        buf_add_text(out, "the ranks sent nothing point to point, and collectives do not count\n");
        return;
    }
    buf_format(out, "the messages sent had %" PRId64, size);
    size = next_size_sent(observed, size);
    for (int named = 1; size >= 0 && named < NAMED_SIZES; named++) {
        int64_t next = next_size_sent(observed, size);
        buf_format(out, "%s%" PRId64, next < 0 ? " or " : ", ", size);
        size = next;
    }
    buf_add_text(out, size < 0 ? " bytes\n" : " or more bytes\n");
}

// Unless it is `exact`, the true total may be larger.
static bool check_bounds(Buf *out, const char *what, int64_t total, bool exact, int64_t least,
                         int64_t most) {
    if (!exact && (total < least || total <= most))
        return false;
    if (total < least || (most >= 0 && total > most))
        buf_format(out, "the ranks sent %" PRId64 " %s point to point; this test %s %" PRId64 "\n",
                   total, what, total < least ? "needs at least" : "allows at most",
                   total < least ? least : most);
    return true;
}

static bool check_traffic(Buf *out, const ObservedRun *observed, const Traffic *traffic) {
    int64_t messages = 0, bytes = 0;
    size_t number;
    const json_t *rank;
    bool named_idle_rank = false;
    json_array_foreach (facts_ranks(observed), number, rank) {
        const json_t *mpi = json_object_get(rank, "mpi");
        bool took_part = json_get_integer(mpi, "messages_sent") ||
                         json_get_integer(mpi, "messages_received") ||
                         json_get_integer(mpi, "collectives");
        // The counts come from inside the sandbox and may be anything.
        if (__builtin_add_overflow(messages, json_get_integer(mpi, "messages_sent"), &messages) ||
            __builtin_add_overflow(bytes, json_get_integer(mpi, "bytes_sent"), &bytes))
            messages = bytes = INT64_MAX;
        if (traffic->every_rank && !took_part && observed->run->ranks > 1 && !named_idle_rank) {
            buf_format(out, "every rank must take part, but rank %zu neither sent nor received\n",
                       number);
            named_idle_rank = true;
        }
    }
    bool sure = true, exact = !some_record_says(observed, "sends_uncounted", true);
    VEC_EACH (size, &traffic->sizes) {
        if (was_sent(observed, *size))
            continue;
        if (some_record_says(observed, "sizes_complete", false)) {
            sure = false;
            continue;
        }
        buf_format(out, "a message of %" PRId64 " bytes is required, but none was sent; ", *size);
        describe_sizes_sent(out, observed);
    }
    sure &= check_bounds(out, "messages", messages, exact, traffic->min_messages,
                         traffic->max_messages);
    sure &= check_bounds(out, "bytes", bytes, exact, traffic->min_bytes, traffic->max_bytes);
    return sure;
}

static bool lacks_events(const ObservedRun *observed) {
    size_t number;
    const json_t *rank;
    json_array_foreach (facts_ranks(observed), number, rank)
        if (json_get_bool(rank, "events_cut"))
            return true;
    return false;
}

const char *describe_broken_rules(Buf *out, Arena *arena, const ObservedRun *observed,
                                  bool finished) {
    const Run *run = observed->run;
    const char *unchecked = NULL;
    VEC_EACH (name, &run->forbid)
        if (!check_forbidden(out, arena, observed, *name))
            unchecked = arena_format(arena, "whose code called %s, which is forbidden", *name);
    if (!finished)
        return unchecked;
    // What such a record does not show may have happened all the same.
    if (lacks_events(observed))
        return "all that its observers found";
    if ((judge_needs_calls(run) || run->traffic) && some_record_says(observed, "damaged", true))
        return "the rules for MPI calls";
    VEC_EACH (name, &run->require)
        if (!check_required(out, observed, *name))
            unchecked = arena_format(arena, "whose code called %s, which is required", *name);
    if (run->require_kernel && !check_required(out, observed, KERNEL_LAUNCH))
        unchecked = "whose code launched a kernel";
    if (run->traffic && !check_traffic(out, observed, run->traffic))
        unchecked = "the messages that the ranks sent";
    return unchecked;
}
