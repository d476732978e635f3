// Observations into verdicts. Pure: the same evidence and expectations give the same ruling.
#ifndef JUDGE_JUDGE_H
#define JUDGE_JUDGE_H

#include "course/task.h"
#include "judge/ruling.h"
#include "model/evidence.h"

// What one of a run's expectations is held against.
typedef struct {
    Bytes expected;
    Digest origin;           // as in a Provenance
    const Evidence *checker; // its decision, for an expectation that has one
    Ruling comparison;       // judge_by_matching's, for any other
    const char *fault;       // why there is nothing to hold it against; else NULL
    bool voids_the_run; // the fault casts doubt on the run itself, as when the reference fails it
} Standard;

typedef struct {
    const Task *task;
    const Run *run;
    const Evidence *observation;
    const json_t *build_facts;
    const Standard *standards; // one for each expectation
    bool emulated;
} ObservedRun;

// How it ended, then the rules, then the output.
Ruling judge_run(Arena *arena, const ObservedRun *observed);
// Only how it ended.
Ruling judge_ending(Arena *arena, const ObservedRun *observed);

// The output or file that an expectation reads. If there is none, `problem` says why.
bool judge_subject(Buf *out, Ruling *problem, Arena *arena, const Expectation *expectation,
                   const Evidence *observation);

// Holds that output against a table, a text or a pattern.
Ruling judge_by_matching(Arena *arena, const Expectation *expectation, Bytes expected,
                         Bytes subject);
// Of all that decides whether an output meets the expectation.
Digest judge_standard_digest(const Expectation *expectation, Bytes expected);

// Each rank's ending and the start of its output.
RankOutputs judge_transcript(Arena *arena, const Evidence *observation);

// Whether the probes see a function's calls; other functions are looked for in the source.
bool judge_sees_calls_of(const char *name);
// Whether a rule of this run depends on whose line a call came from.
bool judge_needs_calls(const Run *run);

// One ruling from those of a run's repetitions, of which number N had the timing seed N.
Ruling judge_repeats(Arena *arena, const Ruling *rulings, size_t count);
// Speed marks from a timing's evidence. `correctness` is judge_run's ruling on that evidence.
Ruling judge_timed_run(Arena *arena, const Run *run, const Evidence *timed,
                       const Ruling *correctness);

// The ruling on a build that failed. `hint` goes before the compiler's own words.
Ruling judge_failed_build(Arena *arena, const Evidence *build, const char *hint, bool emulated);
// One line of a failed build's log, which quotes no source: its first error, or else its last line.
const char *judge_first_error(Arena *arena, const Evidence *build);
// In place of the linker's words, if all that it lacks is what these files of the task's use; else
// NULL.
const char *judge_missing_definitions(Arena *arena, const Evidence *build, const Strings *files);
// The first warning about one of these files, or NULL.
const char *judge_warning_in(Arena *arena, const Evidence *build, const Strings *files);
// The first error if it lies in one of these files; else NULL.
const char *judge_error_in(Arena *arena, const Evidence *build, const Strings *files);
// The first error of `control`, a build without any answer, if `build` has it too and no answer
// could have mended it; else NULL. `units` are the files that `control` compiled.
const char *judge_scaffold_error(Arena *arena, const Task *task, const Strings *units,
                                 const Evidence *build, const Evidence *control);

#endif
