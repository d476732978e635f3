#include "download/owners.h"

#include "base/map.h"
#include "base/text.h"
#include "roster/identity.h"

#include <glib.h>

typedef struct {
    Download *download;
    Arena *arena;
    const Roster *roster;
    Strings keys, names; // for each hand-in
} Search;

// A student with an entry in the `download` column has said which is theirs.
static size_t assign(const Search *search, Identified known) {
    size_t count = 0;
    for (size_t i = 0; i < search->keys.count; i++) {
        Delivery *delivery = &search->download->deliveries.items[i];
        const Student *student = known.students[i];
        if (student && !delivery->owner && !student->download[0]) {
            delivery->owner = student;
            count++;
        }
    }
    return count;
}

static void assign_as_told(const Search *search) {
    SCOPED(map_dispose) Map positions = {0};
    const Student *students = search->roster->students.items;
    VEC_EACH (student, &search->roster->students)
        if (search->download->layout == LAYOUT_FOLDERS && !student->download[0])
            map_put(&positions, student->id, (size_t)(student - students) + 1);
    VEC_EACH (student, &search->roster->students)
        if (student->download[0])
            map_put(&positions, student->download, (size_t)(student - students) + 1);
    VEC_EACH (delivery, &search->download->deliveries) {
        size_t position = map_get(&positions, delivery->label);
        position = position ? position : map_get(&positions, delivery->key);
        delivery->owner = position ? &students[position - 1] : NULL;
    }
}

// For each hand-in that bears a team's name, the team's first member.
static Identified find_teams(const Search *search, const Roster *roster) {
    SCOPED(map_dispose) Map seen = {0};
    Roster teams = {0};
    VEC_EACH (student, &roster->students) {
        if (!student->team || map_get(&seen, student->team))
            continue;
        map_put(&seen, student->team, true);
        *VEC_ADD(search->arena, &teams.students) =
            (Student){.name = student->team, .line = (size_t)(student - roster->students.items)};
    }
    Identified known = identify_by_team_name(search->arena, &teams, &search->names);
    for (size_t i = 0; i < search->names.count; i++)
        if (known.students[i])
            known.students[i] = &roster->students.items[known.students[i]->line];
    return known;
}

// Older Moodle gives each member a copy, called "Team-Full Name".
static bool bears_team_and_name(const Delivery *delivery, const Student *student) {
    return student->team && string_starts_with(delivery->name, student->team) &&
           delivery->name[strlen(student->team)] == '-' &&
           name_resembles(student->name, delivery->name + strlen(student->team));
}

static bool assign_members_copies(const Search *search) {
    bool any = false;
    VEC_EACH (delivery, &search->download->deliveries) {
        VEC_EACH (student, &search->roster->students) {
            if (!bears_team_and_name(delivery, student))
                continue;
            any = true;
            delivery->owner = delivery->owner ? delivery->owner : student;
        }
    }
    return any;
}

// The roster's numbers may be of another kind, and equal to a few of the platform's by chance.
static bool numbers_hold(const Search *search, Identified by_key, Identified by_name) {
    size_t agreed = 0, disputed = 0;
    for (size_t i = 0; i < search->keys.count; i++)
        if (by_key.students[i] && by_name.students[i])
            ++*(by_key.students[i] == by_name.students[i] ? &agreed : &disputed);
    return disputed <= agreed && (2 * by_key.found >= search->keys.count ||
                                  2 * by_key.found >= search->roster->students.count ||
                                  (agreed && agreed == by_key.found));
}

// A group's number is not a participant's, though it may equal one. So its name comes first, and
// among groups a number counts only with the participant's name.
static void assign_by_worksheet(const Search *search, const Roster *worksheet) {
    Identified rows = identify_by_key(search->arena, worksheet, &search->keys);
    Identified groups = find_teams(search, worksheet);
    Identified people = identify_students(search->arena, search->roster, worksheet);
    for (size_t i = 0; i < search->keys.count; i++) {
        const Student *row = rows.students[i];
        if (groups.students[i] ||
            (groups.found && row && !name_resembles(row->name, search->names.items[i])))
            row = groups.students[i];
        search->download->deliveries.items[i].of_group |= groups.students[i] != NULL;
        search->download->deliveries.items[i].submitted = row ? row->submitted : NULL;
        rows.students[i] = row ? people.students[row - worksheet->students.items] : NULL;
    }
    assign(search, rows);
}

