#include "judge/facts.h"

#include "base/text.h"

#include "model/codec.h"
#include <math.h>
#include <signal.h>
#include <string.h>

enum { QUOTED_LINES = 8, QUOTED_LINE_BYTES = 200, SEARCHED_BYTES = 8192 };

typedef struct {
    Arena *arena;
    const ObservedRun *observed;
    const json_t *rank, *mpi;
    size_t number;
    const char *who;
    Bytes complaints; // the end of its standard error
} RankEnding;

typedef struct {
    const char *text; // NULL if the rank did not fail
    double time;
    Verdict verdict;
    bool quotes_complaints;
} Failure;

static const char *place_of(const RankEnding *ending, const json_t *located) {
    return facts_place(ending->arena, ending->observed, ending->number,
                       json_get_text(located, "where"));
}

static const char *signal_words(int number) {
    switch (number) {
    case SIGSEGV:
        return "SIGSEGV, segmentation fault";
    case SIGBUS:
        return "SIGBUS, bus error";
    case SIGFPE:
        return "SIGFPE, arithmetic error";
    case SIGILL:
        return "SIGILL, illegal instruction";
    case SIGABRT:
        return "SIGABRT, abort";
    case SIGKILL:
        return "SIGKILL, killed";
    default:
        return strsignal(number);
    }
}

// glibc: "program: answer.c:14: solve: Assertion `n > 0' failed."
static const char *failed_assertion(const RankEnding *ending) {
    static const char start[] = "Assertion `", end[] = "' failed.";
    Bytes text = ending->complaints;
    const char *from = memmem(text.data, text.size, start, strlen(start));
    if (!from)
        return NULL;
    text = bytes_slice(text, (size_t)(from - text.data) + strlen(start), text.size);
    const char *to = memmem(text.data, text.size, end, strlen(end));
    return to ? text_shown(ending->arena,
                           arena_copy(ending->arena, text.data, (size_t)(to - text.data)))
              : NULL;
}

static Failure describe_crash(const RankEnding *ending, double time) {
    Arena *arena = ending->arena;
    const json_t *crash = facts_event(ending->rank, "crash");
    int number = (int)json_get_integer(ending->rank, "signal");
    const char *assertion = number == SIGABRT ? failed_assertion(ending) : NULL;
    const char *detail = facts_text(crash, "text"), *at = facts_at(arena, crash);
    const char *text =
        assertion ? arena_format(arena, "%s: assertion failed: %s (SIGABRT)",
                                 place_of(ending, crash), assertion)
                  : arena_format(arena, "%s crashed%s with signal %d (%s)%s%s", ending->who, at,
                                 number, signal_words(number), detail[0] ? ": " : "", detail);
    return (Failure){text, time, VERDICT_RUNTIME_ERROR, !assertion};
}

static Failure describe_finding(const RankEnding *ending, const Finding *finding, double time) {
    Arena *arena = ending->arena;
    const char *text = arena_format(
        arena, "%s: %s", facts_place(arena, ending->observed, ending->number, finding->where),
        finding->text);
    if (finding->other_where)
        text = arena_format(arena, "%s\n%s: %s", text, finding->other_where, finding->other_text);
    return (Failure){text, time,
                     finding->kind == FINDING_DEADLOCK ? VERDICT_DEADLOCK : VERDICT_RUNTIME_ERROR,
                     false};
}

static const char *describe_loss(const RankEnding *ending) {
    size_t number;
    const json_t *rank;
    json_array_foreach (facts_ranks(ending->observed), number, rank)
        if (json_object_get(rank, "status") && !json_get_integer(rank, "status"))
            return arena_format(ending->arena,
                                "lost contact with another rank (rank %zu had finished): ", number);
    return "lost contact with another rank: ";
}

// A worker that lost its peer can end before the peer does, so it comes after all others.
static Failure describe_exception(const RankEnding *ending, const json_t *exception, double time) {
    static const double AFTER_ALL_OTHERS = 1e12;
    bool lost_peer = json_get_bool(exception, "lost_peer");
    bool is_full = json_get_bool(exception, "out_of_memory");
    const char *text = arena_format(ending->arena, "%s: %s%s", place_of(ending, exception),
                                    lost_peer ? describe_loss(ending)
                                    : is_full ? "out of memory: "
                                              : "",
                                    facts_text(exception, "text"));
    return (Failure){text, lost_peer ? time + AFTER_ALL_OTHERS : time,
                     is_full ? VERDICT_MEMORY_LIMIT : VERDICT_RUNTIME_ERROR,
                     !lost_peer && !json_get_bool(exception, "says_all")};
}

static bool is_allowed(const Run *run, int64_t status) {
    return run->exit == ANY_EXIT || run->exit == status;
}

static bool is_allowed_abort(const Run *run, const json_t *mpi) {
    const json_t *code = json_object_get(json_object_get(mpi, "error"), "abort_code");
    return code && run->exit != 0 && is_allowed(run, json_integer_value(code) & 0xFF);
}

bool ended_by_allowed_exit(const ObservedRun *observed) {
    size_t number;
    const json_t *rank;
    json_array_foreach (facts_ranks(observed), number, rank) {
        int64_t status = json_get_integer(rank, "status");
        if ((status && is_allowed(observed->run, status)) ||
            is_allowed_abort(observed->run, json_object_get(rank, "mpi")))
            return true;
    }
    return false;
}

