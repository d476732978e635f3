#include "roster/header.h"

#include "base/text.h"
#include "base/units.h"
#include "roster/platform.h"

#include <ctype.h>

enum { MOST_TITLE_ROWS = 50, LONGEST_HEADING = 40, TIERS = 4, SHOWN_HEADINGS = 12 };

// A column of an earlier tier is preferred.
static const struct {
    const char *name, *tiers[TIERS];
} roles[ROLE_COUNT] = {
    [ROLE_ID] = {"id",
                 {"id", "student id|student number|student no|id number|identifier|Matrikelnummer",
                  "user id|username|login|login id|netid|sid|uid|sis user id", "github username"}},
    [ROLE_REPO] = {"repo",
                   {"repo",
                    "repository|repo url|repository url|repo link|repository link|repo path|"
                    "git repo|git repository|git url|github repo|github repository|"
                    "student repository url",
                    "url|link|git|clone url|github url|gitlab url"}},
    [ROLE_NAME] = {"name",
                   {"name", "full name|student name|Vollständiger Name", "student|display name"}},
    [ROLE_FIRST_NAME] = {"first name", {"first name", "given name", "forename", "Vorname"}},
    [ROLE_LAST_NAME] = {"last name", {"last name", "family name", "surname", "Nachname"}},
    [ROLE_FOLDER] = {"folder", {"folder", "subfolder|directory|subdirectory", "dir|subdir"}},
};

// TIERS when the heading does not name the role.
static size_t tier_of(Bytes heading, Role role) {
    for (size_t tier = 0; tier < TIERS && heading.size <= LONGEST_HEADING; tier++)
        if (roles[role].tiers[tier] && heading_is(heading, roles[role].tiers[tier]))
            return tier;
    return TIERS;
}

// `rival` gets a later column that has as good a claim.
static size_t find_column(size_t *rival, const Sheet *sheet, Role role) {
    size_t best = NO_COLUMN, best_tier = TIERS;
    *rival = NO_COLUMN;
    for (size_t column = 0; column < sheet->fields.count; column++) {
        size_t tier = tier_of(sheet_text(sheet, column), role);
        if (tier < best_tier) {
            best = column;
            best_tier = tier;
            *rival = NO_COLUMN;
        } else if (tier == best_tier && tier < TIERS) {
            *rival = column;
        }
    }
    return best;
}

static void add_heading(Buf *out, const Sheet *sheet, size_t column) {
    buf_add_text(out, out->size ? ", \"" : "\"");
    text_escape_line(out, sheet_text(sheet, column), LONGEST_HEADING);
    buf_add_char(out, '"');
}

static bool fail_missing(Error *error, const Sheet *sheet, Role role) {
    SCOPED(buf_dispose) Buf headings = {0};
    for (size_t column = 0; column < sheet->fields.count && column < SHOWN_HEADINGS; column++)
        add_heading(&headings, sheet, column);
    return fail_in_column(error, sheet, 0,
                          "no column is headed \"%s\" (this row has %s); a roster needs a header "
                          "row such as id,name,repo%s",
                          roles[role].name, buf_text(&headings),
                          role == ROLE_REPO ? ", or course.yaml a pattern such as `repo: "
                                              "\"https://host/org/{task}-{id}\"`"
                                            : "");
}

static bool read_role(Header *out, const HeaderRequest *request, const Sheet *sheet, Role role,
                      Error *error) {
    size_t rival, column = find_column(&rival, sheet, role);
    if (role == ROLE_ID && out->platform) {
        column = headings_find(&out->headings, out->platform->id);
        rival = NO_COLUMN;
    }
    if (role == ROLE_ID && column == NO_COLUMN && request->email_will_do)
        column = headings_find(&out->headings, ANY_EMAIL);
    // Beside a pattern, a mere "URL" or "Link" is more likely something else.
    if (role == ROLE_REPO && request->has_pattern && tier_of(sheet_text(sheet, column), role) > 1)
        column = rival = NO_COLUMN;
    out->columns[role] = column;
    bool needs_repo = !request->has_pattern && !request->platform;
    if (column == NO_COLUMN && (role == ROLE_ID || (role == ROLE_REPO && needs_repo)))
        return fail_missing(error, sheet, role);
    if (rival == NO_COLUMN || request->platform)
        return true;
    SCOPED(buf_dispose) Buf both = {0};
    add_heading(&both, sheet, column);
    add_heading(&both, sheet, rival);
    return fail_in_column(error, sheet, rival,
                          "two columns could be the %s (%s); head only the right one \"%s\"",
                          roles[role].name, buf_text(&both), roles[role].name);
}

