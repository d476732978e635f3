#include "model/hold.h"

#include "base/shell.h"

#include <string.h>

// In a `remedy`, %s stands for the task.
static const struct {
    const char *name, *summary, *remedy;
} kinds[HOLD_KIND_COUNT] = {
    [HOLD_UNJUDGED] = {"unjudged", "no score yet, which is not a zero",
                       "mend the cause, and run `pargrade grade %s`"},
    [HOLD_UNMARKED] = {"unmarked", "the rubric is not fully marked",
                       "give the marks with `pargrade mark %s`"},
    [HOLD_OUTDATED] = {"outdated", "the result may be out of date", "run `pargrade grade %s`"},
    [HOLD_STALE] = {"stale", "the fetch failed, so the stored snapshot was graded",
                    "run `pargrade grade %s` when the repository can be read"},
    [HOLD_LATENESS] = {"lateness", "it is not known when the work came",
                       "date each from the host's log with `pargrade redate %s`"},
    [HOLD_AMBIGUOUS] = {"ambiguous", "several files could be the answer",
                        "list them, then choose: pargrade pick %s"},
    [HOLD_ANSWER] = {"answer", "something that was not graded could be the work",
                     "grade it with `pargrade pick %s` or `fix`"},
    [HOLD_FOLDER] = {"folder", "nobody has an answer in the `folder`, but there is one outside it",
                     "mend `folder` in course.yaml or the roster, and run `pargrade grade %s`"},
    [HOLD_BRANCH] = {"branch", "the work may be on another branch",
                     "give %s a `branch` in course.yaml, or have the work merged"},
    [HOLD_PLATFORM] = {"platform", "the download may not hold the work that counts",
                       "run `pargrade grade %s --from` on a new download"},
    [HOLD_REVEALED] = {"revealed", "the work was first seen after its hidden tests were shown",
                       "shut it out by giving %s a `closes` in course.yaml"},
    [HOLD_SHARED] = {"shared", "students who are no team name one repository",
                     "mend the roster or the teams, and run `pargrade grade %s`"},
    [HOLD_RENAMED] = {"renamed", "the history may be under another name", NULL},
    [HOLD_UNVOUCHED] = {"unvouched",
                        "nobody passes a run, and no reference shows that it can be passed",
                        "put a solution in reference/%s/ and grade again"},
    [HOLD_ADJUSTMENT] = {"adjustment", "the tests' points have changed under an adjustment",
                         "take it back with `pargrade undo %s`"},
    [HOLD_DEDUCTION] = {"deduction", "points were taken off a version that no longer counts",
                        "take the comment back with `pargrade undo %s`"},
    [HOLD_POLICY] = {"policy", "course.yaml has lost the task's dates and rules",
                     "put them back, and run `pargrade grade %s --no-fetch`"},
};

const char *hold_kind_name(HoldKind kind) {
    return kinds[kind].name;
}

const char *hold_kind_summary(HoldKind kind) {
    return kinds[kind].summary;
}

const char *hold_way_out(Arena *arena, HoldKind kind, const char *task, const char *student) {
    const char *remedy = kinds[kind].remedy, *slot = remedy ? strstr(remedy, "%s") : NULL;
    const char *who = student ? arena_format(arena, " %s%s", student[0] == '-' ? "-- " : "",
                                             shell_word(arena, student))
                              : "";
    Buf text = {0};
    if (remedy)
        buf_format(&text, "%.*s%s%s%s", (int)(slot - remedy), remedy, shell_word(arena, task),
                   kind == HOLD_AMBIGUOUS ? who : "", slot + 2);
    if (!hold_is_unfinished(kind) && kind != HOLD_AMBIGUOUS)
        buf_format(&text, "%sor accept %s: pargrade settle %s --kind %s%s --why TEXT%s",
                   remedy ? ", " : "", kind == HOLD_LATENESS ? "the commits' dates" : "the figure",
                   shell_word(arena, task), kinds[kind].name,
                   kind == HOLD_LATENESS ? " --by commit" : "", who);
    return buf_finish(&text, arena);
}

bool hold_kind_parse(HoldKind *out, const char *name) {
    for (*out = 0; *out < HOLD_KIND_COUNT; ++*out)
        if (string_equal(kinds[*out].name, name))
            return true;
    return false;
}

Hold *holds_add(Holds *holds, Arena *arena, HoldKind kind, const char *format, ...) {
    Buf text = {0};
    va_list arguments;
    va_start(arguments, format);
    buf_format_list(&text, format, arguments);
    va_end(arguments);
    Hold *hold = VEC_ADD(arena, holds);
    *hold = (Hold){.kind = kind, .text = buf_finish(&text, arena)};
    return hold;
}

const Hold *holds_find(const Holds *holds, HoldKind kind) {
    VEC_EACH (hold, holds)
        if (hold->kind == kind)
            return hold;
    return NULL;
}
