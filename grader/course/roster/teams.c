#include "roster/teams.h"

#include "base/path.h"
#include "base/text.h"
#include "roster/identity.h"
#include "roster/platform.h"

#include <ctype.h>
#include <glib.h>

enum { LONGEST_NAME = 255 };

#define TEAM "team|team name|team id|team number|team no"
#define GROUP "group name|Gruppenname|group|Gruppe|group number|group no"
// Every group of the course that a person is in.
#define ALL_GROUPS "groups|Gruppen"

bool teams_are_in_a_file(const RosterPatterns *given) {
    const char *extension = given->teams.text ? path_extension(given->teams.text) : "";
    return heading_is(bytes_of(extension), "csv|tsv|txt|xlsx|xls|ods");
}

bool teams_from_list(TeamSource *out, Arena *arena, const Roster *people, const Roster *groups,
                     Error *error) {
    Identified known = identify_students(arena, people, groups);
    out->listed_count = people->students.count;
    out->listed = arena_alloc(arena, out->listed_count * sizeof *out->listed);
    for (size_t i = 0; i < groups->students.count; i++)
        if (known.students[i])
            out->listed[known.students[i] - people->students.items] =
                groups->students.items[i].team;
    return 2 * known.found >= groups->students.count || 2 * known.found >= out->listed_count ||
           fail_input(error,
                      "only %zu of the %zu people in this list are in the roster; give both files "
                      "a column of the same ids or e-mail addresses",
                      known.found, groups->students.count);
}

static bool patterns_use(const Row *row, size_t column) {
    return pattern_uses(&row->repo, column) || pattern_uses(&row->folder, column);
}

static bool find_named_column(TeamSource *source, const Row *row, const PatternText *named,
                              Error *error) {
    const Strings *headings = &row->header->headings;
    if (source->listed || heading_is(bytes_of(named->text), "none|false|no|off"))
        return true;
    bool any = heading_is(bytes_of(named->text), "true|yes|on");
    source->column = headings_find(headings, any ? TEAM "|" GROUP "|" ALL_GROUPS : named->text);
    return source->column != NO_COLUMN ||
           fail_input(error,
                      "%s: the roster has no such column; write none, a .csv file or one of %s",
                      named->place, headings_shown(row->arena, headings));
}

static void find_usual_column(TeamSource *source, const Row *row, const RosterPatterns *given) {
    const Strings *headings = &row->header->headings;
    const char *task = given->task ? given->task : "";
    source->column =
        headings_find(headings, arena_format(row->arena, "team %s|%s team", task, task));
    if (source->column != NO_COLUMN && task[0])
        return;
    source->column = headings_find(headings, TEAM "|" GROUP "|" ALL_GROUPS);
    if (source->column == NO_COLUMN || patterns_use(row, TEAM_COLUMN) || source->required)
        return;
    Bytes heading = bytes_of(headings->items[source->column]);
    // A worksheet has the column only if the assignment is handed in by groups.
    source->doubtful =
        !heading_is(heading, TEAM) && row->header->platform != &platform_moodle_worksheet;
    bool personal = (row->repo.pieces.count > 1 || row->folder.pieces.count > 1) &&
                    !patterns_use(row, source->column);
    if (!given->no_repositories &&
        (personal || (heading_is(heading, ALL_GROUPS) && !patterns_use(row, source->column))))
        source->column = NO_COLUMN;
}

bool teams_find_column(TeamSource *source, const Row *row, const RosterPatterns *given,
                       Error *error) {
    source->column = NO_COLUMN;
    if (!given->teams.text)
        find_usual_column(source, row, given);
    else if (!find_named_column(source, row, &given->teams, error))
        return false;
    if (source->column != NO_COLUMN || source->listed)
        return true;
    if (source->required)
        return fail_input(error, "%s has no column headed team or group", row->sheet->path);
    return !patterns_use(row, TEAM_COLUMN) ||
           fail_input(error,
                      "%s: {team} needs teams; add a column headed team to the roster, or name "
                      "one or a file with \"teams\"",
                      pattern_uses(&row->repo, TEAM_COLUMN) ? given->repo.place
                                                            : given->folder.place);
}

// Moodle fills the cell of someone without a group with a sentence.
static bool means_no_team(const char *text) {
    static const char *const STARTS[] = {"Not a member of any group", "Member of more than one",
                                         "Kein Mitglied", "Mitglied in mehr"};
    for (size_t i = 0; i < COUNT_OF(STARTS); i++)
        if (string_starts_with(text, STARTS[i]))
            return true;
    return !text[0] || means_nothing(text) ||
           heading_is(bytes_of(text), "No group|No groups|Keine Gruppe|Keine Gruppen|no team|solo|"
                                      "alone|individual|unassigned|tbd") ||
           string_equal(text, "?");
}

