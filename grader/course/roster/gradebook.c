#include "roster/gradebook.h"

#include "base/text.h"
#include "roster/gradebook_column.h"
#include "roster/platform.h"
#include "roster/student.h"

#include <math.h>

static const struct {
    const Platform *platform;
    const char *keys, *what;
} kinds[] = {
    [GRADEBOOK_CANVAS] = {&platform_canvas, "ID|SIS User ID|SIS Login ID|Integration ID",
                          "a Canvas gradebook, with the columns Student, ID, SIS Login ID and "
                          "Section; get one under Grades, Export"},
    [GRADEBOOK_MOODLE] = {&platform_moodle_worksheet, MOODLE_USER "|" MOODLE_IDENTIFIER,
                          "a Moodle grading worksheet in English or German, with the columns "
                          "Identifier, Grade and Last modified (grade); get one from the "
                          "assignment's submissions, with \"Download grading worksheet\""},
};

// The platforms show two decimals, so a maximum of 3.33 is the task's 3.333.
static bool look_alike(double left, double right) {
    return fabs(left - right) < 0.005 + 1e-9;
}

static Bytes cell(const Gradebook *book, const Sheet *sheet, const char *names) {
    return sheet_text(sheet, headings_find(&book->header.headings, names));
}

static bool read_maximum(Gradebook *book, const Sheet *sheet, size_t column, Error *error) {
    const GradebookRequest *request = &book->request;
    const char *shown = text_shown(book->arena, sheet_copy(book->arena, sheet, column));
    Points most;
    if (!points_parse(&most, sheet_text(sheet, column)) || most.value < 0)
        return fail_in_column(error, sheet, column,
                              "the maximum \"%s\" is not a number of points; give the assignment "
                              "points and download the file again",
                              shown);
    bool same = look_alike(most.value, request->max_score);
    if (!same && most.ambiguous)
        return fail_in_column(error, sheet, column,
                              "the maximum %s can be read in two ways; write it with two decimals",
                              shown);
    if (!same && (!request->scale || most.value <= 0 || request->max_score <= 0))
        return fail_in_column(
            error, sheet, column,
            "the maximum here is %g, but %s gives %g points; make them the same%s", most.value,
            request->task, request->max_score,
            most.value > 0 && request->max_score > 0 ? ", or add --scale to convert the scores"
                                                     : "");
    if (book->maximum >= 0 && !look_alike(most.value, book->maximum))
        return fail_in_column(error, sheet, column,
                              "the maximum here is %g, but %g above; download the file again",
                              most.value, book->maximum);
    book->maximum = most.value;
    if (most.mark)
        book->decimal_mark = most.mark;
    return true;
}

static void read_cell(GradebookRow *row, Gradebook *book, const Sheet *sheet) {
    Bytes text = sheet_text(sheet, book->column);
    size_t last = sheet->fields.count - 1;
    Points points = {0};
    row->kind = !text.size || bytes_are(text, "-") ? CELL_EMPTY
                : points_parse(&points, text)      ? CELL_POINTS
                : heading_is(text, "EX|Excused")   ? CELL_EXCUSED
                : heading_is(text, "N/A")          ? CELL_UNASSIGNED
                                                   : CELL_TEXT;
    row->points = points.value;
    if (row->kind == CELL_POINTS && !book->decimal_mark)
        book->decimal_mark = points.mark;
    row->lacking = book->column > last ? book->column - last : 0;
    row->field = sheet->fields.items[book->column - row->lacking];
    if (row->lacking)
        row->field.place = row->field.end_place;
}

static bool is_key(const Gradebook *book, const char *heading) {
    return heading_is(bytes_of(heading), kinds[book->request.kind].keys);
}

static bool read_row(Gradebook *book, const Sheet *sheet, Error *error) {
    const Header *header = &book->header;
    if (is_points_possible(header, sheet))
        return read_maximum(book, sheet, book->column, error);
    if (platform_other_row(book->arena, header, sheet) || sheet->fields.count == 1)
        return true;
    if (!header_check_width(header, sheet, error))
        return false;
    GradebookRow *row = VEC_ADD(book->arena, &book->rows);
    row->name = header_name(book->arena, header, sheet);
    row->line = sheet_place(sheet, 0).line;
    for (size_t column = 0; column < header->headings.count; column++)
        if (is_key(book, header->headings.items[column]))
            *VEC_ADD(book->arena, &row->keys) =
                without_protection(sheet_copy(book->arena, sheet, column));
    read_cell(row, book, sheet);
    if (book->request.kind == GRADEBOOK_CANVAS)
        return true;
    row->locked = heading_is(cell(book, sheet, MOODLE_CHANGEABLE), MOODLE_LOCKED);
    row->dated = cell(book, sheet, MOODLE_MODIFIED).size > strlen("-");
    return read_maximum(book, sheet, headings_find(&header->headings, MOODLE_MAXIMUM), error);
}

