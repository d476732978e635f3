#include "cli/export_gradebook.h"

#include "base/text.h"
#include "cli/column.h"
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
    NOTE_PENALTY,
    NOTE_CAPPED,
    NOTE_PROVISIONAL,
    NOTE_STALE,
    NOTE_NO_EXCUSAL,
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
    [NOTE_PENALTY] =
        {"late, and the penalty is in the grade; do not let the platform deduct it again", false},
    [NOTE_CAPPED] = {"above the maximum, which is all that Moodle takes", false},
    [NOTE_PROVISIONAL] = {"the grade may be too high, as it is not known when the work came; "
                          "`pargrade redate` settles it",
                          true},
    [NOTE_NO_EXCUSAL] = {"excused, which a worksheet cannot say; left as they are, to be excluded "
                         "in Moodle's gradebook",
                         false},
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
    if (json_get_bool(result, "excused"))
        return book->request.kind == GRADEBOOK_MOODLE ? NOTE_NO_EXCUSAL : NOTE_COUNT;
    if (!result_is_complete(result) || json_get_bool(result, "outdated"))
        return NOTE_OPEN;
    if (row->kind == CELL_TEXT)
        return NOTE_TEXT;
    bool differs = gradebook_differs(book, row, json_get_number(result, "score"));
    return row->locked && differs ? NOTE_LOCKED : NOTE_COUNT;
}

static bool has_penalty(const json_t *result) {
    size_t index;
    const json_t *line;
    json_array_foreach (json_object_get(result, "breakdown"), index, line)
        if (string_equal(json_get_text(line, "kind"), "late") &&
            json_get_number(line, "points") < 0)
            return true;
    return false;
}

static void note_score(Filling *filling, const json_t *result) {
    const char *id = json_get_text(result, "id");
    double score = json_get_number(result, "score");
    if (result_verdict(result) == VERDICT_MISSING && score == 0)
        note(filling, NOTE_MISSING, id);
    if (json_get_bool(result, "late") && !json_object_get(result, "parts"))
        note(filling, has_penalty(result) ? NOTE_PENALTY : NOTE_LATE, id);
    if (filling->book.request.kind == GRADEBOOK_MOODLE &&
        score > json_get_number(result, "max_score"))
        note(filling, NOTE_CAPPED, id);
    if (json_get_bool(result, "provisional"))
        note(filling, NOTE_PROVISIONAL, id);
    if (json_get_bool(result, "stale"))
        note(filling, NOTE_STALE, id);
}

static void fill_row(Filling *filling, GradebookRow *row, const json_t *result) {
    const Gradebook *book = &filling->book;
    const char *id = json_get_text(result, "id");
    double score = json_get_number(result, "score");
    filling->graded++;
    if (json_get_bool(result, "excused")) {
        gradebook_excuse(book, row);
    } else {
        note_score(filling, result);
        if (!gradebook_differs(book, row, score))
            return;
        gradebook_fill(book, row, score);
    }
    if (row->kind == CELL_POINTS)
        note(filling, NOTE_REPLACED, arena_format(book->arena, "%s (was %g)", id, row->points));
    if (row->dated && book->translated)
        note(filling, NOTE_DATED, id);
}

// The column's maximum was compared with the task's, so the results must be out of that too.
static bool check_current(const json_t *result, const Column *column, Error *error) {
    double difference = json_get_number(result, "max_score") - column->max_score;
    return (difference < 1e-5 && difference > -1e-5) ||
           fail_input(error,
                      "%s gives %g points now, but was graded out of %g; run `pargrade grade %s "
                      "--no-fetch` first",
                      column->name, column->max_score, json_get_number(result, "max_score"),
                      column->name);
}

static bool fill_rows(Filling *filling, Column *column, Error *error) {
    const Gradebook *book = &filling->book;
    bool *matched = arena_alloc(book->arena, book->rows.count * sizeof *matched);
    for (size_t i = 0; i < column->class.members.count; i++) {
        SCOPED(json_dispose) json_t *result = NULL;
        const Member *member = &column->class.members.items[i];
        GradebookRow *row = filling->matching.rows[i];
        if (!column_result(&result, column, member, error))
            return false;
        if (!row) {
            note(filling, NOTE_NOT_IN_FILE, member->id);
            continue;
        }
        matched[row - book->rows.items] = true;
        Note why = hindrance(book, row, result);
        if (why != NOTE_COUNT)
            note(filling, why, member->id);
        else if (check_current(result, column, error))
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
    SCOPED(column_dispose) Column column = {0};
    if (!column_open(&column, call, error))
        return false;
    GradebookRequest request = {.path = find_given_path(call, column.course, path),
                                .kind = kind,
                                .column = call_value(call, &option_column),
                                .task = column.name,
                                .title = column.title,
                                .max_score = column.max_score,
                                .scale = call_value(call, &option_scale)};
    Strings ids = {0};
    VEC_EACH (member, &column.class.members)
        strings_add(&call->arena, &ids, member->id);
    Filling filling = {0};
    if (!gradebook_load(&filling.book, &call->arena, &request, error) ||
        !gradebook_match(&filling.matching, &filling.book, &ids, call_value(call, &option_match),
                         error) ||
        !fill_rows(&filling, &column, error))
        return false;
    SCOPED(buf_dispose) Buf file = {0};
    gradebook_write(&file, &filling.book);
    fwrite(file.data, 1, file.size, stdout);
    *status = report(&filling) == STATUS_DONE ? column.status : STATUS_INCOMPLETE;
    return true;
}
