#include "cli/catalogue.h"

extern const Command command_doctor, command_tasks, command_init, command_new, command_record,
    command_import, command_verify, command_kit, command_autograder;
extern const Command command_test, command_login, command_submit, command_serve, command_invite,
    command_assign, command_webhook;
extern const Command command_lti;
extern const Command command_grade, command_watch, command_status, command_show, command_similarity,
    command_replay;
extern const Command command_pick, command_extend, command_excuse, command_adjust, command_mark,
    command_comment, command_deduction, command_requests, command_fix, command_redate,
    command_settle, command_undo, command_rename;
extern const Command command_export, command_report, command_release, command_archive;
extern const Command command_complete, command_manual_page, command_slurm_worker,
    command_slurm_rank;

#define COMMANDS(...) ((const Command *const[]){__VA_ARGS__, NULL})

const CommandGroup COMMAND_GROUPS[] = {
    {"Making a course",
     COMMANDS(&command_doctor, &command_tasks, &command_init, &command_new, &command_record,
              &command_import, &command_verify, &command_kit, &command_autograder)},
    {"For students", COMMANDS(&command_test, &command_login, &command_submit)},
    {"Running the site",
     COMMANDS(&command_serve, &command_invite, &command_assign, &command_webhook, &command_lti)},
    {"Grading a class", COMMANDS(&command_grade, &command_watch, &command_status, &command_show,
                                 &command_similarity, &command_replay)},
    {"Changing grades",
     COMMANDS(&command_pick, &command_extend, &command_excuse, &command_adjust, &command_mark,
              &command_comment, &command_deduction, &command_requests, &command_fix,
              &command_redate, &command_settle, &command_undo, &command_rename)},
    {"Giving results out",
     COMMANDS(&command_export, &command_report, &command_release, &command_archive)},
    {NULL,
     COMMANDS(&command_complete, &command_manual_page, &command_slurm_worker, &command_slurm_rank)},
    {NULL, NULL},
};

const Command *command_named(const char *name) {
    for (const CommandGroup *group = COMMAND_GROUPS; group->commands; group++)
        for (const Command *const *command = group->commands; *command; command++)
            if (string_equal((*command)->name, name))
                return *command;
    return NULL;
}

Strings command_names(Arena *arena) {
    Strings names = {0};
    for (const CommandGroup *group = COMMAND_GROUPS; group->heading; group++)
        for (const Command *const *command = group->commands; *command; command++)
            strings_add(arena, &names, (*command)->name);
    return names;
}
