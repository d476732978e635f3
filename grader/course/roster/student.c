#include "roster/student.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "roster/platform.h"

#include <ctype.h>
#include <fnmatch.h>

static Bytes text_of(const Row *row, Role role) {
    return sheet_text(row->sheet, row->header->columns[role]);
}

static Place place_of(const Row *row, Role role) {
    return sheet_place(row->sheet, row->header->columns[role]);
}

static bool is_like(const char *text, const char *wildcards) {
    return fnmatch(wildcards, text, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

bool is_url(Bytes text) {
    for (size_t i = 0; i < text.size && text.data[i] != '/' && text.data[i] != ' '; i++)
        if (text.data[i] == ':')
            return i > 0 && i + 1 < text.size && text.data[i + 1] != ' ';
    return false;
}

bool lacks_scheme(const char *path) {
    return is_like(path, "?(www.)@(git*.@(com|org|edu|net)|bitbucket.org|codeberg.org)/*/*");
}

bool means_nothing(const char *text) {
    return is_like(text, "@(-|n/a|none)");
}

static bool read_line(char **out, const Row *row, size_t column, const char *what, Error *error) {
    enum { LONGEST_FIELD = 4000 };
    Bytes text = sheet_text(row->sheet, column);
    if (text.size > LONGEST_FIELD)
        return fail_in_column(error, row->sheet, column,
                              "the %s is longer than %d bytes; check the quotes here", what,
                              LONGEST_FIELD);
    for (size_t i = 0; i < text.size; i++)
        if (iscntrl((unsigned char)text.data[i]))
            return fail_in_column(
                error, row->sheet, column,
                "the %s holds a line break, a tab or another control character; remove "
                "it, or check the quotes here",
                what);
    *out = arena_copy(row->arena, text.data, text.size);
    return true;
}

char *without_protection(char *id) {
    size_t length = strlen(id);
    if (length > 3 && string_starts_with(id, "=\"") && strchr(id + 2, '"') == id + length - 1) {
        id[length - 1] = '\0';
        return id + 2;
    }
    return length > 1 && id[0] == '\'' && strspn(id + 1, "0123456789") == length - 1 ? id + 1 : id;
}

bool check_unrounded(const char *id, const Sheet *sheet, size_t column, Error *error) {
    return strlen(id) >= 32 || !is_like(id, "[0-9]?([.,]+([0-9]))e[+]+([0-9])") ||
           fail_in_column(error, sheet, column,
                          "the id %s is a number that a spreadsheet has rounded; format the column "
                          "as text, fill in the ids again and save",
                          id);
}

static bool read_id(const char **out, const Row *row, Error *error) {
    const Header *header = row->header;
    size_t column = header->columns[ROLE_ID];
    if (!text_of(row, ROLE_ID).size && header->platform && header->platform->spare_id)
        column = headings_find(&header->headings, header->platform->spare_id);
    char *id;
    if (!read_line(&id, row, column, "id", error))
        return false;
    if (!id[0])
        return fail_at(error, row->sheet, place_of(row, ROLE_ID),
                       "this row has no id; give it one, or delete the row");
    *out = without_protection(id);
    return check_unrounded(id, row->sheet, column, error);
}

static char *with_slashes(char *path) {
    for (char *at = path; (at = strchr(at, '\\'));)
        *at = '/';
    while (string_starts_with(path, "./"))
        path += 1 + strspn(path + 1, "/");
    return path;
}

static bool read_path(Student *out, const Row *row, const char *written, Error *error) {
    char *path = with_slashes(arena_strdup(row->arena, written));
    if (string_starts_with(path, "~/")) {
        const char *home = getenv("HOME");
        if (!home || home[0] != '/')
            return fail_at(error, row->sheet, place_of(row, ROLE_REPO),
                           "~ means nothing while HOME is not set; write the whole path");
        out->repo = out->portable_repo =
            path_join(row->arena, home, path + 1 + strspn(path + 1, "/"));
        return true;
    }
    out->repo = path_join(row->arena, row->base, path);
    out->portable_repo = path[0] == '/' ? path : arena_format(row->arena, "./%s", path);
    if (fs_exists(out->repo))
        return true;
    if (means_nothing(path))
        out->repo = out->portable_repo = "";
    else if (lacks_scheme(path))
        return fail_at(error, row->sheet, place_of(row, ROLE_REPO),
                       "\"%s\" is neither a path here nor a URL; put https:// before it",
                       text_shown(row->arena, written));
    return true;
}

static bool read_repo(Student *out, const Row *row, Error *error) {
    char *repo;
    if (!read_line(&repo, row, row->header->columns[ROLE_REPO], "repo", error))
        return false;
    if (is_like(repo, "[a-z]:\\\\*"))
        return fail_at(error, row->sheet, place_of(row, ROLE_REPO),
                       "\"%s\" is a Windows path; give a URL, or a path on this machine",
                       text_shown(row->arena, repo));
    out->repo = out->portable_repo = repo;
    return !repo[0] || is_url(bytes_of(repo)) || read_path(out, row, repo, error);
}

static const char *tidy_folder(char *folder) {
    folder = with_slashes(folder);
    folder += strspn(folder, "/");
    for (size_t end = strlen(folder); end && folder[end - 1] == '/'; end--)
        folder[end - 1] = '\0';
    return string_equal(folder, ".") ? "" : folder;
}

static bool read_folder(const char **out, const Row *row, Error *error) {
    char *written;
    if (!read_line(&written, row, row->header->columns[ROLE_FOLDER], "folder", error))
        return false;
    const char *folder = *out = tidy_folder(written);
    if (!folder[0] || (path_stays_inside(folder) && !strstr(folder, "://")))
        return true;
    return fail_at(error, row->sheet, place_of(row, ROLE_FOLDER),
                   "the folder is not inside the repository; write a path from its top, such as "
                   "hw1/q3");
}

// A row's own repository and folder come before the patterns.
static bool apply_patterns(Student *student, const Row *row, Error *error) {
    bool makes_repo = row->repo.pieces.count && !text_of(row, ROLE_REPO).size;
    bool makes_folder = row->folder.pieces.count && !text_of(row, ROLE_FOLDER).size;
    const char *repo = student->repo, *folder = student->folder;
    if ((makes_repo && !pattern_fill(&repo, row->arena, &row->repo, row->header, row->sheet,
                                     student->team, error)) ||
        (makes_folder && !pattern_fill(&folder, row->arena, &row->folder, row->header, row->sheet,
                                       student->team, error)))
        return false;
    student->unplaced = !repo || !folder;
    if (student->unplaced) {
        student->own_repo = false;
        student->repo = student->portable_repo = "";
        return true;
    }
    student->folder = tidy_folder(arena_strdup(row->arena, folder));
    if (!makes_repo)
        return true;
    if (string_starts_with(repo, "~/"))
        return read_path(student, row, repo, error);
    student->repo = student->portable_repo = repo;
    if (!row->repo.url && repo[0] != '/') {
        const char *path = with_slashes(arena_strdup(row->arena, repo));
        student->repo = path_join(row->arena, row->course, path);
        student->portable_repo = arena_format(row->arena, FROM_COURSE "%s", path);
    }
    return true;
}

void row_find_columns(Row *row) {
    enum { MOST_KEYS = 12 };
    const Strings *headings = &row->header->headings;
    for (size_t i = 0; i < headings->count && row->keys.count < MOST_KEYS; i++)
        if (heading_is(bytes_of(headings->items[i]),
                       MOODLE_USER "|" MOODLE_IDENTIFIER "|" ANY_EMAIL
                                   "|canvas user id|canvas id|user id|SIS User ID|SIS Login ID|"
                                   "login id|login|netid|github username|student id"))
            *VEC_ADD(row->arena, &row->keys) = i;
    row->download = headings_find(headings, "download");
    row->submitted = headings_find(headings, MOODLE_SUBMITTED);
    row->status = headings_find(headings, "Status");
    row->due = headings_find(headings, MOODLE_DUE);
    row->group = headings_find(headings, MOODLE_GROUP);
    row->section = headings_find(headings, "section");
}

bool student_read(Student *out, const Row *row, Error *error) {
    Arena *arena = row->arena;
    *out = (Student){.name = header_name(arena, row->header, row->sheet),
                     .repo = "",
                     .folder = "",
                     .portable_repo = "",
                     .line = sheet_place(row->sheet, 0).line,
                     .download = sheet_copy(arena, row->sheet, row->download),
                     .submitted = sheet_copy(arena, row->sheet, row->submitted),
                     .status = sheet_copy(arena, row->sheet, row->status),
                     .due = sheet_copy(arena, row->sheet, row->due),
                     .in_group = sheet_text(row->sheet, row->group).size};
    char *section;
    if (!read_id(&out->id, row, error) || !read_line(&section, row, row->section, "section", error))
        return false;
    out->section = section[0] ? section : NULL;
    *VEC_ADD(arena, &out->keys) = out->id;
    VEC_EACH (column, &row->keys)
        *VEC_ADD(arena, &out->keys) = without_protection(sheet_copy(arena, row->sheet, *column));
    return true;
}

bool student_place(Student *out, const Row *row, Error *error) {
    if (!read_repo(out, row, error) || !read_folder(&out->folder, row, error))
        return false;
    out->own_repo = out->repo[0];
    out->own_folder = out->folder[0];
    return apply_patterns(out, row, error);
}
