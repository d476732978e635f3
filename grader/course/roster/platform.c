#include "roster/platform.h"

#include "base/text.h"

#include <ctype.h>

enum { TEST_STUDENT_LOGIN_LENGTH = 40 };

// The id is chosen by the headings alone: were it chosen by what the rows hold, one new student
// could change everyone's id. A worksheet's own "Participant 7" differs between assignments.
const Platform platform_canvas = {.marks = {"Student|LastName", "SIS Login ID", "Section"},
                                  .id = "ID"};
const Platform platform_moodle_worksheet = {
    .marks = {MOODLE_IDENTIFIER, MOODLE_GRADE, MOODLE_CHANGEABLE "|" MOODLE_MODIFIED},
    .id = MOODLE_USER "|" MOODLE_IDENTIFIER};
static const Platform moodle_list = {
    .marks = {"First name|Vorname", MOODLE_EMAIL,
              "Groups|Gruppen|Last downloaded from this course|Zuletzt aus diesem Kurs geladen"},
    .id = "id|Student ID|" MOODLE_EMAIL};
static const Platform moodle_groups = {
    .marks = {"Grouping|Gruppierung", "Group|Gruppe", MOODLE_EMAIL},
    .id = "id|Student ID|" MOODLE_EMAIL};
static const Platform canvas_groups = {.marks = {"canvas_user_id", "login_id", "group_name"},
                                       .id = "id|Student ID|canvas_user_id"};
static const Platform github_classroom = {.marks = {"identifier", "github_username", "github_id"},
                                          .id = "id|identifier"};
static const Platform classroom_50 = {
    .marks = {"username", "first_name", "github_id"}, .id = "id|username", .spare_id = "email"};

const Platform *platform_of(const Strings *headings) {
    static const Platform *const platforms[] = {&platform_canvas, &platform_moodle_worksheet,
                                                &moodle_list,     &github_classroom,
                                                &classroom_50,    &canvas_groups,
                                                &moodle_groups};
    for (size_t i = 0; i < COUNT_OF(platforms); i++) {
        bool marked = true;
        for (size_t mark = 0; mark < COUNT_OF(platforms[i]->marks); mark++)
            marked = marked && headings_find(headings, platforms[i]->marks[mark]) != NO_COLUMN;
        if (marked)
            return platforms[i];
    }
    return NULL;
}

static Bytes cell(const Header *header, const Sheet *sheet, const char *names) {
    return sheet_text(sheet, headings_find(&header->headings, names));
}

bool is_points_possible(const Header *header, const Sheet *sheet) {
    return header->platform == &platform_canvas && !cell(header, sheet, "ID").size &&
           heading_is(cell(header, sheet, "Student|LastName"), "Points Possible");
}

static bool has_test_login(const Header *header, const Sheet *sheet) {
    Bytes login = cell(header, sheet, "SIS Login ID");
    for (size_t i = 0; i < login.size; i++)
        if (!isxdigit((unsigned char)login.data[i]))
            return false;
    return login.size == TEST_STUDENT_LOGIN_LENGTH && !cell(header, sheet, "SIS User ID").size;
}

void platform_survey(Header *header, const char *path, Bytes text) {
    SCOPED(sheet_dispose) Sheet sheet = sheet_open(path, text, header->separator);
    SCOPED(error_dispose) Error left_to_the_reader = {0};
    size_t people = 0, digests = 0;
    while (header->platform == &platform_canvas && sheet_next_row(&sheet, &left_to_the_reader) &&
           sheet.fields.count) {
        if (!header_is_above(header, &sheet) || !cell(header, &sheet, "ID").size)
            continue;
        people++;
        digests += has_test_login(header, &sheet);
        header->last_person = sheet_place(&sheet, 0).line;
    }
    header->digests_are_usual = 2 * digests > people;
}

// Canvas lists it last, with no SIS id and a digest for a login. Its name is translated, and
// serves only where the rows were sorted or the logins say nothing.
static bool is_test_student(Arena *arena, const Header *header, const Sheet *sheet) {
    bool last = sheet_place(sheet, 0).line == header->last_person;
    bool named = strcasestr(header_name(arena, header, sheet), "test");
    if (has_test_login(header, sheet))
        return header->digests_are_usual ? last && named : last || named;
    return last && !cell(header, sheet, "SIS User ID").size &&
           heading_is(bytes_of(header_name(arena, header, sheet)), "Student, Test|Test Student");
}

static const char *other_canvas_row(Arena *arena, const Header *header, const Sheet *sheet) {
    if (is_points_possible(header, sheet))
        return "the Points Possible row";
    if (!cell(header, sheet, "Student|LastName").size && !cell(header, sheet, "ID").size &&
        !cell(header, sheet, "SIS Login ID").size)
        return "the posting policy row";
    return is_test_student(arena, header, sheet) ? "the test student" : NULL;
}

const char *platform_other_row(Arena *arena, const Header *header, const Sheet *sheet) {
    if (!header->platform)
        return NULL;
    if (header->platform == &platform_canvas)
        return other_canvas_row(arena, header, sheet);
    // A role that is not known here counts as a student's, so that nobody goes ungraded.
    size_t role = headings_find(&header->headings, "Role|Roles|Rolle|Rollen");
    if (!heading_is(sheet_text(sheet, role),
                    "teacher|ta|hta|instructor|teaching assistant|non-editing teacher|manager|test|"
                    "Trainer/in|Trainer/in ohne Bearbeitungsrecht|Manager/in"))
        return NULL;
    return arena_format(arena, "%s (%s)",
                        text_shown(arena, sheet_copy(arena, sheet, header->columns[ROLE_ID])),
                        text_shown(arena, sheet_copy(arena, sheet, role)));
}
