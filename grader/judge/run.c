#include "judge/facts.h"

#include "base/text.h"
#include "base/units.h"

#include <string.h>

enum { NAMED_FILES = 5, CHECKER_MESSAGE_BYTES = 4096 };

static Ruling describe_absent_file(Arena *arena, const char *file, const json_t *facts) {
    const char *state =
        json_get_text(json_object_get(facts, "files"), evidence_file_name(arena, file));
    if (string_equal(state, "too large"))
        return ruling_of(arena, VERDICT_OUTPUT_LIMIT, "%s is larger than the output limit of %s",
                         file, format_size(arena, (size_t)json_get_integer(facts, "file_limit")));
    if (string_equal(state, "irregular"))
        return ruling_of(arena, VERDICT_WRONG_ANSWER,
                         "%s is a link or some other thing, not a regular file", file);
    SCOPED(buf_dispose) Buf others = {0};
    size_t index;
    const json_t *name;
    json_array_foreach (json_object_get(facts, "written"), index, name)
        if (index < NAMED_FILES)
            buf_format(&others, "%s%s", index ? ", " : "; it wrote ", json_string_value(name));
    return ruling_of(arena, VERDICT_WRONG_ANSWER, "the program did not write %s%s", file,
                     buf_text(&others));
}

bool judge_subject(Buf *out, Ruling *problem, Arena *arena, const Expectation *expectation,
                   const Evidence *observation) {
    if (expectation->file) {
        Bytes content;
        if (!evidence_find(&content, observation, evidence_file_name(arena, expectation->file))) {
            *problem = describe_absent_file(arena, expectation->file, observation->facts);
            return false;
        }
        buf_add(out, content);
        return true;
    }
    size_t ranks = json_array_size(json_object_get(observation->facts, "ranks"));
    for (size_t rank = 0; rank < ranks; rank++) {
        Bytes text = evidence_get(observation,
                                  evidence_stream_name(arena, expectation->standard_error, rank));
        if (!text.size || (expectation->rank != ALL_RANKS && (size_t)expectation->rank != rank))
            continue;
        buf_end_line(out);
        buf_add(out, text);
    }
    return true;
}

static const char *subject_prefix(Arena *arena, const Expectation *expectation) {
    const char *stream = expectation->standard_error ? "standard error" : "output";
    if (expectation->file)
        return arena_format(arena, "%s: ", expectation->file);
    if (expectation->rank != ALL_RANKS)
        return arena_format(arena, "%s of rank %d: ", stream, expectation->rank);
    return expectation->standard_error ? "standard error: " : "";
}

static Ruling judge_by_checker(Arena *arena, const Expectation *expectation,
                               const Evidence *check) {
    bool accepted = json_get_bool(check->facts, "accepted");
    double share = accepted;
    Bytes written;
    if (expectation->partial && evidence_find(&written, check, "multiplier")) {
        written = bytes_trim(written);
        const char *number = arena_copy(arena, written.data, written.size);
        if (!parse_number(&share, number) || share < 0 || share > 1 || (share == 1 && !accepted))
            return ruling_of(arena, VERDICT_INTERNAL_ERROR,
                             "the checker %s wrote \"%s\" to score_multiplier.txt; it must be a "
                             "number from 0 to 1, and less than 1 for an output that it rejects",
                             expectation->checker->source.name, text_shown(arena, number));
    }
    if (share == 1)
        return ruling_passed();
    SCOPED(buf_dispose) Buf message = {0};
    Bytes said = bytes_trim(evidence_get(check, "message"));
    const char *usual = share > 0 ? "the checker accepted it in part" : "the checker rejected it";
    text_escape(&message, said.size ? said : bytes_of(usual), CHECKER_MESSAGE_BYTES);
    Ruling ruling = ruling_of(arena, VERDICT_WRONG_ANSWER, "%s", buf_text(&message));
    ruling.share = share;
    return ruling;
}

Ruling judge_by_matching(Arena *arena, const Expectation *expectation, Bytes expected,
                         Bytes subject) {
    SCOPED(buf_dispose) Buf message = {0};
    const MatchOptions *options = &expectation->options;
    MatchOutcome outcome = match_output(&message, expectation->kind, expected, subject, options);
    if (outcome == MATCH_HOLDS)
        return ruling_passed();
    if (outcome == MATCH_UNDECIDED)
        return ruling_of(arena, VERDICT_INTERNAL_ERROR, "%s", buf_text(&message));
    MatchCount count = {0, 1};
    if (expectation->partial && !match_count(&count, expected, subject, options))
        return ruling_of(arena, VERDICT_INTERNAL_ERROR,
                         "counting what is right ran into the limit on work; simplify the table's "
                         "patterns, or give each row a plain cell that tells it from the others");
    if (count.right)
        buf_format(&message, "right: %zu of %zu %s", count.right, count.all,
                   options->any_order ? "rows" : "cells");
    Ruling ruling = ruling_of(arena, VERDICT_WRONG_ANSWER, "%s", buf_text(&message));
    ruling.share = (double)count.right / (double)count.all;
    return ruling;
}

