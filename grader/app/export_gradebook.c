// Fills a column of the instructor's own gradebook file.
#include "app/export.h"

#include "app/class/column.h"
#include "base/text.h"
#include "roster/gradebook.h"

// What the instructor is told of a student.
typedef enum {
    CAVEAT_REPLACED,
    CAVEAT_DATED,
    CAVEAT_MISSING,
    CAVEAT_BONUS,
    CAVEAT_LATE,
    CAVEAT_PENALTY,
    CAVEAT_CAPPED,
    CAVEAT_NO_EXCUSAL,
    CAVEAT_EXCUSED,
    CAVEAT_UNASSIGNED,
    CAVEAT_NOT_IN_ROSTER,
    CAVEAT_NOT_IN_FILE,
    CAVEAT_GRADED_ELSEWHERE,
    CAVEAT_LOCKED,
    CAVEAT_TEXT,
    CAVEAT_INCOMPLETE,
    CAVEAT_COUNT,
} Caveat;

static const struct {
    const char *text;
    bool unfinished;
} caveats[CAVEAT_COUNT] = {
    [CAVEAT_REPLACED] = {"another grade was replaced", false},
    [CAVEAT_DATED] = {"Moodle reads only English dates, and skips these unless you tick \"Allow "
                      "updating records that have been modified more recently\" on upload",
                      false},
    [CAVEAT_MISSING] = {"no hand-in was found, so the grade is 0", false},
    [CAVEAT_BONUS] = {"above the maximum, and written as it is", false},
    [CAVEAT_LATE] = {"late, and nothing was deducted", false},
    [CAVEAT_PENALTY] =
        {"late, and the penalty is in the grade; do not let the platform deduct it again", false},
    [CAVEAT_CAPPED] = {"above the maximum, which is all that Moodle takes", false},
    [CAVEAT_NO_EXCUSAL] =
        {"excused, which a worksheet cannot say; left as they are, to be excluded "
         "in Moodle's gradebook",
         false},
    [CAVEAT_EXCUSED] = {"excused, and left so", false},
    [CAVEAT_UNASSIGNED] = {"not assigned (N/A), and left so", false},
    [CAVEAT_NOT_IN_ROSTER] = {"in the file but not in the roster, and left as they are", false},
    [CAVEAT_NOT_IN_FILE] = {"in the roster but not in the file, so without a grade", true},
    [CAVEAT_GRADED_ELSEWHERE] = {"no hand-in was found, but the file has a grade, which is left as "
                                 "it is; `pargrade adjust --score` says which counts",
                                 true},
    [CAVEAT_LOCKED] = {"the grade is locked in Moodle, and left as it is", true},
    [CAVEAT_TEXT] = {"the cell holds text, not points, and is left as it is", true},
    [CAVEAT_INCOMPLETE] = {"no finished score, so left as they are; `pargrade status` says why",
                           true},
};

typedef struct {
    Gradebook book;
    Matching matching;
    Strings noted[CAVEAT_COUNT];
    size_t graded;
} Filling;

static void add_caveat(Filling *filling, Caveat what, const char *who) {
    strings_add(filling->book.arena, &filling->noted[what], who);
}

// Why a row is left alone; CAVEAT_COUNT if it takes the score.
static Caveat hindrance(const Gradebook *book, const GradebookRow *row, const Grade *grade) {
    if (row->kind == CELL_EXCUSED)
        return CAVEAT_EXCUSED;
    if (row->kind == CELL_UNASSIGNED)
        return CAVEAT_UNASSIGNED;
    if (grade->excused)
        return book->request.kind == GRADEBOOK_MOODLE ? CAVEAT_NO_EXCUSAL : CAVEAT_COUNT;
    if (!grade->complete)
        return CAVEAT_INCOMPLETE;
    if (row->kind == CELL_TEXT)
        return CAVEAT_TEXT;
    bool differs = gradebook_differs(book, row, grade->earned);
    return row->locked && differs ? CAVEAT_LOCKED : CAVEAT_COUNT;
}

static bool has_penalty(const Grade *grade) {
    VEC_EACH (line, &grade->breakdown)
        if (line->kind == LINE_LATE && line->points < 0)
            return true;
    return false;
}

static void note_score(Filling *filling, const Grade *grade) {
    const char *id = grade->id;
    double score = grade->earned;
    if (grade->kind == GRADE_OF_TASK && grade->tests.verdict == VERDICT_MISSING && score == 0)
        add_caveat(filling, CAVEAT_MISSING, id);
    if (filling->book.request.kind == GRADEBOOK_CANVAS && score > grade->max_score)
        add_caveat(filling, CAVEAT_BONUS, id);
    if (grade->late && grade->kind == GRADE_OF_TASK)
        add_caveat(filling, has_penalty(grade) ? CAVEAT_PENALTY : CAVEAT_LATE, id);
    if (filling->book.request.kind == GRADEBOOK_MOODLE && score > grade->max_score)
        add_caveat(filling, CAVEAT_CAPPED, id);
}

