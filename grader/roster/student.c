#include "roster/student.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"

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

static bool read_line(char **out, const Row *row, Role role, const char *what, Error *error) {
    enum { LONGEST_FIELD = 4000 };
    Bytes text = text_of(row, role);
    if (text.size > LONGEST_FIELD)
        return fail_at(error, row->sheet, place_of(row, role),
                       "the %s is longer than %d bytes; check the quotes here", what,
                       LONGEST_FIELD);
    for (size_t i = 0; i < text.size; i++)
        if (iscntrl((unsigned char)text.data[i]))
            return fail_at(error, row->sheet, place_of(row, role),
                           "the %s holds a line break, a tab or another control character; remove "
                           "it, or check the quotes here",
                           what);
    *out = arena_copy(row->arena, text.data, text.size);
    return true;
}

// ="00123" and '00123 are how people keep a spreadsheet from dropping the zeros.
static char *without_protection(char *id) {
    size_t length = strlen(id);
    if (length > 3 && string_starts_with(id, "=\"") && strchr(id + 2, '"') == id + length - 1) {
        id[length - 1] = '\0';
        return id + 2;
    }
    return length > 1 && id[0] == '\'' && strspn(id + 1, "0123456789") == length - 1 ? id + 1 : id;
}

static bool read_id(const char **out, const Row *row, Error *error) {
    char *id;
    if (!read_line(&id, row, ROLE_ID, "id", error))
        return false;
    if (!id[0])
        return fail_at(error, row->sheet, place_of(row, ROLE_ID),
                       "this row has no id; give it one, or delete the row");
    if (strlen(id) < 32 && is_like(id, "[0-9]?([.,]+([0-9]))e[+]+([0-9])"))
        return fail_at(error, row->sheet, place_of(row, ROLE_ID),
                       "the id %s is a number that a spreadsheet has rounded; format the column as "
                       "text, fill in the ids again and save",
                       id);
    *out = without_protection(id);
    return true;
}

// Line breaks and runs of space become one space.
static void add_words(Buf *out, Bytes text) {
    bool gap = true;
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == ' ' || iscntrl((unsigned char)text.data[i])) {
            gap = true;
            continue;
        }
        if (gap && out->size)
            buf_add_char(out, ' ');
        gap = false;
        buf_add_char(out, text.data[i]);
    }
}

static const char *read_name(const Row *row) {
    Buf name = {0};
    add_words(&name, text_of(row, ROLE_NAME));
    if (!name.size) {
        add_words(&name, text_of(row, ROLE_FIRST_NAME));
        add_words(&name, text_of(row, ROLE_LAST_NAME));
    }
    return buf_finish(&name, row->arena);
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
    if (is_like(path, "@(-|n/a|none)"))
        out->repo = out->portable_repo = "";
    else if (is_like(path, "?(www.)@(git*.@(com|org|edu|net)|bitbucket.org|codeberg.org)/*/*"))
        return fail_at(error, row->sheet, place_of(row, ROLE_REPO),
                       "\"%s\" is neither a path here nor a URL; put https:// before it",
                       text_shown(row->arena, written));
    return true;
}

static bool read_repo(Student *out, const Row *row, Error *error) {
    char *repo;
    if (!read_line(&repo, row, ROLE_REPO, "repo", error))
        return false;
    if (is_like(repo, "[a-z]:\\\\*"))
        return fail_at(error, row->sheet, place_of(row, ROLE_REPO),
                       "\"%s\" is a Windows path; give a URL, or a path on this machine",
                       text_shown(row->arena, repo));
    out->repo = out->portable_repo = repo;
    return !repo[0] || is_url(bytes_of(repo)) || read_path(out, row, repo, error);
}

static bool read_folder(const char **out, const Row *row, Error *error) {
    char *folder;
    if (!read_line(&folder, row, ROLE_FOLDER, "folder", error))
        return false;
    folder = with_slashes(folder);
    folder += strspn(folder, "/");
    for (size_t end = strlen(folder); end && folder[end - 1] == '/'; end--)
        folder[end - 1] = '\0';
    *out = string_equal(folder, ".") ? "" : folder;
    if (!folder[0] || (path_stays_inside(folder) && !strstr(folder, "://")))
        return true;
    return fail_at(error, row->sheet, place_of(row, ROLE_FOLDER),
                   "the folder is not inside the repository; write a path from its top, such as "
                   "hw1/q3");
}

bool student_read(Student *out, const Row *row, Error *error) {
    out->name = read_name(row);
    return read_id(&out->id, row, error) && read_repo(out, row, error) &&
           read_folder(&out->folder, row, error);
}
