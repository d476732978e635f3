#include "execute/by_hand_parts.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/shell.h"
#include "execute/run_variables.h"

static bool write_input(Arena *arena, const char *folder, const RunInput *input, Error *error) {
    VEC_EACH (file, &input->files)
        if (!hand_copy_file(path_join(arena, folder, file->name), file->path, error))
            return false;
    return fs_make_folders(folder, 0777, error) &&
           (!input->input ||
            hand_copy_file(arena_format(arena, "%s.in", folder), input->input, error));
}

// Outside a sandbox the launcher itself hands the input to rank 0.
static Strings launcher_with_input(Arena *arena, const Strings *launcher) {
    Strings words = {0};
    for (size_t i = 0; i < launcher->count; i++) {
        if (string_equal(launcher->items[i], "--stdin"))
            i++;
        else
            strings_add(arena, &words, launcher->items[i]);
    }
    return words;
}

typedef struct {
    const char *rank_variable; // NULL without a launcher
    Strings launcher, command, environment;
    Strings own_settings; // that the rank or the launcher completes, as a shell reads them
} HandLaunch;

static HandLaunch launch_of(Arena *arena, const HandBuild *build, const RunOrder *order) {
    const Toolchain *toolchain = order->toolchain;
    Variables variables = hand_variables_for(arena, build->folder);
    run_set_variables(&variables, arena, order, build->program);
    HandLaunch launch = {.rank_variable =
                             toolchain->launcher.count ? toolchain->rank_variable : NULL};
    variables_fill(&launch.command, arena, &variables, &toolchain->run);
    if (!toolchain_is_hosted(toolchain))
        strings_add(arena, &launch.command, build->program);
    Strings launcher = launcher_with_input(arena, &toolchain->launcher), settings = {0};
    variables_fill(&launch.launcher, arena, &variables, &launcher);
    variables_fill(&settings, arena, &variables, &toolchain->rank_environment);
    variables_fill(&launch.environment, arena, &variables, &toolchain->environment);
    const char *rank =
        launch.rank_variable ? arena_format(arena, "'$%s'", launch.rank_variable) : "0";
    VEC_EACH (setting, &settings) {
        if (strstr(*setting, "{gpu_uuids}"))
            continue;
        if (strchr(*setting, '{'))
            strings_add(arena, &launch.own_settings,
                        hand_replaced(arena, shell_word(arena, *setting), "{rank}", rank));
        else
            strings_add(arena, &launch.environment,
                        hand_replaced(arena, *setting, "symbolize=0", "symbolize=1"));
    }
    return launch;
}

// A shell stands between where ranks differ, or where mpirun would take ":" for its own.
static const char *run_line(Arena *arena, const HandLaunch *launch, Strings command,
                            const Strings *args) {
    Strings words = {0};
    Buf script = {0};
    strings_add_all(arena, &command, args);
    strings_add_all(arena, &words, &launch->launcher);
    const char *others_input =
        launch->rank_variable
            ? arena_format(arena, "[ $%s = 0 ] || exec </dev/null; ", launch->rank_variable)
            : "";
    strings_join(&script, &launch->own_settings, " ");
    if (script.size || (words.count && strings_contain(args, ":")))
        strings_add_each(arena, &words, "sh", "-c",
                         arena_format(arena, "%sexec env %s %s", others_input,
                                      buf_finish(&script, arena), hand_joined(arena, &command)),
                         (char *)NULL);
    else
        strings_add_all(arena, &words, &command);
    return hand_joined(arena, &words);
}

bool by_hand_run(HandRun *out, Arena *arena, const HandBuild *build, const HandBuild *for_debugger,
                 const char *name, const RunOrder *order, Error *error) {
    HandLaunch launch = launch_of(arena, build, order);
    const char *environment = arena_format(arena, "%s.env", name);
    const char *head = hand_opening(arena, build->folder, name, environment);
    const char *input = order->input->input ? arena_format(arena, "../%s.in", name) : "/dev/null";
    Strings debugged = {0};
    *out = (HandRun){.plain = arena_format(
                         arena, "%s && %s <%s)", head,
                         run_line(arena, &launch, launch.command, &order->input->args), input)};
    if (for_debugger) {
        // gdb exits with its last command's status, and `bt` fails after a normal end.
        strings_add_each(arena, &debugged, "gdb", "-q", "-batch", "-d", for_debugger->sources,
                         "-ex", "run", "-ex", "bt", "-ex", "echo", "--args", for_debugger->program,
                         (char *)NULL);
        out->debugged =
            arena_format(arena, "%s && %s <%s)", head,
                         run_line(arena, &launch, debugged, &order->input->args), input);
    }
    return (!toolchain_is_hosted(order->toolchain) ||
            hand_write_loans(arena, build->folder, &order->parts, error)) &&
           write_input(arena, path_join(arena, build->folder, name), order->input, error) &&
           hand_write_environment(arena, build->folder, environment, &launch.environment, error);
}