// Canvas names a group's hand-in after the group, and numbers it after one of its members.
static void note_other_names(const Search *search, Identified by_name) {
    for (size_t i = 0; i < search->keys.count; i++) {
        Delivery *delivery = &search->download->deliveries.items[i];
        const Student *owner = delivery->owner;
        if (!owner || owner->team || owner->download[0] || by_name.students[i] == owner)
            continue;
        delivery->has_other_name =
            owner->name[0] ? !name_resembles(owner->name, delivery->name)
                           : g_regex_match_simple("\\d|group|team|gruppe", delivery->name,
                                                  G_REGEX_CASELESS | G_REGEX_RAW, 0);
    }
}

Owners owners_find(Download *download, Arena *arena, const Roster *roster,
                   const Roster *worksheet) {
    Search search = {download, arena, .roster = roster};
    VEC_EACH (delivery, &download->deliveries) {
        *VEC_ADD(arena, &search.keys) = delivery->key;
        *VEC_ADD(arena, &search.names) = delivery->name[0] ? delivery->name : delivery->key;
    }
    Identified by_key = identify_by_key(arena, roster, &search.keys);
    Identified by_name = identify_by_name(arena, roster, &search.names);
    Identified by_team = find_teams(&search, roster);
    Layout layout = download->layout;
    bool keyed = layout == LAYOUT_FOLDERS || numbers_hold(&search, by_key, by_name);
    Owners owners = {.by_team = by_team.found, .by_canvas_id = keyed && layout == LAYOUT_CANVAS};
    for (size_t i = 0; i < search.keys.count; i++)
        download->deliveries.items[i].of_group = by_team.students[i];
    assign_as_told(&search);
    if (layout == LAYOUT_MOODLE)
        assign(&search, by_team);
    if (layout == LAYOUT_MOODLE && worksheet) {
        assign_by_worksheet(&search, worksheet);
    } else {
        if (keyed)
            assign(&search, by_key);
        assign(&search, by_team);
        if (!keyed || layout == LAYOUT_FOLDERS)
            owners.by_name = assign(&search, by_name);
    }
    if (layout == LAYOUT_MOODLE && assign_members_copies(&search))
        owners.by_team = download->members_copies = true;
    if (layout == LAYOUT_CANVAS)
        note_other_names(&search, by_name);
    VEC_EACH (delivery, &download->deliveries)
        owners.found += delivery->owner != NULL;
    return owners;
}

void owners_enrol(Roster *roster, Arena *arena, const Download *download) {
    SCOPED(map_dispose) Map ids = {0};
    VEC_EACH (student, &roster->students)
        map_put(&ids, student->id, true);
    VEC_EACH (delivery, &download->deliveries) {
        const char *id = text_shown(arena, delivery->key);
        if (delivery->loose || map_get(&ids, id))
            continue;
        map_put(&ids, id, true);
        Student *student = VEC_ADD(arena, &roster->students);
        *student = (Student){id, text_shown(arena, delivery->name), .folder = "",
                             .download = delivery->key};
        *VEC_ADD(arena, &student->keys) = student->id;
    }
}

static bool may_be_of(const Student *student, const char *label) {
    return !student->download[0] && (name_resembles(student->name, label) ||
                                     (student->team && strcasestr(label, student->team)) ||
                                     (strlen(student->id) >= 3 && strcasestr(label, student->id)));
}

// A team can be renamed to anything, so any hand-in without an owner may be theirs.
const Delivery *owners_suspect(const Download *download, const Student *student) {
    const Delivery *any = NULL;
    VEC_EACH (delivery, &download->deliveries) {
        if (!delivery->owner && may_be_of(student, delivery->label))
            return delivery;
        any = any || delivery->owner ? any : delivery;
    }
    return student->team && !student->download[0] ? any : NULL;
}

const char *owners_suspect_stray(const Download *download, const Student *student) {
    VEC_EACH (stray, &download->strays)
        if (may_be_of(student, *stray))
            return *stray;
    return NULL;
}
