// What `test` prints besides the result.
#include "cli/test_parts.h"

#include "reports/terminal.h"

void write_untested(const json_t *result) {
    SCOPED(arena_dispose) Arena arena = {0};
    if (json_get_number(result, "hidden_points") + json_get_number(result, "skipped_points") > 0)
        printf("points not tested: %s hidden, %s skipped\n",
               points_text(&arena, result, "hidden_points"),
               points_text(&arena, result, "skipped_points"));
    if (json_object_get(result, "rubric_points"))
        printf("points that staff mark by hand: up to %s more\n",
               points_text(&arena, result, "rubric_points"));
}

static void write_command(const Terminal *terminal, const char *heading, const char *command) {
    terminal_write_block(terminal, "# ", heading);
    terminal_write_block(terminal, "", command);
}

// All but the commands are comments, so that the whole of it can be pasted.
void write_kept(FILE *stream, const KeptBuilds *builds) {
    SCOPED(arena_dispose) Arena arena = {0};
    Terminal terminal = terminal_of(stream);
    VEC_EACH (build, builds) {
        const HandBuild *hand = &build->commands;
        fputc('\n', stream);
        write_command(&terminal, arena_format(&arena, "build %s, with no sandbox", hand->spliced),
                      hand->build);
        VEC_EACH (run, &build->runs)
            write_command(&terminal, arena_format(&arena, "run %s", run->label),
                          run->commands.plain);
        const KeptRun *first = build->runs.items;
        if (!first || !first->commands.debugged)
            continue;
        write_command(&terminal, "gdb: build it again, with -g -O0", build->for_debugger.build);
        write_command(
            &terminal,
            arena_format(&arena, "gdb: the stack of each rank that crashes in %s", first->label),
            first->commands.debugged);
    }
}

json_t *describe_kept(const KeptBuilds *builds) {
    json_t *list = json_array();
    VEC_EACH (build, builds) {
        json_t *entry = json_object();
        json_put_text(entry, "source", build->commands.spliced);
        json_put_text(entry, "build", build->commands.build);
        json_put_text(entry, "gdb_build", build->for_debugger.build);
        VEC_EACH (run, &build->runs)
            json_array_append_new(json_put_array(entry, "runs"),
                                  json_pack("{sososo}", "label", json_text(run->label), "command",
                                            json_text(run->commands.plain), "gdb",
                                            json_text(run->commands.debugged)));
        json_array_append_new(list, entry);
    }
    return list;
}