static bool read_header(Header *out, Arena *arena, const HeaderRequest *request, const Sheet *sheet,
                        Error *error) {
    *out = (Header){.separator = out->separator, .line = sheet_place(sheet, 0).line};
    for (size_t column = 0; column < sheet->fields.count; column++)
        *VEC_ADD(arena, &out->headings) = sheet_copy(arena, sheet, column);
    out->platform = platform_of(&out->headings);
    // Read with the wrong separator, "student;id" would pass for one heading.
    bool unsplit = out->headings.count == 1 && strpbrk(out->headings.items[0], ",;\t|");
    if (unsplit || (request->platform && request->platform != out->platform))
        return fail_missing(error, sheet, ROLE_ID);
    for (Role role = 0; role < ROLE_COUNT; role++)
        if (!read_role(out, request, sheet, role, error))
            return false;
    return true;
}

// The search for the header. If there is none, the row that is most like one explains why.
typedef struct {
    const HeaderRequest *request;
    Arena *arena;
    size_t likeness;
    Error fault;
} Search;

static size_t likeness_of(const Sheet *sheet) {
    size_t likeness = 1, rival;
    for (Role role = 0; role < ROLE_COUNT; role++)
        likeness += find_column(&rival, sheet, role) != NO_COLUMN;
    return likeness;
}

static void keep_fault(Search *search, size_t likeness, const Error *fault) {
    if (likeness <= search->likeness)
        return;
    search->likeness = likeness;
    error_set(&search->fault, ERROR_INPUT, "%s", error_text(fault));
}

static bool search_rows(Header *out, Search *search, Sheet *sheet) {
    SCOPED(error_dispose) Error fault = {0};
    for (size_t row = 0; row <= MOST_TITLE_ROWS; row++) {
        if (!sheet_next_row(sheet, &fault)) {
            keep_fault(search, 1, &fault);
            return false;
        }
        if (!sheet->fields.count)
            return false;
        if (read_header(out, search->arena, search->request, sheet, &fault))
            return true;
        keep_fault(search, likeness_of(sheet), &fault);
    }
    return false;
}

// Excel's first line "sep=;", which is then passed over like a title.
static char declared_separator(Bytes text) {
    text = bytes_slice(text, bytes_start_with(text, "\""), text.size);
    if (text.size > 4 && bytes_start_with(text, "sep="))
        return text.data[4];
    return ',';
}

bool header_find(Header *out, Arena *arena, const HeaderRequest *request, Error *error) {
    const char *path = request->path;
    Bytes text = request->text;
    const char separators[] = {declared_separator(text), ',', ';', '\t', '|'};
    Search search = {.request = request, .arena = arena};
    error_set(&search.fault, ERROR_INPUT,
              "%s:1:1: the roster is empty; start it with the header row id,name,repo", path);
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(separators) && !found; i++) {
        SCOPED(sheet_dispose) Sheet sheet = sheet_open(path, text, separators[i]);
        out->separator = separators[i];
        found = search_rows(out, &search, &sheet);
    }
    if (found)
        platform_survey(out, path, text);
    else
        error_set(error, ERROR_INPUT, "%s", error_text(&search.fault));
    error_dispose(&search.fault);
    return found;
}

static bool repeats(const Header *header, const Sheet *sheet) {
    bool same = true;
    for (size_t column = 0; same && column < header->headings.count; column++) {
        Bytes heading = bytes_of(header->headings.items[column]);
        same = !heading.size || heading_same(heading, sheet_text(sheet, column));
    }
    return same || (tier_of(sheet_text(sheet, header->columns[ROLE_ID]), ROLE_ID) < TIERS &&
                    tier_of(sheet_text(sheet, header->columns[ROLE_REPO]), ROLE_REPO) < TIERS);
}

bool header_is_above(const Header *header, const Sheet *sheet) {
    Bytes first = sheet_text(sheet, 0);
    bool comment = bytes_start_with(first, "# ") || bytes_are(first, "```");
    return sheet_place(sheet, 0).line > header->line && !comment && !repeats(header, sheet);
}

void header_error_too_wide(Error *error, const Header *header, const Sheet *sheet, Place place,
                           size_t width) {
    sheet_error(error, sheet, place,
                "this row has %zu fields, but the header has %zu; put a field that holds the "
                "separator in quotes, as in \"Sample%c Ada\"",
                width, header->headings.count, header->separator);
}

bool header_check_width(const Header *header, const Sheet *sheet, Error *error) {
    for (size_t column = header->headings.count; column < sheet->fields.count; column++) {
        if (sheet_text(sheet, column).size) {
            header_error_too_wide(error, header, sheet, sheet_place(sheet, column),
                                  sheet->fields.count);
            return false;
        }
    }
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

const char *header_name(Arena *arena, const Header *header, const Sheet *sheet) {
    Buf name = {0};
    add_words(&name, sheet_text(sheet, header->columns[ROLE_NAME]));
    if (!name.size) {
        add_words(&name, sheet_text(sheet, header->columns[ROLE_FIRST_NAME]));
        add_words(&name, sheet_text(sheet, header->columns[ROLE_LAST_NAME]));
    }
    return with_plain_spaces(arena, buf_finish(&name, arena));
}
