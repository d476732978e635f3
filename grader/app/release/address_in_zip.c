// The names by which a platform knows whose a file is.
#include "app/release/address.h"

#include "base/json.h"
#include "base/text.h"
#include "download/import.h"
#include "html/html.h"
#include "roster/identity.h"

#include "base/map.h"
#include <ctype.h>
#include <string.h>

#define FROM_DOWNLOAD DOWNLOAD_LOCATION ":"

const char *address_owner(Arena *arena, const Address *address) {
    return address->for_team
               ? arena_format(arena, "team %s", text_shown(arena, address->member->team))
               : text_shown(arena, address->member->id);
}

Addresses addresses_plain(const Recipients *recipients) {
    Arena *arena = recipients->arena;
    Addresses addresses = {0};
    VEC_EACH (member, &recipients->class->members)
        if (is_recipient(recipients, member))
            *VEC_ADD(arena, &addresses) = (Address){
                member, .place = arena_format(arena, "%s/", html_file_stem(arena, member->id))};
    return addresses;
}

// Both platforms split a file's name at "_" and look for numbers, so this has only letters.
static const char *label_of(Arena *arena, const char *name) {
    enum { LONGEST = 40 };
    Buf label = {0};
    for (const char *at = name; *at && label.size < LONGEST; at++)
        if (isalpha((unsigned char)*at))
            buf_add_char(&label, *at);
    return label.size ? buf_finish(&label, arena) : "student";
}

static bool is_from(const Delivery *delivery, const Member *member) {
    if (member->team)
        return delivery->owner && string_equal(delivery->owner->team, member->team);
    return string_starts_with(member->location, FROM_DOWNLOAD) &&
           string_equal(member->location + strlen(FROM_DOWNLOAD), delivery->key);
}

// With one member standing for each team.
static Addresses one_for_each_hand_in(const Recipients *recipients, const Download *download,
                                      Address (*address)(Arena *, const Member *,
                                                         const Download *)) {
    SCOPED(map_dispose) Map teams = {0};
    Addresses addresses = {0};
    VEC_EACH (member, &recipients->class->members) {
        if (!is_recipient(recipients, member) || map_get(&teams, member->team))
            continue;
        if (member->team)
            map_put(&teams, member->team, true);
        *VEC_ADD(recipients->arena, &addresses) = address(recipients->arena, member, download);
    }
    return addresses;
}

static const char *moodle_place(Arena *arena, const char *name, const char *number) {
    return arena_format(arena, "%s_%s_assignsubmission_file_", label_of(arena, name), number);
}

static const char *number_in_row(const Student *row) {
    VEC_EACH (key, &row->keys)
        if (participant_number(*key))
            return participant_number(*key);
    return NULL;
}

// By id.
static json_t *numbers_in_worksheet(Arena *arena, const Roster *roster, const Roster *worksheet) {
    json_t *numbers = json_object();
    Identified people = identify_students(arena, roster, worksheet);
    for (size_t i = 0; i < worksheet->students.count; i++)
        if (people.students[i])
            json_put_text(numbers, people.students[i]->id,
                          number_in_row(&worksheet->students.items[i]));
    return numbers;
}

static const char *number_in_download(const Member *member) {
    return string_starts_with(member->location, FROM_DOWNLOAD)
               ? participant_number(member->location + strlen(FROM_DOWNLOAD))
               : NULL;
}

static Address participant_address(Arena *arena, const Member *member, const json_t *numbers) {
    const char *number = numbers ? json_get_text(numbers, member->id) : number_in_download(member);
    if (number)
        return (Address){member, .place = moodle_place(arena, member->name, number)};
    return (Address){member,
                     .obstacle = numbers ? "not found in Moodle's worksheet"
                                         : "Moodle's number is not known; give --worksheet",
                     .needs_mending =
                         numbers || !string_equal(member->location, DOWNLOAD_LOCATION)};
}

// Moodle gives the files to every member of the group.
static Address group_address(Arena *arena, const Member *member, const Download *download) {
    Address address = {member, .for_team = member->team};
    VEC_EACH (delivery, &download->deliveries)
        if (is_from(delivery, member) && participant_number(delivery->key) &&
            (member->team || !delivery->of_group))
            address.place = moodle_place(arena, delivery->name, participant_number(delivery->key));
    if (address.place)
        return address;
    address.obstacle = "Moodle takes a group assignment's feedback by the group's number, and the "
                       "download has none for this team; give --for plain";
    address.needs_mending = !string_equal(member->location, DOWNLOAD_LOCATION);
    return address;
}

// Older Moodle numbers the members of a group one by one, which only its download shows.
static bool goes_by_groups(const Download *download, const Roster *worksheet) {
    VEC_EACH (delivery, &download->deliveries)
        if (delivery->of_group)
            return true;
    for (size_t i = 0; worksheet && i < worksheet->students.count; i++)
        if (worksheet->students.items[i].in_group)
            return !download->members_copies;
    return false;
}

Addresses addresses_moodle(const Recipients *recipients, const Roster *roster,
                           const Roster *worksheet, const Download *download) {
    if (goes_by_groups(download, worksheet))
        return one_for_each_hand_in(recipients, download, group_address);
    Arena *arena = recipients->arena;
    SCOPED(json_dispose)
    json_t *numbers = worksheet ? numbers_in_worksheet(arena, roster, worksheet) : NULL;
    Addresses addresses = {0};
    VEC_EACH (member, &recipients->class->members)
        if (is_recipient(recipients, member))
            *VEC_ADD(arena, &addresses) = participant_address(arena, member, numbers);
    return addresses;
}

// Canvas takes a file only under the number of one that the same user handed in, and shows a
// comment on a group's work to the whole group.
static Address canvas_address(Arena *arena, const Member *member, const Download *download) {
    Address address = {member, .for_team = member->team};
    VEC_EACH (delivery, &download->deliveries)
        if (delivery->numbers.count && is_from(delivery, member))
            address.place = arena_format(arena, "%s_%s_%s_", label_of(arena, delivery->name),
                                         delivery->key, delivery->numbers.items[0]);
    if (!address.place)
        address.obstacle = "no file in the download, and Canvas takes feedback only for a file";
    return address;
}

Addresses addresses_canvas(const Recipients *recipients, const Download *download) {
    return one_for_each_hand_in(recipients, download, canvas_address);
}
