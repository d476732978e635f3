#include "cli/export_gradebook.h"

#include "base/text.h"
#include "batch/class.h"
#include "cli/graded.h"
#include "judge/result.h"

const Option option_into = {"--into", NULL, "FILE",
                            "canvas, moodle: the downloaded file to fill; it is only read"};
const Option option_column = {"--column", NULL, "NAME",
                              "canvas: the assignment's title or number (default: the task's)"};
const Option option_match = {"--match", NULL, "COLUMN",
                             "canvas, moodle: the column that holds the roster's ids"};
const Option option_scale = {"--scale", NULL, NULL,
                             "canvas, moodle: convert the scores to the column's maximum"};

// What the instructor is told of a student.
typedef enum {
    NOTE_REPLACED,
    NOTE_DATED,
    NOTE_MISSING,
    NOTE_LATE,
    NOTE_STALE,
    NOTE_EXCUSED,
    NOTE_UNASSIGNED,
    NOTE_NOT_IN_ROSTER,
    NOTE_NOT_IN_FILE,
    NOTE_LOCKED,
    NOTE_TEXT,
    NOTE_OPEN,
    NOTE_COUNT,
} Note;

static const struct {
    const char *text;
    bool unfinished;
} notes[NOTE_COUNT] = {
    [NOTE_REPLACED] = {"another grade was replaced", false},
    [NOTE_DATED] = {"Moodle reads only English dates, and skips these unless you tick \"Allow "
                    "updating records that have been modified more recently\" on upload",
                    false},
    [NOTE_MISSING] = {"no hand-in was found, so the grade is 0", false},
    [NOTE_LATE] = {"late, and nothing was deducted", false},
    [NOTE_STALE] = {"the last fetch failed, so the score is that of older work", true},
    [NOTE_EXCUSED] = {"excused, and left so", false},
    [NOTE_UNASSIGNED] = {"not assigned (N/A), and left so", false},
    [NOTE_NOT_IN_ROSTER] = {"in the file but not in the roster, and left as they are", false},
    [NOTE_NOT_IN_FILE] = {"in the roster but not in the file, so without a grade", true},
    [NOTE_LOCKED] = {"the grade is locked in Moodle, and left as it is", true},
    [NOTE_TEXT] = {"the cell holds text, not points, and is left as it is", true},
    [NOTE_OPEN] = {"no finished score, so left as they are; `pargrade grade` says why", true},
};

typedef struct {
    Gradebook book;
    Matching matching;
    Strings noted[NOTE_COUNT];
    size_t graded;
} Filling;

static void note(Filling *filling, Note what, const char *who) {
    strings_add(filling->book.arena, &filling->noted[what], who);
}

// Why a row is left alone; NOTE_COUNT if it takes the score.
static Note hindrance(const Gradebook *book, const GradebookRow *row, const json_t *result) {
    if (row->kind == CELL_EXCUSED)
        return NOTE_EXCUSED;
    if (row->kind == CELL_UNASSIGNED)
        return NOTE_UNASSIGNED;
    if (!result_is_complete(result) || json_get_bool(result, "outdated"))
        return NOTE_OPEN;
    if (row->kind == CELL_TEXT)
        return NOTE_TEXT;
    bool differs = gradebook_differs(book, row, json_get_number(result, "score"));
    return row->locked && differs ? NOTE_LOCKED : NOTE_COUNT;
}

static void fill_row(Filling *filling, GradebookRow *row, const json_t *result) {
    const Gradebook *book = &filling->book;
    const char *id = json_get_text(result, "id");
    double score = json_get_number(result, "score");
    filling->graded++;
    if (result_verdict(result) == VERDICT_MISSING)
        note(filling, NOTE_MISSING, id);
    if (json_get_bool(result, "late"))
        note(filling, NOTE_LATE, id);
    if (json_get_bool(result, "stale"))
        note(filling, NOTE_STALE, id);
    if (!gradebook_differs(book, row, score))
        return;
    gradebook_fill(book, row, score);
    if (row->kind == CELL_POINTS)
        note(filling, NOTE_REPLACED, arena_format(book->arena, "%s (was %g)", id, row->points));
    if (row->dated && book->translated)
        note(filling, NOTE_DATED, id);
}

