#include "roster/header.h"

#include "base/text.h"

#include <ctype.h>

enum { MOST_TITLE_ROWS = 50, LONGEST_HEADING = 40, TIERS = 3, SHOWN_HEADINGS = 12 };

// Headings in lower case, letters and digits only. A column of an earlier tier is preferred.
static const struct {
    const char *name, *tiers[TIERS];
} roles[ROLE_COUNT] = {
    [ROLE_ID] = {"id",
                 {" id ", " studentid studentnumber studentno idnumber identifier matrikelnummer ",
                  " userid username login loginid netid sid uid sisuserid "}},
    [ROLE_REPO] = {"repo",
                   {" repo ",
                    " repository repourl repositoryurl repolink repositorylink repopath gitrepo "
                    "gitrepository giturl githubrepo githubrepository studentrepositoryurl ",
                    " url link git cloneurl githuburl gitlaburl "}},
    [ROLE_NAME] = {"name", {" name ", " fullname studentname ", " student displayname "}},
    [ROLE_FIRST_NAME] = {"first name", {" firstname ", " givenname ", " forename "}},
    [ROLE_LAST_NAME] = {"last name", {" lastname ", " familyname ", " surname "}},
    [ROLE_FOLDER] = {"folder", {" folder ", " subfolder directory subdirectory ", " dir subdir "}},
};

// TIERS when the heading does not name the role.
static size_t tier_of(Bytes heading, Role role) {
    char word[LONGEST_HEADING + 3] = " ";
    if (heading.size > LONGEST_HEADING)
        return TIERS;
    size_t length = 1;
    for (size_t i = 0; i < heading.size; i++) {
        unsigned char byte = (unsigned char)heading.data[i];
        if (isalnum(byte))
            word[length++] = (char)tolower(byte);
    }
    word[length] = ' ';
    size_t tier = 0;
    while (tier < TIERS && !strstr(roles[role].tiers[tier], word))
        tier++;
    return tier;
}

// `rival` gets a later column that has as good a claim.
static size_t find_column(size_t *rival, const Sheet *sheet, Role role) {
    size_t best = SIZE_MAX, best_tier = TIERS;
    *rival = SIZE_MAX;
    for (size_t column = 0; column < sheet->fields.count; column++) {
        size_t tier = tier_of(sheet_text(sheet, column), role);
        if (tier < best_tier) {
            best = column;
            best_tier = tier;
            *rival = SIZE_MAX;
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
                          "row such as id,name,repo",
                          roles[role].name, buf_text(&headings));
}

static bool read_header(Header *out, const Sheet *sheet, Error *error) {
    out->line = sheet_place(sheet, 0).line;
    out->width = sheet->fields.count;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        size_t rival;
        out->columns[role] = find_column(&rival, sheet, role);
        if ((role == ROLE_ID || role == ROLE_REPO) && out->columns[role] == SIZE_MAX)
            return fail_missing(error, sheet, role);
        if (rival == SIZE_MAX)
            continue;
        SCOPED(buf_dispose) Buf both = {0};
        add_heading(&both, sheet, out->columns[role]);
        add_heading(&both, sheet, rival);
        return fail_in_column(error, sheet, rival,
                              "two columns could be the %s (%s); head only the right one \"%s\"",
                              roles[role].name, buf_text(&both), roles[role].name);
    }
    return true;
}

// The search for the header. If there is none, the row that is most like one explains why.
typedef struct {
    size_t likeness;
    Error fault;
} Search;

static size_t likeness_of(const Sheet *sheet) {
    size_t likeness = 1, rival;
    for (Role role = 0; role < ROLE_COUNT; role++)
        likeness += find_column(&rival, sheet, role) != SIZE_MAX;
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
        if (read_header(out, sheet, &fault))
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

bool header_find(Header *out, const char *path, Bytes text, Error *error) {
    const char separators[] = {declared_separator(text), ',', ';', '\t', '|'};
    Search search = {0};
    error_set(&search.fault, ERROR_INPUT,
              "%s:1:1: the roster is empty; start it with the header row id,name,repo", path);
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(separators) && !found; i++) {
        SCOPED(sheet_dispose) Sheet sheet = sheet_open(path, text, separators[i]);
        out->separator = separators[i];
        found = search_rows(out, &search, &sheet);
    }
    if (!found)
        error_set(error, ERROR_INPUT, "%s", error_text(&search.fault));
    error_dispose(&search.fault);
    return found;
}

bool header_repeats(const Header *header, const Sheet *sheet) {
    return tier_of(sheet_text(sheet, header->columns[ROLE_ID]), ROLE_ID) < TIERS &&
           tier_of(sheet_text(sheet, header->columns[ROLE_REPO]), ROLE_REPO) < TIERS;
}