static bool another_uses_mpi(const ObservedRun *observed) {
    size_t number;
    const json_t *rank;
    json_array_foreach (facts_ranks(observed), number, rank)
        if (json_get_bool(json_object_get(rank, "mpi"), "init_entered"))
            return true;
    return false;
}

static const char *describe_exit(const RankEnding *ending) {
    Arena *arena = ending->arena;
    const Run *run = ending->observed->run;
    int status = (int)json_get_integer(ending->rank, "status");
    if (status && !is_allowed(run, status))
        return arena_format(arena, "%s exited with code %d%s%s", ending->who, status,
                            facts_at(arena, facts_event(ending->rank, "exit")),
                            run->exit ? arena_format(arena, "; expected %d", run->exit) : "");
    if (status || run->exit != 0 || json_get_bool(ending->mpi, "damaged"))
        return NULL;
    if (json_get_bool(ending->mpi, "initialized") && !json_get_bool(ending->mpi, "finalized"))
        return arena_format(arena, "%s exited without calling MPI_Finalize", ending->who);
    if (!json_get_bool(ending->mpi, "init_entered") && another_uses_mpi(ending->observed))
        return arena_format(arena, "%s exited without calling MPI_Init, in which the others wait",
                            ending->who);
    return NULL;
}

static Failure describe_rank(const RankEnding *ending) {
    Arena *arena = ending->arena;
    Finding finding = finding_from_json(facts_event(ending->rank, "finding"), false);
    const json_t *error = json_object_get(ending->mpi, "error");
    double time = json_get_number(ending->rank, "time");
    if (finding.kind != FINDING_NONE)
        return describe_finding(ending, &finding, time);
    if (is_allowed_abort(ending->observed->run, ending->mpi))
        return (Failure){0};
    if (error)
        return (Failure){
            arena_format(arena, "%s: %s", place_of(ending, error), facts_text(error, "text")),
            json_get_number(error, "time"), VERDICT_RUNTIME_ERROR,
            json_object_get(error, "abort_code") != NULL};
    if (json_object_get(ending->rank, "signal"))
        return describe_crash(ending, time);
    const json_t *exception = facts_event(ending->rank, "exception");
    if (exception && describe_exit(ending))
        return describe_exception(ending, exception, time);
    if (json_object_get(ending->rank, "status"))
        return (Failure){describe_exit(ending), time, VERDICT_RUNTIME_ERROR, true};
    return (Failure){0};
}

// Open MPI frames its own notices with lines of dashes, and starts others with "***".
static void quote_complaints(Buf *out, const RankEnding *ending) {
    Strings lines = {0};
    bool in_notice = false;
    for (Bytes line, rest = ending->complaints; bytes_next_line(&line, &rest);) {
        bool frame = ending->mpi && line.size >= 70 && bytes_start_with(line, "----------------");
        in_notice = in_notice != frame;
        if (frame || in_notice || !bytes_trim(line).size ||
            (ending->mpi && bytes_start_with(line, "*** ") && bytes_contain(line, "MPI")))
            continue;
        Buf shown = {0};
        text_escape(&shown, line, QUOTED_LINE_BYTES);
        *VEC_ADD(ending->arena, &lines) = buf_finish(&shown, ending->arena);
    }
    if (lines.count)
        buf_format(out, "\nits standard error%s:", lines.count > QUOTED_LINES ? " ends" : "");
    for (size_t i = lines.count > QUOTED_LINES ? lines.count - QUOTED_LINES : 0; i < lines.count;
         i++)
        buf_format(out, "\n  %s", lines.items[i]);
}

static RankEnding ending_of(Arena *arena, const ObservedRun *observed, size_t number) {
    const json_t *rank = json_array_get(facts_ranks(observed), number);
    Bytes said = evidence_get(observed->observation, evidence_stream_name(arena, true, number));
    return (RankEnding){
        arena,
        observed,
        rank,
        json_object_get(rank, "mpi"),
        number,
        facts_who(arena, observed, number),
        bytes_slice(said, said.size > SEARCHED_BYTES ? said.size - SEARCHED_BYTES : 0, said.size)};
}

bool describe_first_failure(Ruling *out, Arena *arena, const ObservedRun *observed) {
    Failure first = {.time = INFINITY};
    size_t culprit = 0, others = 0;
    for (size_t number = 0; number < json_array_size(facts_ranks(observed)); number++) {
        RankEnding ending = ending_of(arena, observed, number);
        Failure failure = describe_rank(&ending);
        if (!failure.text)
            continue;
        others += first.text != NULL;
        if (failure.time < first.time) {
            first = failure;
            culprit = number;
        }
    }
    if (!first.text)
        return false;
    SCOPED(buf_dispose) Buf message = {0};
    buf_add_text(&message, first.text);
    if (others && first.verdict != VERDICT_DEADLOCK)
        buf_format(&message, "\n%zu other rank%s failed after it", others, text_plural(others));
    RankEnding ending = ending_of(arena, observed, culprit);
    if (first.quotes_complaints)
        quote_complaints(&message, &ending);
    *out = ruling_of(arena, first.verdict, "%s", buf_text(&message));
    return true;
}