static bool read_rows(Gradebook *book, Error *error) {
    const char *path = book->request.path;
    SCOPED(sheet_dispose) Sheet sheet = sheet_open(path, book->saved.text, book->header.separator);
    for (;;) {
        if (!sheet_next_row(&sheet, error))
            return false;
        if (!sheet.fields.count)
            break;
        if (header_is_above(&book->header, &sheet) && !read_row(book, &sheet, error))
            return false;
    }
    if (!book->rows.count)
        return fail_input(error, "%s lists no students; download it again, with no filter", path);
    return book->maximum >= 0 ||
           fail_input(error,
                      "%s has no Points Possible row, which gives the maximum; export the "
                      "gradebook again",
                      path);
}

static bool find_header(Gradebook *book, Error *error) {
    const GradebookRequest *request = &book->request;
    if (!book->saved.raw.size)
        return fail_input(error,
                          "%s is empty; if the output goes to this very file, the shell has "
                          "emptied it: download it again, and write to another name",
                          request->path);
    HeaderRequest wanted = {request->path, book->saved.text,
                            .platform = kinds[request->kind].platform};
    return header_find(&book->header, book->arena, &wanted, error) ||
           fail_input(error, "%s:1:1: this is not %s", request->path, kinds[request->kind].what);
}

bool gradebook_load(Gradebook *out, Arena *arena, const GradebookRequest *request, Error *error) {
    *out = (Gradebook){.arena = arena, .request = *request, .maximum = -1};
    if (!saved_read(&out->saved, arena, request->path, error) || !find_header(out, error) ||
        !column_choose(out, error) || !read_rows(out, error))
        return false;
    VEC_EACH (heading, &out->header.headings)
        if (is_key(out, *heading))
            strings_add(arena, &out->key_headings, *heading);
    out->translated = request->kind == GRADEBOOK_MOODLE &&
                      headings_find(&out->header.headings, MOODLE_MODIFIED_IN_ENGLISH) == NO_COLUMN;
    if (!out->decimal_mark)
        out->decimal_mark = out->header.separator == ';' ? ',' : '.';
    return true;
}

// A half rounds up, also where the nearest double lies just below it.
static double points_for(const Gradebook *book, double score) {
    double most = book->request.max_score;
    double points = look_alike(book->maximum, most) ? score : score / most * book->maximum;
    double cents = round(points * 100 + 1e-6);
    bool is_bonus = score > most + 1e-6 && book->request.kind == GRADEBOOK_CANVAS;
    return (is_bonus ? cents : fmin(cents, floor(book->maximum * 100 + 1e-6))) / 100;
}

bool gradebook_differs(const Gradebook *book, const GradebookRow *row, double score) {
    return row->kind != CELL_POINTS || fabs(row->points - points_for(book, score)) > 1e-9;
}

static void fill_cell(const Gradebook *book, GradebookRow *row, const char *content) {
    bool quoted = row->field.quoted || strchr(content, book->header.separator);
    Buf text = {0};
    for (size_t i = 0; i < row->lacking; i++)
        buf_add_char(&text, book->header.separator);
    buf_format(&text, "%s%s%s", quoted ? "\"" : "", content, quoted ? "\"" : "");
    row->filled = buf_finish(&text, book->arena);
}

void gradebook_fill(const Gradebook *book, GradebookRow *row, double score) {
    char *points = arena_format(book->arena, "%.2f", points_for(book, score));
    points[strcspn(points, ".")] = book->decimal_mark;
    fill_cell(book, row, points);
}

void gradebook_excuse(const Gradebook *book, GradebookRow *row) {
    fill_cell(book, row, "EX");
}

void gradebook_write(Buf *out, const Gradebook *book) {
    Edits edits = {0};
    VEC_EACH (row, &book->rows)
        if (row->filled)
            *VEC_ADD(book->arena, &edits) =
                (Edit){row->field.place, row->field.end_place, row->filled};
    saved_edit(out, &book->saved, &edits);
}