static void fill_row(Filling *filling, GradebookRow *row, const Grade *grade) {
    const Gradebook *book = &filling->book;
    const char *id = grade->id;
    double score = grade->earned;
    filling->graded++;
    if (grade->excused) {
        gradebook_excuse(book, row);
    } else {
        note_score(filling, grade);
        if (!gradebook_differs(book, row, score))
            return;
        gradebook_fill(book, row, score);
    }
    if (row->kind == CELL_POINTS)
        add_caveat(filling, CAVEAT_REPLACED,
                   arena_format(book->arena, "%s (was %g)", id, row->points));
    if (row->dated && book->translated)
        add_caveat(filling, CAVEAT_DATED, id);
}

// The column's maximum was compared with the task's, so the results must be out of that too.
static bool check_current(const Grade *grade, const Column *column, Error *error) {
    double difference = grade->max_score - column->max_score;
    return (difference < 1e-5 && difference > -1e-5) ||
           fail_input(error,
                      "%s gives %g points now, but was graded out of %g; run `pargrade grade %s "
                      "--no-fetch` first",
                      column->name, column->max_score, grade->max_score, column->name);
}

// Whether there is a hand-in, or a score that staff have set, in any of the column's tasks.
static bool has_grounds(bool *out, const Column *column, const char *id, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    *out = false;
    VEC_EACH (graded, &column->tasks) {
        const Member *member = class_member(&graded->class, id);
        Grade grade;
        if (!member)
            continue;
        if (!graded_grade(&grade, &arena, graded, member, error))
            return false;
        *out = *out || grade.tests.verdict != VERDICT_MISSING;
        VEC_EACH (line, &grade.breakdown)
            *out = *out || line->kind == LINE_SCORE;
    }
    return true;
}

static bool fill_rows(Filling *filling, Column *column, Error *error) {
    const Gradebook *book = &filling->book;
    bool *matched = arena_alloc(book->arena, book->rows.count * sizeof *matched);
    for (size_t i = 0; i < column->class.members.count; i++) {
        SCOPED(arena_dispose) Arena arena = {0};
        Grade grade;
        const Member *member = &column->class.members.items[i];
        GradebookRow *row = filling->matching.rows[i];
        if (!column_grade(&grade, &arena, column, member, AUDIENCE_STAFF, error))
            return false;
        if (!row) {
            add_caveat(filling, CAVEAT_NOT_IN_FILE, member->id);
            continue;
        }
        matched[row - book->rows.items] = true;
        Caveat why = hindrance(book, row, &grade);
        bool may_replace = true;
        if (why == CAVEAT_COUNT && !grade.excused && row->kind == CELL_POINTS &&
            gradebook_differs(book, row, grade.earned) &&
            !has_grounds(&may_replace, column, member->id, error))
            return false;
        if (!may_replace)
            add_caveat(filling, CAVEAT_GRADED_ELSEWHERE,
                       arena_format(book->arena, "%s (has %g)", member->id, row->points));
        else if (why != CAVEAT_COUNT)
            add_caveat(filling, why, member->id);
        else if (check_current(&grade, column, error))
            fill_row(filling, row, &grade);
        else
            return false;
    }
    VEC_EACH (row, &book->rows)
        if (!matched[row - book->rows.items])
            add_caveat(filling, CAVEAT_NOT_IN_ROSTER,
                       arena_format(book->arena, "%s (line %zu)", row->name, row->line));
    return true;
}

// False if a grade is left that needs staff.
static bool report(const Action *action, const Filling *filling) {
    const Gradebook *book = &filling->book;
    notify(action->notices, "\"%s\", out of %g: %zu of %zu rows graded, matched by \"%s\"",
           text_shown(book->arena, book->header.headings.items[book->column]), book->maximum,
           filling->graded, book->rows.count, filling->matching.heading);
    bool unfinished = false;
    for (Caveat what = 0; what < CAVEAT_COUNT; what++) {
        action_notify_of_students(action, caveats[what].text, &filling->noted[what]);
        unfinished = unfinished || (caveats[what].unfinished && filling->noted[what].count);
    }
    return !unfinished;
}

bool app_fill_gradebook(FilledGradebook *out, Caller *caller, const GradebookOptions *options,
                        Error *error) {
    ACTION(action, caller);
    SCOPED(column_dispose) Column column = {0};
    if (!column_open(&column, &action, options->task, error))
        return false;
    GradebookRequest request = {.path = action_find_path(&action, options->into),
                                .kind = options->for_moodle ? GRADEBOOK_MOODLE : GRADEBOOK_CANVAS,
                                .column = options->column,
                                .task = column.name,
                                .title = column.title,
                                .max_score = column.max_score,
                                .scale = options->scale};
    Strings ids = {0};
    VEC_EACH (member, &column.class.members)
        strings_add(action.arena, &ids, member->id);

    Filling filling = {0};
    if (!gradebook_load(&filling.book, action.arena, &request, error) ||
        !gradebook_match(&filling.matching, &filling.book, &ids, options->match, error) ||
        !fill_rows(&filling, &column, error))
        return false;
    Buf file = {0};
    gradebook_write(&file, &filling.book);
    out->file.size = file.size;
    out->file.data = buf_finish(&file, action.arena);
    out->ending = report(&action, &filling) ? ENDED_WELL : ENDED_INCOMPLETE;
    return true;
}
