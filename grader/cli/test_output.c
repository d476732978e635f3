#include "cli/test_output.h"

#include "model/codec.h"
#include "reports/feedback.h"

static void write_untested(const Untested *untested) {
    SCOPED(arena_dispose) Arena arena = {0};
    if (untested->hidden + untested->skipped > 0)
        printf("points not tested: %s hidden, %s skipped\n", points_text(&arena, untested->hidden),
               points_text(&arena, untested->skipped));
    if (untested->rubric > 0)
        printf("points that staff mark by hand: up to %s more\n",
               points_text(&arena, untested->rubric));
}

static void write_command(const Terminal *terminal, const char *heading, const char *command) {
    terminal_write_block(terminal, "# ", heading);
    terminal_write_block(terminal, "", command);
}

// All but the commands are comments, so that the whole of it can be pasted.
static void write_kept(FILE *stream, const DebugBuilds *builds) {
    SCOPED(arena_dispose) Arena arena = {0};
    Terminal terminal = terminal_of(stream);
    VEC_EACH (build, builds) {

        fputc('\n', stream);
        write_command(&terminal, arena_format(&arena, "build %s, with no sandbox", build->source),
                      build->build);
        VEC_EACH (run, &build->runs)
            write_command(&terminal, arena_format(&arena, "run %s", run->label), run->command);
        const DebugRun *first = build->runs.items;
        if (!first || !first->gdb)
            continue;
        write_command(&terminal, "gdb: build it again, with -g -O0", build->gdb_build);
        write_command(
            &terminal,
            arena_format(&arena, "gdb: the stack of each rank that crashes in %s", first->label),
            first->gdb);
    }
}

static json_t *describe_kept(const DebugBuilds *builds) {
    json_t *list = json_array();
    VEC_EACH (build, builds) {
        json_t *entry = json_object();
        json_put_text(entry, "source", build->source);
        json_put_text(entry, "build", build->build);
        json_put_text(entry, "gdb_build", build->gdb_build);
        VEC_EACH (run, &build->runs)
            json_array_append_new(json_put_array(entry, "runs"),
                                  json_pack("{sososo}", "label", json_text(run->label), "command",
                                            json_text(run->command), "gdb", json_text(run->gdb)));
        json_array_append_new(list, entry);
    }
    return list;
}

static void write_json(const TestOutput *output, const Tested *tested) {
    SCOPED(json_dispose) json_t *json = grade_to_json(&tested->grade);
    SCOPED(buf_dispose) Buf text = {0};
    if (output->keeps)
        json_object_set_new(json, "kept", describe_kept(&tested->kept));
    json_write(&text, json, output->repeats ? 0 : JSON_INDENT(2));
    puts(buf_text(&text));
}

void write_tested(const TestOutput *output, const Tested *tested) {
    Terminal terminal = terminal_of(stdout);
    if (output->platform) {
        export_begin(stdout, output->platform, tested->grade.tests.task);
        output->platform->add(stdout, &tested->grade, 0);
        export_end(stdout, output->platform);
        write_kept(stderr, &tested->kept);
    } else if (output->json) {
        write_json(output, tested);
    } else {
        feedback_write(&terminal, &tested->grade);
        write_untested(&tested->grade.untested);
        write_kept(stdout, &tested->kept);
    }
}