// The column's maximum was compared with the task's, so the results must be out of that too.
static bool check_current(const json_t *result, const Task *task, Error *error) {
    double difference = json_get_number(result, "max_score") - task->max_score;
    return (difference < 1e-5 && difference > -1e-5) ||
           fail_input(error,
                      "%s gives %g points now, but was graded out of %g; run `pargrade grade %s "
                      "--no-fetch` first",
                      task->name, task->max_score, json_get_number(result, "max_score"),
                      task->name);
}

static bool fill_rows(Filling *filling, Store *store, const Task *task, const Class *class,
                      Error *error) {
    const Gradebook *book = &filling->book;
    bool *matched = arena_alloc(book->arena, book->rows.count * sizeof *matched);
    for (size_t i = 0; i < class->members.count; i++) {
        SCOPED(json_dispose) json_t *result = NULL;
        GradebookRow *row = filling->matching.rows[i];
        if (!class_result(&result, store, task, class, &class->members.items[i], error))
            return false;
        if (!row) {
            note(filling, NOTE_NOT_IN_FILE, class->members.items[i].id);
            continue;
        }
        matched[row - book->rows.items] = true;
        Note why = hindrance(book, row, result);
        if (why != NOTE_COUNT)
            note(filling, why, class->members.items[i].id);
        else if (check_current(result, task, error))
            fill_row(filling, row, result);
        else
            return false;
    }
    VEC_EACH (row, &book->rows)
        if (!matched[row - book->rows.items])
            note(filling, NOTE_NOT_IN_ROSTER,
                 arena_format(book->arena, "%s (line %zu)", row->name, row->line));
    return true;
}

static Status report(const Filling *filling) {
    const Gradebook *book = &filling->book;
    remark("\"%s\", out of %g: %zu of %zu rows graded, matched by \"%s\"",
           text_shown(book->arena, book->header.headings.items[book->column]), book->maximum,
           filling->graded, book->rows.count, filling->matching.heading);
    bool unfinished = false;
    for (Note what = 0; what < NOTE_COUNT; what++) {
        remark_on_students(notes[what].text, &filling->noted[what]);
        unfinished = unfinished || (notes[what].unfinished && filling->noted[what].count);
    }
    return unfinished ? STATUS_INCOMPLETE : STATUS_DONE;
}

bool export_gradebook(Status *status, Call *call, GradebookKind kind, Error *error) {
    const char *path = call_value(call, &option_into);
    if (!path)
        return fail_input(error,
                          "this format fills your own file; download %s, and name it with "
                          "--into FILE",
                          kind == GRADEBOOK_CANVAS ? "the gradebook" : "the grading worksheet");
    const Task *task;
    SCOPED(store_dispose) Store store = {0};
    Class class;
    if (!open_task(&task, call, false, error) ||
        !open_graded_class(&store, &class, call, task, error))
        return false;
    GradebookRequest request = {.path = find_given_path(call, task->course, path),
                                .kind = kind,
                                .column = call_value(call, &option_column),
                                .task = task->name,
                                .title = task->title,
                                .max_score = task->max_score,
                                .scale = call_value(call, &option_scale)};
    Strings ids = {0};
    VEC_EACH (member, &class.members)
        strings_add(&call->arena, &ids, member->id);
    Filling filling = {0};
    if (!gradebook_load(&filling.book, &call->arena, &request, error) ||
        !gradebook_match(&filling.matching, &filling.book, &ids, call_value(call, &option_match),
                         error) ||
        !fill_rows(&filling, &store, task, &class, error))
        return false;
    SCOPED(buf_dispose) Buf file = {0};
    gradebook_write(&file, &filling.book);
    fwrite(file.data, 1, file.size, stdout);
    *status = report(&filling);
    return true;
}
