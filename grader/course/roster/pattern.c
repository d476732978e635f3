#include "roster/pattern.h"

#include "base/path.h"
#include "base/text.h"
#include "roster/student.h"

#include <ctype.h>

enum { LONGEST_VALUE = 255 };

// Where a URL's path begins: after https://host/, or after user@host:.
static size_t path_start(const char *url) {
    const char *scheme = strstr(url, "://");
    size_t host = scheme ? (size_t)(scheme - url) + strlen("://") : 0;
    return host + strcspn(url + host, scheme ? "/" : ":");
}

static const char *with_task(Arena *arena, const char *text, const char *task) {
    Buf filled = {0};
    for (const char *at; (at = strstr(text, "{task}")); text = at + strlen("{task}"))
        buf_format(&filled, "%.*s%s", (int)(at - text), text, task);
    buf_add_text(&filled, text);
    return buf_finish(&filled, arena);
}

static bool find_column(size_t *out, Arena *arena, const char *name, const Header *header,
                        Error *error) {
    *out = string_equal(name, "team") ? TEAM_COLUMN : header->columns[ROLE_ID];
    if (string_equal(name, "id") || string_equal(name, "team"))
        return true;
    size_t found = 0;
    for (size_t column = 0; column < header->headings.count; column++) {
        if (heading_same(bytes_of(header->headings.items[column]), bytes_of(name))) {
            *out = column;
            found++;
        }
    }
    return found == 1 ||
           fail_input(error, "{%s} is %s of the roster; use {id}, {task} or one of %s",
                      text_shown(arena, name), found ? "more than one column" : "no column",
                      headings_shown(arena, &header->headings));
}

static bool split(Pattern *out, Arena *arena, const char *text, const Header *header,
                  Error *error) {
    for (;;) {
        size_t open = strcspn(text, "{}");
        Piece *piece = VEC_ADD(arena, &out->pieces);
        *piece = (Piece){arena_copy(arena, text, open), NO_COLUMN};
        if (!text[open])
            return true;
        const char *name = text + open + 1;
        size_t length = strcspn(name, "{}");
        if (text[open] != '{' || name[length] != '}')
            return fail_input(error, "a brace has no partner; write a placeholder as {id}");
        if (!find_column(&piece->column, arena, arena_copy(arena, name, length), header, error))
            return false;
        text = name + length + 1;
    }
}

static bool check_shape(const char *text, Role role, bool url, Error *error) {
    if (role == ROLE_FOLDER)
        return (path_stays_inside(text) && !strstr(text, "://")) ||
               fail_input(error, "the folder is not inside the repository; write a path from its "
                                 "top, such as hw1/q3");
    if (url && strcspn(text, "{") < path_start(text))
        return fail_input(error, "a placeholder before the URL's path would let the roster choose "
                                 "the host; write the host out, as in https://host/org/hw-{id}");
    return url || !lacks_scheme(text) ||
           fail_input(error, "this is neither a path nor a URL; put https:// before it");
}

bool pattern_compile(Pattern *out, Arena *arena, const RosterPatterns *given, Role role,
                     const Header *header, Error *error) {
    const PatternText *written = role == ROLE_REPO ? &given->repo : &given->folder;
    *out = (Pattern){0};
    if (!written->text)
        return true;
    out->url = role == ROLE_REPO && is_url(bytes_of(written->text));
    const char *text = with_task(arena, written->text, given->task);
    return (check_shape(text, role, out->url, error) && split(out, arena, text, header, error)) ||
           fail_within(error, "%s", written->place);
}

bool pattern_uses(const Pattern *pattern, size_t column) {
    VEC_EACH (piece, &pattern->pieces)
        if (piece->column == column)
            return column != NO_COLUMN;
    return false;
}

// A value stays one plain step of a path, whatever stands beside it.
static bool is_plain(const char *value, bool url) {
    for (const unsigned char *at = (const unsigned char *)value; *at; at++)
        if (url ? !isalnum(*at) && !strchr("._+-", *at) : iscntrl(*at) || strchr("/\\", *at))
            return false;
    return !strchr(".~-", value[0]) && strlen(value) <= LONGEST_VALUE;
}

static bool fail_value(Error *error, const Sheet *sheet, size_t column, const char *shown,
                       bool url) {
    return fail_in_column(error, sheet, column,
                          "\"%s\" could lead out of the %s that course.yaml gives; a value has %s, "
                          "at most %d bytes, and no . ~ or - first. Mend it, or give this student "
                          "a place of their own in a \"repo\" or \"folder\" column",
                          shown, url ? "URL" : "path",
                          url ? "only ASCII letters, digits and . _ + -" : "no / or \\",
                          LONGEST_VALUE);
}

// Hosts make "Team A" into "Team-A".
static const char *team_value(Arena *arena, const char *team, bool url) {
    char *value = arena_strdup(arena, team ? team : "");
    for (char *at = value; url && (at = strchr(at, ' '));)
        *at = '-';
    return value;
}

bool pattern_fill(const char **out, Arena *arena, const Pattern *pattern, const Header *header,
                  const Sheet *sheet, const char *team, Error *error) {
    SCOPED(buf_dispose) Buf filled = {0};
    *out = NULL;
    VEC_EACH (piece, &pattern->pieces) {
        buf_add_text(&filled, piece->before);
        if (piece->column == NO_COLUMN)
            break;
        const char *value = piece->column == TEAM_COLUMN
                                ? team_value(arena, team, pattern->url)
                                : without_protection(sheet_copy(arena, sheet, piece->column));
        bool is_id = piece->column == header->columns[ROLE_ID];
        if (!value[0] || (!is_id && means_nothing(value)))
            return true;
        if (!check_unrounded(value, sheet, piece->column, error))
            return false;
        if (!is_plain(value, pattern->url))
            return fail_value(error, sheet, piece->column, text_shown(arena, value), pattern->url);
        buf_add_text(&filled, value);
    }
    *out = buf_finish(&filled, arena);
    return true;
}
