#include "roster/roster.h"

#include "base/fs.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "base/units.h"
#include "roster/student.h"

#define LARGEST_ROSTER (16 * MIB)

typedef struct {
    Row row;
    json_t *lines_by_id;
    // A row that is too wide only by empty fields is at fault if the other rows are narrower.
    size_t narrowest, doubtful_width;
    Place doubtful;
} Reader;

static bool read_text(Buf *out, const char *path, Error *error) {
    SCOPED(buf_dispose) Buf saved = {0};
    if (!fs_read(&saved, path, LARGEST_ROSTER, error))
        return fail_input(error, "%s", error_text(error));
    if (bytes_start_with(buf_bytes(&saved), "PK\x03\x04") ||
        bytes_start_with(buf_bytes(&saved), "\xD0\xCF\x11\xE0"))
        return fail_input(error,
                          "%s:1:1: this is a workbook (.xlsx, .xls or .ods), not CSV; open it and "
                          "save it as \"CSV UTF-8\"",
                          path);
    text_decode(out, buf_bytes(&saved));
    if (strlen(buf_text(out)) != out->size)
        return fail_input(
            error, "%s:1:1: this is not a text file; save the roster as \"CSV UTF-8\"", path);
    text_normalize_line_ends(out);
    // DOS programs end a file with Ctrl-Z.
    if (string_ends_with(buf_text(out), "\x1A"))
        buf_resize(out, out->size - 1);
    return true;
}

static bool fail_too_wide(Error *error, const Row *row, Place place, size_t width) {
    return fail_at(error, row->sheet, place,
                   "this row has %zu fields, but the header has %zu; put a field that holds the "
                   "separator in quotes, as in \"Sample%c Ada\"",
                   width, row->header->width, row->header->separator);
}

static bool check_width(const Row *row, Error *error) {
    const Sheet *sheet = row->sheet;
    if (sheet->fields.count == 1 && bytes_contain(sheet_text(sheet, 0), " "))
        return fail_in_column(error, sheet, 0,
                              "this row is a single field; separate its fields as the header "
                              "does, or start it with \"# \" if it is a note");
    for (size_t column = row->header->width; column < sheet->fields.count; column++)
        if (sheet_text(sheet, column).size)
            return fail_too_wide(error, row, sheet_place(sheet, column), sheet->fields.count);
    return true;
}

// A separator too many or too few moves the repository to the next column or the one before, and
// the student would seem to have handed in nothing.
static bool check_shift(Reader *reader, const Student *student, Error *error) {
    const Sheet *sheet = reader->row.sheet;
    const Header *header = reader->row.header;
    size_t column = header->columns[ROLE_REPO], width = sheet->fields.count;
    Bytes repo = sheet_text(sheet, column);
    if (width < reader->narrowest)
        reader->narrowest = width;
    if (is_url(repo) || bytes_contain(repo, "/") || fs_exists(student->repo))
        return true;
    size_t beside = repo.size ? column + 1 : column - 1;
    if (is_url(sheet_text(sheet, beside)) && (repo.size || width <= column))
        return fail_in_column(error, sheet, beside,
                              "this URL is not in the repo column; put a name that holds the "
                              "separator in quotes, and keep the separator after an empty field");
    if (repo.size && width > header->width && width > reader->doubtful_width) {
        reader->doubtful = sheet_place(sheet, column);
        reader->doubtful_width = width;
    }
    return true;
}

static bool check_distinct(Reader *reader, const char *id, Error *error) {
    const Row *row = &reader->row;
    Place place = sheet_place(row->sheet, row->header->columns[ROLE_ID]);
    int64_t earlier = json_get_integer(reader->lines_by_id, id);
    if (earlier)
        return fail_at(error, row->sheet, place,
                       "the id \"%s\" is on line %zu already; keep one row for each student",
                       text_shown(row->arena, id), (size_t)earlier);
    json_put_integer(reader->lines_by_id, id, (int64_t)place.line);
    return true;
}

static bool is_student(const Row *row) {
    const Sheet *sheet = row->sheet;
    Bytes first = sheet_text(sheet, 0);
    bool comment = bytes_start_with(first, "# ") || bytes_are(first, "```");
    return sheet_place(sheet, 0).line > row->header->line && !comment &&
           !header_repeats(row->header, sheet);
}

static bool read_students(Roster *out, Reader *reader, Sheet *sheet, Error *error) {
    const Row *row = &reader->row;
    for (;;) {
        if (!sheet_next_row(sheet, error))
            return false;
        if (!sheet->fields.count)
            break;
        if (!is_student(row))
            continue;
        Student *student = VEC_ADD(row->arena, out);
        if (!check_width(row, error) || !student_read(student, row, error) ||
            !check_shift(reader, student, error) || !check_distinct(reader, student->id, error))
            return false;
    }
    if (reader->doubtful_width > reader->narrowest)
        return fail_too_wide(error, row, reader->doubtful, reader->doubtful_width);
    return out->count ||
           fail_at(error, sheet, sheet->place, "the roster lists no students; add a row for each");
}

bool roster_load(Roster *out, Arena *arena, const char *path, Error *error) {
    *out = (Roster){0};
    SCOPED(buf_dispose) Buf text = {0};
    Header header;
    if (!read_text(&text, path, error) || !header_find(&header, path, buf_bytes(&text), error))
        return false;
    const char *base = path_resolve(arena, path_join(arena, path_folder(arena, path), "."));
    if (!base)
        return fail_errno(error, "cannot find the folder of %s", path);
    SCOPED(sheet_dispose) Sheet sheet = sheet_open(path, buf_bytes(&text), header.separator);
    SCOPED(json_dispose) json_t *lines_by_id = json_object();
    Reader reader = {
        .row = {&sheet, &header, base, arena}, .lines_by_id = lines_by_id, .narrowest = SIZE_MAX};
    return read_students(out, &reader, &sheet, error);
}
