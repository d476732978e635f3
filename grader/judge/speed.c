#include "judge/count.h"

#include "base/text.h"

#include <math.h>

// Launches vary by about this much, so a shorter time cannot be told from none.
static const double SHORTEST_TIME = 0.01;
static const double SHORTEST_REFERENCE_TIME = 0.05;
// A kernel that does nothing takes about a fiftieth of this.
static const double SHORTEST_REFERENCE_GPU_TIME = 1e-4;

static double share_on_scale(const Speed *speed, double measure) {
    const SpeedMark *marks = speed->scale.items;
    for (size_t i = 0; i < speed->scale.count; i++) {
        if (measure > marks[i].measure)
            continue;
        if (i == 0)
            return marks[0].share;
        double along = (measure - marks[i - 1].measure) / (marks[i].measure - marks[i - 1].measure);
        return marks[i - 1].share + along * (marks[i].share - marks[i - 1].share);
    }
    return marks[speed->scale.count - 1].share;
}

// In whole percent.
static double marks_on_scale(const Speed *speed, double measure) {
    return round(100 * share_on_scale(speed, measure)) / 100;
}

static const char *describe_scale(Arena *arena, const Speed *speed) {
    Buf text = {0};
    VEC_EACH (mark, &speed->scale)
        buf_format(&text, "%s%g earns %g%%", text.size ? ", " : "", mark->measure,
                   100 * mark->share);
    return buf_finish(&text, arena);
}

static const char *describe_rate(Arena *arena, const Speed *speed, double seconds) {
    static const char *const prefixes[] = {"", "k", "M", "G", "T", "P"};
    if (!speed->work_unit || seconds <= 0)
        return "";
    double rate = speed->work / seconds;
    size_t prefix = 0;
    for (; rate >= 9999.5 && prefix + 1 < COUNT_OF(prefixes); prefix++)
        rate /= 1000;
    return arena_format(arena, "%.4g %s%s/s: ", rate, prefixes[prefix], speed->work_unit);
}

static Ruling award(Arena *arena, const Speed *speed, double measure, double seconds,
                    const char *text) {
    double share = marks_on_scale(speed, measure);
    text = arena_format(arena, "%s%s", describe_rate(arena, speed, seconds), text);
    Ruling ruling = share >= 1 ? ruling_of(arena, VERDICT_PASSED, "%s", text)
                               : ruling_of(arena, VERDICT_TOO_SLOW,
                                           "%s earns %g%% of the points\nthe scale: %s", text,
                                           100 * share, describe_scale(arena, speed));
    ruling.share = share;
    ruling.seconds = seconds;
    return ruling;
}

static const char *describe_host_work(Arena *arena, const json_t *timing) {
    double host = json_get_number(timing, "host_seconds");
    return host > 0 ? arena_format(arena, ", with %.3f ms of extra work on the CPU,", 1e3 * host)
                    : "";
}

static Ruling too_little_time(Arena *arena, const Run *run, const char *program) {
    return ruling_of(arena, VERDICT_INTERNAL_ERROR,
                     "%s takes under %g s beyond its launch, too little to time; "
                     "give the test \"%s\" a larger input",
                     program, SHORTEST_REFERENCE_TIME, run->test);
}

static Ruling judge_gpu_speed(Arena *arena, const Run *run, const json_t *timing) {
    double seconds = json_get_number(timing, "seconds");
    double yardstick = json_get_number(timing, "yardstick_seconds");
    if (yardstick < SHORTEST_REFERENCE_GPU_TIME)
        return ruling_of(arena, VERDICT_INTERNAL_ERROR,
                         "the reference keeps the GPU busy for under %g ms, too little to time; "
                         "give the test \"%s\" a larger input",
                         1e3 * SHORTEST_REFERENCE_GPU_TIME, run->test);
    return award(arena, run->speed, seconds / yardstick, seconds,
                 arena_format(arena,
                              "%.2f times the reference's GPU time (%.3f ms%s against %.3f ms)",
                              seconds / yardstick, 1e3 * seconds, describe_host_work(arena, timing),
                              1e3 * yardstick));
}

static Ruling judge_speed(Arena *arena, const Run *run, const json_t *timing) {
    const Speed *speed = run->speed;
    double seconds = fmax(json_get_number(timing, "seconds"), SHORTEST_TIME);
    double yardstick = fmax(json_get_number(timing, "yardstick_seconds"), SHORTEST_TIME);
    int cores = run->ranks * run->threads;
    double measure = yardstick / seconds;
    const char *text;
    if (speed->by == SPEED_BY_REFERENCE) {
        if (yardstick < SHORTEST_REFERENCE_TIME)
            return too_little_time(arena, run, "the reference");
        measure = seconds / yardstick;
        text = arena_format(arena, "%.2f times the reference's time (%.3f s against %.3f s)",
                            measure, seconds, yardstick);
    } else if (speed->by == SPEED_BY_WEAK) {
        text = arena_format(arena,
                            "a weak efficiency of %.2f on %d cores (%.3f s against %.3f s for one "
                            "share on one)",
                            measure, cores, seconds, yardstick);
    } else {
        text = arena_format(arena, "a speed-up of %.2f on %d cores (%.3f s against %.3f s on one)",
                            measure, cores, seconds, yardstick);
        if (speed->by == SPEED_BY_EFFICIENCY) {
            measure /= cores;
            text = arena_format(arena, "an efficiency of %.2f, from %s", measure, text);
        }
    }
    return award(arena, speed, measure, seconds, text);
}

