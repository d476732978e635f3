#include "pages/task_report.h"

#include "pages/statement.h"

#include <stdlib.h>

bool task_report_load(TaskReport *report, Error *error) {
    const Task *task = report->task;
    const char *folder =
        arena_format(&report->arena, "%s/scaffolds/%s", task->course->root, task->name);
    return theme_load(&report->theme, &report->arena, error) &&
           statement_read(&report->statement, folder, error);
}

void task_report_dispose(TaskReport *task_report) {
    html_dispose(&task_report->statement);
    arena_dispose(&task_report->arena);
}

enum { CHOICE_BITS = 5, CHOICES = 1 << CHOICE_BITS, CODE_LENGTH = 4, USED_DIGITS = 8 };

static size_t draw(uint64_t *bits) {
    size_t choice = *bits % CHOICES;
    *bits >>= CHOICE_BITS;
    return choice;
}

// It does not depend on who else is in the class, so the code is what keeps two apart.
const char *task_report_alias(Arena *arena, const TaskReport *task_report, const Member *member) {
    static const char *const colours[CHOICES] = {
        "Amber",  "Azure",  "Bronze",  "Cedar",  "Cobalt", "Copper", "Coral", "Crimson",
        "Frost",  "Ginger", "Golden",  "Hazel",  "Indigo", "Ivory",  "Jade",  "Lemon",
        "Lilac",  "Maple",  "Mint",    "Ochre",  "Olive",  "Onyx",   "Pearl", "Plum",
        "Russet", "Sage",   "Scarlet", "Silver", "Slate",  "Teal",   "Topaz", "Violet"};
    static const char *const animals[CHOICES] = {
        "Badger", "Bison",  "Crane", "Dolphin", "Eagle",  "Falcon",  "Finch", "Fox",
        "Gecko",  "Hare",   "Heron", "Ibex",    "Jaguar", "Kestrel", "Koala", "Lark",
        "Lynx",   "Marten", "Moose", "Newt",    "Orca",   "Osprey",  "Otter", "Owl",
        "Panda",  "Puffin", "Raven", "Seal",    "Swift",  "Tapir",   "Wren",  "Zebra"};
    static const char signs[CHOICES + 1] = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
    bool in_team = member->team && member->team[0];
    Hasher hasher = hasher_start();
    hasher_add_text(&hasher, in_team ? "alias of a team" : "alias");
    hasher_add_text(&hasher, task_report->secret);
    hasher_add_text(&hasher, in_team ? member->team : member->id);
    Digest digest = hasher_finish(&hasher);
    digest.hex[USED_DIGITS] = '\0';
    uint64_t bits = strtoull(digest.hex, NULL, 16);
    char code[CODE_LENGTH + 1] = {0};
    for (size_t i = 0; i < CODE_LENGTH; i++)
        code[i] = signs[draw(&bits)];
    const char *colour = colours[draw(&bits)];
    return arena_format(arena, "%s %s %s", colour, animals[draw(&bits)], code);
}
