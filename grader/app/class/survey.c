#include "app/class/survey.h"

#include "app/class/namesakes.h"
#include "download/import.h"
#include "plan/task_record.h"
#include "store/decisions.h"
#include "store/policies.h"

// One hand-in that fails shows nothing about the task.
enum { SUSPICIOUS_FAILURES = 2 };

struct Survey {
    Arena *arena;
    bool has_basics;
    const char *edit;
    Policy lost_policy; // blank unless the task has lost one
    Namesakes namesakes;
    // The results are read only as far as a question needs them.
    size_t results_read;
    Strings passed;  // labels of runs
    Strings answers; // where the first few lie that are more than the starter
};

Survey *survey_start(Arena *arena) {
    return arena_copy(arena, &(Survey){.arena = arena}, sizeof(Survey));
}

static bool learn_basics(Survey *survey, const GradedTask *graded, Error *error) {
    const Task *task = graded->task;
    PolicyChange change;
    if (!policy_compare(&change, graded->store, task->course, task->name, error) ||
        (!graded->files_are_followed &&
         !task_record_find_edit(&survey->edit, survey->arena, graded->store, task,
                                graded->class.pass, error)) ||
        !namesakes_find(&survey->namesakes, survey->arena, graded, error) ||
        (policy_is_blank(&graded->policy) &&
         !policy_recall_last_set(&survey->lost_policy, survey->arena, graded->store, task->course,
                                 task->name, error)))
        return false;
    if (change == POLICY_CHANGES_SCORES)
        survey->edit = "course.yaml has other dates or rules than the task was graded with";
    return survey->has_basics = true;
}

static bool is_attempted(const GradedWork *work) {
    return work->tests.verdict != VERDICT_MISSING && work->tests.complete &&
           !work->tests.is_starter;
}

static bool read_next_result(Survey *survey, const GradedTask *graded, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    const Member *member = &graded->class.members.items[survey->results_read++];
    const GradedWork *work;
    Basis basis;
    if (!results_last(&work, &basis, &arena, graded->store, graded->task->name, member->id, error))
        return false;
    if (!work)
        return true;
    VEC_EACH (run, &work->tests.runs)
        if (run->verdict == VERDICT_PASSED && !strings_contain(&survey->passed, run->label))
            strings_add(survey->arena, &survey->passed, run->label);
    const char *whose =
        (work->receipt.was_sent && !member->team) ||
                string_equal(member->location, DOWNLOAD_LOCATION)
            ? member->id
            : arena_format(&arena, "%s\n%s", member->team ? member->team : member->location,
                           member->folder);
    if (is_attempted(work) && !work->receipt.picked &&
        survey->answers.count < SUSPICIOUS_FAILURES && !strings_contain(&survey->answers, whose))
        strings_add(survey->arena, &survey->answers, whose);
    return true;
}

static bool has_more(const Survey *survey, const GradedTask *graded) {
    return survey->results_read < graded->class.members.count;
}

static bool find_unvouched(const char **out, Survey *survey, const GradedTask *graded,
                           const GradedWork *work, Error *error) {
    if (graded->task->reference || !is_attempted(work))
        return true;
    // Extra credit that nobody earns is no sign of a fault.
    VEC_EACH (run, &work->tests.runs) {
        if (run->extra)
            continue;
        while (run->verdict != VERDICT_PASSED && !strings_contain(&survey->passed, run->label) &&
               has_more(survey, graded))
            if (!read_next_result(survey, graded, error))
                return false;
        if (!*out && run->verdict != VERDICT_PASSED && run->earned < run->max_score &&
            !strings_contain(&survey->passed, run->label) &&
            survey->answers.count >= SUSPICIOUS_FAILURES)
            *out = run->label;
    }
    return true;
}

bool survey_circumstances(Circumstances *out, const GradedTask *graded, const Member *member,
                          const Terms *terms, const GradedWork *work, Error *error) {
    Survey *survey = graded->survey;
    if (!survey->has_basics && !learn_basics(survey, graded, error))
        return false;
    out->edit = survey->edit;
    while (holds_find(&work->doubts, HOLD_FOLDER) && !survey->answers.count &&
           has_more(survey, graded))
        if (!read_next_result(survey, graded, error))
            return false;
    out->folder_in_use = survey->answers.count;
    if (!policy_is_blank(&survey->lost_policy)) {
        Policy own = terms_policy_for(&survey->lost_policy, &graded->class, member->id);
        Terms lost = terms_of(terms->arena, &own, member->id, &terms->decisions);
        out->lost_terms = arena_copy(terms->arena, &lost, sizeof lost);
    }
    return find_unvouched(&out->unvouched, survey, graded, work, error) &&
           namesakes_describe(out, &survey->namesakes, graded, member, error);
}