Ruling judge_counted_speed(Arena *arena, const Run *run, const RunCount *count) {
    int workers = run->ranks * run->threads;
    const char *shape = run->gpus           ? ""
                        : run->threads == 1 ? arena_format(arena, " on %d rank%s", workers,
                                                           text_plural((size_t)workers))
                                            : arena_format(arena, " on %d threads", workers);
    bool is_weak = run_scales_weakly(run);
    double measure = counted_measure(count, run_shares(run));
    return award(arena, run->speed, measure, 0,
                 arena_format(arena, "a counted %s of %.2f%s",
                              is_weak ? "weak efficiency" : "speed-up", measure, shape));
}

// The reference's own speed-up shows whether the scale can be reached on this machine.
static Ruling judge_against_serial(Arena *arena, const Run *run, const json_t *timing) {
    double serial = json_get_number(timing, "serial_seconds");
    bool on_gpu = json_get_bool(timing, "on_gpu");
    double shortest = on_gpu ? SHORTEST_REFERENCE_GPU_TIME : SHORTEST_TIME;
    double seconds = fmax(json_get_number(timing, "seconds"), shortest);
    double reference = fmax(json_get_number(timing, "yardstick_seconds"), shortest);
    if (serial < SHORTEST_REFERENCE_TIME)
        return too_little_time(arena, run, "the serial program");
    const char *time = on_gpu ? arena_format(arena, "%.3f ms of GPU time%s", 1e3 * seconds,
                                             describe_host_work(arena, timing))
                              : arena_format(arena, "%.3f s", seconds);
    Ruling ruling =
        award(arena, run->speed, serial / seconds, seconds,
              arena_format(arena, "a speed-up of %.2f over the serial program (%s against %.3f s)",
                           serial / seconds, time, serial));
    if (ruling.share < 1 && marks_on_scale(run->speed, serial / reference) < 1)
        return ruling_of(
            arena, VERDICT_INTERNAL_ERROR,
            "the reference itself has a speed-up of only %.2f over the serial program "
            "here, short of full marks; fit the scale of the test \"%s\" to this machine",
            serial / reference, run->test);
    return ruling;
}

static Ruling judge_cadence(Arena *arena, const Speed *speed, const json_t *facts) {
    const json_t *batches = json_object_get(facts, "batches");
    double seconds = json_get_number(batches, "at_least");
    double reference = json_get_number(json_object_get(facts, "timing"), "yardstick_seconds");
    int answered = (int)json_get_integer(batches, "answered");
    if (json_get_bool(batches, "rewritten"))
        return ruling_of(arena, VERDICT_RULE_VIOLATION,
                         "the program changed output that it had already printed");
    if (answered < json_get_integer(batches, "count"))
        return ruling_of(arena, VERDICT_RULE_VIOLATION,
                         "the program ended without answering batch %d after it was given",
                         answered + 1);
    Ruling ruling = award(
        arena, speed, seconds / speed->every, json_get_number(facts, "seconds"),
        arena_format(
            arena,
            "%.2f times the cadence (batch %d, the slowest, took %.0f to %.0f ms against %g ms)",
            seconds / speed->every, (int)json_get_integer(batches, "slowest"), 1e3 * seconds,
            1e3 * json_get_number(batches, "at_most"), 1e3 * speed->every));
    if (ruling.share < 1 && share_on_scale(speed, reference / speed->every) < 1)
        return ruling_of(arena, VERDICT_INTERNAL_ERROR,
                         "the reference itself takes %.0f ms for a batch here, against %g ms; "
                         "grade again when the machine is quiet, or give the test a longer cadence",
                         1e3 * reference, 1e3 * speed->every);
    return ruling;
}

// A program that waits for more input before it answers fails only when it is fed.
static const char *describe_manner(Arena *arena, const json_t *facts) {
    const json_t *batches = json_object_get(facts, "batches");
    if (batches)
        return arena_format(arena,
                            ", with %d of %d batches answered and each line of input held back "
                            "until the one before was",
                            (int)json_get_integer(batches, "answered"),
                            (int)json_get_integer(batches, "count"));
    return json_get_bool(facts, "is_yardstick") ? " on one core" : "";
}

static Ruling judge_timing(Arena *arena, const Run *run, const json_t *facts) {
    const json_t *timing = json_object_get(facts, "timing");
    if (run->speed->by == SPEED_BY_CADENCE)
        return judge_cadence(arena, run->speed, facts);
    if (run->speed->by == SPEED_BY_SERIAL)
        return judge_against_serial(arena, run, timing);
    return json_get_bool(timing, "on_gpu") ? judge_gpu_speed(arena, run, timing)
                                           : judge_speed(arena, run, timing);
}

Ruling judge_timed_run(Arena *arena, const Run *run, const Evidence *timed,
                       const Ruling *correctness) {
    if (correctness->verdict == VERDICT_PASSED && json_object_get(timed->facts, "timing")) {
        Ruling ruling = judge_timing(arena, run, timed->facts);
        ruling.warnings = correctness->warnings;
        return ruling;
    }
    if (correctness->verdict == VERDICT_PASSED || evidence_contended(timed))
        return ruling_of(arena, VERDICT_INTERNAL_ERROR,
                         "the timing could not be finished; grade again when the machine is quiet");
    return ruling_of(arena, correctness->verdict, "when it was timed%s: %s",
                     describe_manner(arena, timed->facts), correctness->message);
}