static Ruling judge_expectation(Arena *arena, const Expectation *expectation,
                                const Standard *standard, const Evidence *observation) {
    SCOPED(buf_dispose) Buf subject = {0};
    Ruling ruling;
    if (standard->fault)
        return ruling_of(arena, VERDICT_INTERNAL_ERROR, "%s", standard->fault);
    if (!judge_subject(&subject, &ruling, arena, expectation, observation))
        return ruling;
    ruling = standard->checker ? judge_by_checker(arena, expectation, standard->checker)
                               : standard->comparison;
    if (ruling.verdict != VERDICT_PASSED)
        ruling.message =
            arena_format(arena, "%s%s", subject_prefix(arena, expectation), ruling.message);
    return ruling;
}

static void add_paragraph(Buf *message, const char *text, bool first_line_only) {
    if (!text[0])
        return;
    buf_end_line(message);
    buf_add(message, (Bytes){text, first_line_only ? strcspn(text, "\n") : strlen(text)});
}

static void note_unmet(Provenance *provenance, const ObservedRun *observed, size_t index) {
    const Expectation *expectation = &observed->run->expectations.items[index];
    const Standard *standard = &observed->standards[index];
    if (provenance->unmet || expectation->checker ||
        (expectation->kind != MATCH_TABLE && expectation->kind != MATCH_TEXT))
        return;
    provenance->unmet = index + 1;
    provenance->standard = judge_standard_digest(expectation, standard->expected);
    provenance->origin = standard->origin;
}

// The mean of the partial expectations' shares, if the others hold. One that is undecided is taken
// to hold.
static double output_share(const Run *run, const Ruling *rulings) {
    double sum = 0, count = 0;
    for (size_t i = 0; i < run->expectations.count; i++) {
        double share = verdict_is_final(rulings[i].verdict) ? rulings[i].share : 1;
        if (run->expectations.items[i].partial) {
            sum += share;
            count++;
        } else if (share < 1) {
            return 0;
        }
    }
    return count ? sum / count : 1;
}

// A failure that leaves no points settles it, whatever became of the other expectations.
static Ruling judge_output(Provenance *provenance, Arena *arena, const ObservedRun *observed) {
    Ruling undecided = ruling_passed();
    Verdict verdict = VERDICT_PASSED;
    SCOPED(buf_dispose) Buf message = {0};
    Ruling *rulings = arena_alloc(arena, observed->run->expectations.count * sizeof *rulings);
    for (size_t i = 0; i < observed->run->expectations.count; i++) {
        Ruling one = rulings[i] = judge_expectation(arena, &observed->run->expectations.items[i],
                                                    &observed->standards[i], observed->observation);
        if (one.verdict == VERDICT_INTERNAL_ERROR && undecided.verdict == VERDICT_PASSED)
            undecided = one;
        if (one.verdict == VERDICT_INTERNAL_ERROR || one.verdict == VERDICT_PASSED)
            continue;
        note_unmet(provenance, observed, i);
        add_paragraph(&message, one.message, verdict != VERDICT_PASSED);
        verdict = verdict == VERDICT_PASSED ? one.verdict : verdict;
    }
    double share = output_share(observed->run, rulings);
    if (verdict == VERDICT_PASSED || (share > 0 && undecided.verdict != VERDICT_PASSED))
        return undecided;
    Ruling ruling = ruling_of(arena, verdict, "%s", buf_text(&message));
    ruling.share = share;
    return ruling;
}

// That nothing unwanted was printed says little about a program that did not get to its end.
static bool expects_some_output(const Run *run) {
    VEC_EACH (expectation, &run->expectations)
        if (expectation->checker || expectation->kind != MATCH_NOT_REGEX)
            return true;
    return false;
}

static bool made_any_output(Arena *arena, const ObservedRun *observed) {
    for (size_t rank = 0; rank < json_array_size(facts_ranks(observed)); rank++)
        if (evidence_get(observed->observation, evidence_stream_name(arena, false, rank)).size)
            return true;
    return json_object_get(observed->observation->facts, "written") != NULL;
}