bool team_read(Student *student, TeamSource *source, const Row *row, Error *error) {
    if (source->listed) {
        student->team = source->next < source->listed_count ? source->listed[source->next++] : NULL;
        return true;
    }
    Strings words = {0};
    Buf name = {0};
    strings_split(row->arena, &words,
                  without_protection(sheet_copy(row->arena, row->sheet, source->column)), " \t\n");
    strings_join(&name, &words, " ");
    const char *team = buf_finish(&name, row->arena);
    student->team = means_no_team(team) ? NULL : team;
    return strlen(team) <= LONGEST_NAME || source->doubtful ||
           fail_in_column(error, row->sheet, source->column,
                          "the team's name is longer than %d bytes; check the quotes here",
                          LONGEST_NAME);
}

typedef struct {
    Student **members; // in the roster's order
    size_t count;
} Team;

typedef VEC(Team) Teams;

// The same for names that differ only in case, or in how a letter or a space is encoded.
static char *team_key(const char *name) {
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_ALL);
}

static int compare_teams(const Student *one, const Student *other) {
    g_autofree char *left = team_key(one->team);
    g_autofree char *right = team_key(other->team);
    return strcmp(left, right);
}

static int compare_members(const void *left, const void *right) {
    const Student *one = *(Student *const *)left, *other = *(Student *const *)right;
    int by_name = compare_teams(one, other);
    return by_name ? by_name : (one > other) - (one < other);
}

static Teams gather(Arena *arena, const Roster *roster) {
    VEC(Student *) members = {0};
    Teams teams = {0};
    VEC_EACH (student, &roster->students)
        if (student->team)
            *VEC_ADD(arena, &members) = student;
    if (members.count)
        qsort(members.items, members.count, sizeof(Student *), compare_members);
    VEC_EACH (member, &members) {
        if (member == members.items || compare_teams(*member, member[-1]) != 0)
            VEC_ADD(arena, &teams)->members = member;
        teams.items[teams.count - 1].count++;
    }
    return teams;
}

typedef enum { PART_REPO, PART_FOLDER } Part;

// A host serves one repository with and without ".git".
static Bytes place_of(const Student *student, Part part) {
    Bytes place = bytes_of(part == PART_REPO ? student->repo : student->folder);
    while (place.size && place.data[place.size - 1] == '/')
        place.size--;
    if (is_url(place) && place.size > 4 && memcmp(place.data + place.size - 4, ".git", 4) == 0)
        place.size -= 4;
    return place;
}

// A member's own cell comes before what a pattern gives, and that before nothing.
static int claim_of(const Student *student, Part part) {
    return (place_of(student, part).size > 0) +
           (part == PART_REPO ? student->own_repo : student->own_folder);
}

typedef struct {
    const Student *first, *rival, *ally; // of those with the best claim; the last two may be NULL
} Claims;

static Claims claims_of(const Team *team, Part part) {
    Claims claims = {.first = team->members[0]};
    for (size_t i = 1; i < team->count; i++) {
        const Student *member = team->members[i];
        int claim = claim_of(member, part), best = claim_of(claims.first, part);
        if (claim > best)
            claims = (Claims){.first = member};
        else if (claim && claim == best)
            *(bytes_equal(place_of(member, part), place_of(claims.first, part)) ? &claims.ally
                                                                                : &claims.rival) =
                member;
    }
    return claims;
}

// Some differ in where their work is, and no two agree.
static bool work_alone(const Teams *teams) {
    bool differ = false;
    VEC_EACH (team, teams) {
        Claims repo = claims_of(team, PART_REPO), folder = claims_of(team, PART_FOLDER);
        if (repo.ally && (!folder.rival || folder.ally))
            return false;
        differ = differ || repo.rival || folder.rival;
    }
    return differ;
}

static bool check_agreed(Claims claims, const char *what, const Row *row, Error *error) {
    return !claims.rival ||
           fail_at(error, row->sheet, ((Place){claims.rival->line, 1}),
                   "the team \"%s\" has different %s on lines %zu (%s) and %zu (%s); give a team "
                   "one, or write `teams: none` in course.yaml if they work alone",
                   text_shown(row->arena, claims.first->team), what, claims.first->line,
                   text_shown(row->arena, claims.first->id), claims.rival->line,
                   text_shown(row->arena, claims.rival->id));
}

static bool unite(const Team *team, const Row *row, Error *error) {
    Claims repo = claims_of(team, PART_REPO), folder = claims_of(team, PART_FOLDER);
    if (!check_agreed(repo, "repositories", row, error) ||
        !check_agreed(folder, "folders", row, error))
        return false;
    for (size_t i = 0; i < team->count; i++) {
        Student *member = team->members[i];
        member->repo = repo.first->repo;
        member->portable_repo = repo.first->portable_repo;
        member->unplaced = repo.first->unplaced;
        member->folder = folder.first->folder;
    }
    return true;
}

bool teams_settle(Roster *roster, const TeamSource *source, const Row *row,
                  const RosterPatterns *given, Error *error) {
    Teams teams = gather(row->arena, roster);
    bool alone = source->doubtful && work_alone(&teams);
    if (teams.count && source->doubtful && (alone || given->no_repositories))
        roster->doubtful_teams = row->header->headings.items[source->column];
    VEC_EACH (team, &teams) {
        if (!alone && !unite(team, row, error))
            return false;
        for (size_t i = 0; i < team->count; i++)
            team->members[i]->team = alone ? NULL : team->members[0]->team;
    }
    return true;
}
