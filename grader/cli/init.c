#include "cli/common.h"

#include "base/shell.h"
#include "cli/created.h"

static const Option option_timezone = {"--timezone", NULL, "ZONE",
                                       "such as Europe/Berlin (default: this machine's)"};

static bool run(Ending *ending, Call *call, Error *error) {
    *ending = ENDED_WELL;
    Arena *arena = &call->arena;
    const char *named = call_value(call, &option_course);
    if (named && call->operands.count)
        return fail_input(error, "name the folder once: `pargrade init FOLDER`, without -C");
    const char *root = call->operands.count ? call->operands.items[0] : named ? named : ".";
    if (!root[0])
        return fail_input(error, "the folder's name is empty; leave it out for the current folder");
    Created created;
    if (!app_init(&created, &call->caller, root, call_value(call, &option_timezone), error))
        return false;
    write_created(
        &created,
        arena_format(arena,
                     "%s"
                     "pargrade new first-task     # a task from a template; see --help for more\n"
                     "pargrade verify\n"
                     "pargrade serve --roster roster.csv                # a site to hand in at\n"
                     "pargrade grade first-task --roster roster.csv     # or from repositories",
                     string_equal(root, ".")
                         ? ""
                         : arena_format(arena, "cd %s\n", shell_word(arena, root))));
    return true;
}

const Command command_init = {
    .name = "init",
    .operands = "[FOLDER]",
    .most = 1,
    .summary = "make a new course",
    .description =
        "Makes a course in FOLDER (default: the current one): course.yaml, the folders for tasks,\n"
        "a .gitignore and a sample roster. Files that are there already stay as they are.",
    .examples = "pargrade init\n"
                "pargrade init ~/parallel-101 --timezone America/New_York",
    .options = (const Option *const[]){&option_timezone, NULL},
    .run = run,
};
