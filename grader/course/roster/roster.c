#include "roster/roster.h"

#include "base/fs.h"
#include "base/map.h"
#include "base/path.h"
#include "base/text.h"
#include "roster/platform.h"
#include "roster/saved.h"
#include "roster/teams.h"

typedef struct {
    Row row;
    TeamSource teams;
    Map *lines_by_id;
    // A row that is too wide only by empty fields is at fault if the other rows are narrower.
    size_t narrowest, doubtful_width;
    Place doubtful;
    bool may_be_empty;
} Reader;

static bool check_width(const Row *row, Error *error) {
    const Sheet *sheet = row->sheet;
    if (sheet->fields.count == 1 && bytes_contain(sheet_text(sheet, 0), " "))
        return fail_in_column(error, sheet, 0,
                              "this row is a single field; separate its fields as the header "
                              "does, or start it with \"# \" if it is a note");
    return header_check_width(row->header, sheet, error);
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
    // With a pattern, a shifted row would lead to some other repository, or to none.
    if (reader->row.repo.pieces.count && width > header->headings.count &&
        width > reader->doubtful_width) {
        reader->doubtful = sheet_place(sheet, 0);
        reader->doubtful_width = width;
    }
    if (column == NO_COLUMN)
        return true;
    if (is_url(repo) || bytes_contain(repo, "/") || fs_exists(student->repo))
        return true;
    size_t beside = repo.size ? column + 1 : column - 1;
    if (is_url(sheet_text(sheet, beside)) && (repo.size || width <= column))
        return fail_in_column(error, sheet, beside,
                              "this URL is not in the repo column; put a name that holds the "
                              "separator in quotes, and keep the separator after an empty field");
    if (repo.size && width > header->headings.count && width > reader->doubtful_width) {
        reader->doubtful = sheet_place(sheet, column);
        reader->doubtful_width = width;
    }
    return true;
}

static bool check_distinct(Reader *reader, const char *id, Error *error) {
    const Row *row = &reader->row;
    Place place = sheet_place(row->sheet, row->header->columns[ROLE_ID]);
    size_t earlier = map_get(reader->lines_by_id, id);
    if (earlier)
        return fail_at(error, row->sheet, place,
                       "the id \"%s\" is on line %zu already; keep one row for each student",
                       text_shown(row->arena, id), earlier);
    map_put(reader->lines_by_id, id, place.line);
    return true;
}

static bool read_row(Roster *out, Reader *reader, Error *error) {
    const Row *row = &reader->row;
    const char *other = platform_other_row(row->arena, row->header, row->sheet);
    if (other) {
        strings_add(row->arena, &out->left_out, other);
        return true;
    }
    Student *student = VEC_ADD(row->arena, &out->students);
    return check_width(row, error) && student_read(student, row, error) &&
           team_read(student, &reader->teams, row, error) && student_place(student, row, error) &&
           check_shift(reader, student, error) && check_distinct(reader, student->id, error);
}

static bool read_students(Roster *out, Reader *reader, Sheet *sheet, Error *error) {
    const Header *header = reader->row.header;
    for (;;) {
        if (!sheet_next_row(sheet, error))
            return false;
        if (!sheet->fields.count)
            break;
        if (header_is_above(header, sheet) && !read_row(out, reader, error))
            return false;
    }
    if (reader->doubtful_width > reader->narrowest) {
        header_error_too_wide(error, header, sheet, reader->doubtful, reader->doubtful_width);
        return false;
    }
    return out->students.count || reader->may_be_empty ||
           fail_at(error, sheet, sheet->place, "the roster lists no students; add a row for each");
}

static bool compile_patterns(Row *row, Header *header, const RosterPatterns *given, Error *error) {
    if (!pattern_compile(&row->repo, row->arena, given, ROLE_REPO, header, error) ||
        !pattern_compile(&row->folder, row->arena, given, ROLE_FOLDER, header, error))
        return false;
    row->course = given->course;
    // A column that goes into a pattern is not the whole place as well.
    if (pattern_uses(&row->repo, header->columns[ROLE_REPO]))
        header->columns[ROLE_REPO] = NO_COLUMN;
    if (pattern_uses(&row->folder, header->columns[ROLE_FOLDER]) ||
        pattern_uses(&row->repo, header->columns[ROLE_FOLDER]))
        header->columns[ROLE_FOLDER] = NO_COLUMN;
    return given->no_repositories || row->repo.pieces.count != 1 || row->folder.pieces.count > 1 ||
           header->columns[ROLE_FOLDER] != NO_COLUMN ||
           fail_input(error,
                      "%s: every student would be graded on the same work; put {id} or a column "
                      "of the roster into \"repo\" or \"folder\"",
                      given->repo.place);
}

static bool read_file(Roster *out, Arena *arena, const char *path, const RosterPatterns *patterns,
                      TeamSource teams, Error *error) {
    *out = (Roster){0};
    Saved saved;
    if (!saved_read(&saved, arena, path, error))
        return false;
    Header header;
    HeaderRequest request = {path, saved.text,
                             .has_pattern = patterns->repo.text || patterns->no_repositories ||
                                            patterns->repositories_optional,
                             .email_will_do = patterns->no_repositories};
    if (!header_find(&header, arena, &request, error))
        return false;
    if (patterns->no_repositories)
        header.columns[ROLE_REPO] = NO_COLUMN;
    out->is_worksheet = header.platform == &platform_moodle_worksheet;
    const char *base = path_resolve(arena, path_join(arena, path_folder(arena, path), "."));
    if (!base)
        return fail_errno(error, "cannot find the folder of %s", path);
    SCOPED(sheet_dispose) Sheet sheet = sheet_open(path, saved.text, header.separator);
    SCOPED(map_dispose) Map lines_by_id = {0};
    Reader reader = {.row = {&sheet, &header, base, .arena = arena},
                     .teams = teams,
                     .lines_by_id = &lines_by_id,
                     .narrowest = SIZE_MAX,
                     .may_be_empty = patterns->may_be_empty};
    row_find_columns(&reader.row);
    return compile_patterns(&reader.row, &header, patterns, error) &&
           teams_find_column(&reader.teams, &reader.row, patterns, error) &&
           read_students(out, &reader, &sheet, error) &&
           teams_settle(out, &reader.teams, &reader.row, patterns, error);
}

// The roster is read once for its people, as the patterns need the teams that they are in.
static bool read_listed_teams(TeamSource *out, Arena *arena, const char *path,
                              const RosterPatterns *patterns, Error *error) {
    const RosterPatterns people_only = {.task = patterns->task, .no_repositories = true};
    const char *file = path_join(arena, patterns->course, patterns->teams.text);
    Roster people, groups;
    if (!read_file(&people, arena, path, &people_only, (TeamSource){0}, error))
        return false;
    return (read_file(&groups, arena, file, &people_only, (TeamSource){.required = true}, error) &&
            teams_from_list(out, arena, &people, &groups, error)) ||
           fail_within(error, "%s", patterns->teams.place);
}

bool roster_load(Roster *out, Arena *arena, const char *path, const RosterPatterns *patterns,
                 Error *error) {
    TeamSource teams = {0};
    if ((teams_are_in_a_file(patterns) &&
         !read_listed_teams(&teams, arena, path, patterns, error)) ||
        !read_file(out, arena, path, patterns, teams, error))
        return false;
    VEC_EACH (student, &out->students)
        if (student->unplaced && !patterns->no_repositories)
            strings_add(arena, &out->unplaced, student->id);
    return true;
}