// A cause comes before its effect, but a run that was stopped says so first.
static void add_ending(Buf *message, const Ruling *ending, const MpiFindings *mpi, bool is_wrong) {
    bool was_stopped = ending->verdict != VERDICT_RUNTIME_ERROR;
    add_paragraph(message, was_stopped ? ending->message : "", false);
    VEC_EACH (error, &mpi->errors)
        add_paragraph(message, *error, false);
    add_paragraph(message, was_stopped ? "" : ending->message, false);
    if (is_wrong && !mpi->errors.count && mpi->suspicion)
        add_paragraph(message, mpi->suspicion, false);
}

static bool has_finding(const ObservedRun *observed) {
    size_t number;
    const json_t *rank;
    json_array_foreach (facts_ranks(observed), number, rank)
        if (facts_event(rank, "finding"))
            return true;
    return false;
}

Ruling judge_run(Arena *arena, const ObservedRun *observed) {
    const Run *run = observed->run;
    Ruling ending = judge_ending(arena, observed);
    if (!verdict_is_final(ending.verdict))
        return ending;
    for (size_t i = 0; i < run->expectations.count; i++)
        if (observed->standards[i].voids_the_run)
            return ruling_of(arena, VERDICT_INTERNAL_ERROR, "%s", observed->standards[i].fault);
    bool finished = ending.verdict == VERDICT_PASSED;
    Strings warnings = {0};
    MpiFindings mpi = collect_mpi_findings(arena, observed);
    if (finished && !mpi.errors.count)
        warnings = collect_warnings(arena, observed);
    if (finished)
        strings_add_all(arena, &warnings, &mpi.warnings);
    SCOPED(buf_dispose) Buf rules = {0};
    const char *unchecked = describe_broken_rules(&rules, arena, observed, finished);
    for (size_t i = 0; run->warnings_fail && i < warnings.count; i++)
        buf_format(&rules, "%s (this task allows no warnings)\n", warnings.items[i]);
    Provenance provenance = {0};
    Ruling output = judge_output(&provenance, arena, observed);

    Verdict verdict = !finished          ? ending.verdict
                      : mpi.errors.count ? VERDICT_RUNTIME_ERROR
                      : rules.size       ? VERDICT_RULE_VIOLATION
                                         : output.verdict;
    bool output_decides = verdict == VERDICT_PASSED || verdict == VERDICT_WRONG_ANSWER;
    double share = finished && output_decides ? output.share : 0;
    if (share > 0 && unchecked)
        return ruling_of(
            arena, VERDICT_SKIPPED,
            "the output was %sright, but pargrade's record of the run is incomplete, so "
            "it cannot check %s",
            share < 1 ? "partly " : "", unchecked);
    SCOPED(buf_dispose) Buf message = {0};
    bool is_wrong = ending.verdict == VERDICT_RUNTIME_ERROR ||
                    (finished && output.verdict == VERDICT_WRONG_ANSWER);
    add_ending(&message, &ending, &mpi, is_wrong);
    add_paragraph(&message, buf_text(&rules), false);
    if (output.verdict == VERDICT_PASSED && verdict != VERDICT_PASSED && expects_some_output(run))
        add_paragraph(&message, "the output was right", false);
    else if (finished && (verdict_is_final(output.verdict) || (!rules.size && !mpi.errors.count)))
        add_paragraph(&message, output.message, false);
    else if (output.verdict == VERDICT_WRONG_ANSWER && ending.verdict != VERDICT_OUTPUT_LIMIT &&
             made_any_output(arena, observed))
        add_paragraph(&message, arena_format(arena, "the output until then: %s", output.message),
                      true);
    if (is_wrong && !mpi.errors.count && !mpi.suspicion && mpi.hint)
        add_paragraph(&message, arena_format(arena, "this may be why: %s", mpi.hint), false);

    Ruling ruling = ruling_of(arena, verdict, "%s", buf_text(&message));
    ruling.misuse = mpi.errors.count;
    ruling.unproven = mpi.has_unproven && !mpi.errors.count;
    ruling.share = share;
    if (finished)
        strings_add_all(arena, &warnings, &mpi.remarks);
    if (!run->warnings_fail)
        ruling.warnings = warnings;
    ruling.found = !finished && has_finding(observed);
    ruling.provenance = provenance;
    ruling.seconds = json_get_number(observed->observation->facts, "seconds");
    return ruling;
}
