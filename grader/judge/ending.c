#include "judge/facts.h"

#include "base/text.h"
#include "base/units.h"

static const char *unsupported_feature(const ObservedRun *observed) {
    size_t number;
    const json_t *rank;
    json_array_foreach (facts_ranks(observed), number, rank)
        if (observed->emulated && facts_event(rank, "unsupported"))
            return facts_text(facts_event(rank, "unsupported"), "feature");
    return NULL;
}

static bool has_failed_in(const ObservedRun *observed, const char *call) {
    size_t number;
    const json_t *rank;
    json_array_foreach (facts_ranks(observed), number, rank) {
        const json_t *error = json_object_get(json_object_get(rank, "mpi"), "error");
        if (string_starts_with(facts_text(error, "text"), call))
            return true;
    }
    return false;
}

static Ruling describe_flood(Arena *arena, const ObservedRun *observed, const char *limit) {
    SCOPED(buf_dispose) Buf start = {0};
    for (size_t rank = 0; rank < json_array_size(facts_ranks(observed)) && !start.size; rank++) {
        Bytes line,
            text = evidence_get(observed->observation, evidence_stream_name(arena, false, rank));
        if (bytes_next_line(&line, &text))
            text_escape_line(&start, line, 80);
    }
    return ruling_of(arena, VERDICT_OUTPUT_LIMIT,
                     "the program printed more than the limit of %s%s%s", limit,
                     start.size ? "\nits output starts: " : "", buf_text(&start));
}

// A program that runs into one of these often crashes as well, and the limit is the cause.
static bool describe_resource_limit(Ruling *out, Arena *arena, const ObservedRun *observed) {
    const char *kind = json_get_text(observed->observation->facts, "limit");
    if (!kind || string_equal(kind, "timeout"))
        return false;
    const char *limit = facts_limit(arena, observed->observation->facts);
    if (string_equal(kind, "memory") && observed->emulated)
        *out = ruling_of(arena, VERDICT_SKIPPED,
                         "with CUDA on the CPU, device memory counts too, and the program then "
                         "needs more than the memory limit of %s; this needs a real GPU",
                         limit);
    else if (string_equal(kind, "memory"))
        *out = ruling_of(arena, VERDICT_MEMORY_LIMIT,
                         "the program used more than the memory limit of %s%s", limit,
                         observed->run->ranks > 1 ? " (all ranks together)" : "");
    else if (string_equal(kind, "output"))
        *out = describe_flood(arena, observed, limit);
    else if (string_equal(kind, "disk"))
        *out = ruling_of(arena, VERDICT_OUTPUT_LIMIT,
                         "the program wrote more files than the disk limit of %s allows", limit);
    else
        *out = ruling_of(arena, VERDICT_RUNTIME_ERROR, "the program ran into the limit of %s %s",
                         limit,
                         string_equal(kind, "open_files") ? "open files" : "processes and threads");
    return true;
}

// The emulator says when its time starts, and stops, going into blocks that keep ending.
static bool was_progressing(const ObservedRun *observed) {
    size_t number;
    const json_t *rank;
    json_array_foreach (facts_ranks(observed), number, rank)
        if (facts_state(rank, "progress"))
            return true;
    return false;
}

static Ruling describe_standstill(Arena *arena, const ObservedRun *observed) {
    const json_t *facts = observed->observation->facts;
    const json_t *deadlock = json_object_get(facts, "deadlock");
    if (!deadlock && observed->emulated && was_progressing(observed))
        return ruling_of(arena, VERDICT_SKIPPED,
                         "CUDA on the CPU is far slower than a GPU, and the kernels were still "
                         "making progress at the time limit of %s; this needs a real GPU",
                         facts_limit(arena, facts));
    SCOPED(buf_dispose) Buf message = {0};
    if (deadlock)
        buf_format(&message, "deadlock: %s", facts_text(deadlock, "cause"));
    else
        buf_format(&message, "the program was still running after the time limit of %s",
                   facts_limit(arena, facts));
    const json_t *polling = json_object_get(facts, "vain_polling");
    if (polling)
        buf_format(&message, "\nno rank could get what it was waiting or polling for: %s",
                   facts_text(polling, "cause"));
    describe_whereabouts(&message, arena, observed);
    describe_sides(&message, arena, observed, deadlock ? deadlock : polling);
    if (!deadlock && observed->emulated)
        buf_add_text(&message,
                     "\nCUDA on the CPU is far slower than a GPU, where this may end in time");
    return ruling_of(arena, deadlock ? VERDICT_DEADLOCK : VERDICT_TIMEOUT, "%s",
                     buf_text(&message));
}

Ruling judge_ending(Arena *arena, const ObservedRun *observed) {
    const json_t *facts = observed->observation->facts, *rank;
    const char *feature = unsupported_feature(observed);
    Ruling ruling;
    if (evidence_fault(observed->observation))
        return ruling_of(arena, VERDICT_INTERNAL_ERROR, "%s",
                         evidence_fault(observed->observation));
    if (feature)
        return ruling_of(arena, VERDICT_SKIPPED, NEEDS_REAL_GPU, feature);
    if (has_failed_in(observed, "MPI_Comm_spawn"))
        return ruling_of(
            arena, VERDICT_SKIPPED,
            "pargrade cannot run programs that start further ranks with MPI_Comm_spawn");
    if (observed->run->nodes && !json_object_get(facts, "limit") &&
        (has_failed_in(observed, "MPI_Win_allocate") || has_failed_in(observed, "MPI_Win_create")))
        return ruling_of(arena, VERDICT_SKIPPED,
                         "a window could not be made; on several nodes, pargrade has none in "
                         "shared memory or with MPI_THREAD_MULTIPLE");
    if (describe_resource_limit(&ruling, arena, observed) ||
        describe_first_failure(&ruling, arena, observed))
        return ruling;
    bool exited = ended_by_allowed_exit(observed);
    if (json_object_get(facts, "limit") || (json_object_get(facts, "deadlock") && !exited))
        return describe_standstill(arena, observed);
    if (exited)
        return ruling_passed();
    size_t number;
    json_array_foreach (facts_ranks(observed), number, rank)
        if (!json_object_get(rank, "status"))
            return ruling_of(arena, VERDICT_RUNTIME_ERROR,
                             "%s did not finish: another rank left early, or the program killed "
                             "its own launcher",
                             facts_who(arena, observed, number));
    if (observed->run->exit > 0)
        return ruling_of(arena, VERDICT_RUNTIME_ERROR,
                         "the program exited with code 0; expected %d", observed->run->exit);
    return ruling_passed();
}
