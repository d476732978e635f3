// A sheet, read as a roster, as marks and as a gradebook; then a file's name or a URL.
#include "input.h"

#include "download/file_names.h"
#include "roster/gradebook.h"
#include "roster/marks.h"
#include "roster/roster.h"
#include "source/location.h"

static void fill(Input *input, const char *path, GradebookKind kind) {
    GradebookRequest request = {path, kind, .task = "task", .max_score = 10, .scale = true};
    SCOPED(buf_dispose) Buf file = {0};
    Gradebook book;
    if (!gradebook_load(&book, &input->arena, &request, &input->error))
        return;
    VEC_EACH (row, &book.rows)
        gradebook_fill(&book, row, 7.5);
    gradebook_write(&file, &book);
    size_t rows = book.rows.count;
    request.path = input_file(input, "filled.csv", buf_bytes(&file));
    insist(gradebook_load(&book, &input->arena, &request, &input->error) && book.rows.count == rows,
           "a filled gradebook has the same rows");
}

void fuzz(Input *input) {
    Arena *arena = &input->arena;
    const char *path = input_file(input, "sheet.csv", input_piece(input));
    const char *name = input_piece(input).data;
    RosterPatterns patterns = {.repo = {name[0] ? name : NULL, "course.yaml:1:1"},
                               .task = "task",
                               .course = input_path(input, ".")};
    Roster roster;
    SheetMarks marks = {0};
    Strings items = {0}, ignored = {0};
    FileName readings[2];
    if (roster_load(&roster, arena, path, &patterns, &input->error))
        VEC_EACH (student, &roster.students)
            insist(student->id[0], "a student has an id");
    strings_add(arena, &items, "style");
    marks_read(&marks, &ignored, arena, path, &items, &input->error);
    fill(input, path, GRADEBOOK_CANVAS);
    fill(input, path, GRADEBOOK_MOODLE);
    canvas_file_name(readings, arena, name);
    canvas_without_suffix(arena, name);
    moodle_file_name(readings, arena, name);
    Location location = location_parse(arena, name);
    location_check(&location, &input->error);
}
