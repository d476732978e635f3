#include "slurm/order.h"

#include "base/path.h"

// The nodes' own environment, not that of whoever grades: a build's key holds the compiler's place.
static const char PREAMBLE[] =
    "#!/bin/bash\n"
    "slurm_path=$(dirname \"$(command -v srun || echo /usr/bin/srun)\")\n"
    "export PATH=/usr/local/bin:/usr/bin:/bin\n"
    "unset LD_LIBRARY_PATH\n"
    "if [ -r /etc/profile ]; then . /etc/profile >/dev/null 2>&1; fi\n"
    "command -v srun >/dev/null || PATH=$PATH:$slurm_path\n"
    "give_up() { echo \"pargrade: $1\" >&2; exit 1; }\n";
static const char NEEDS_MODULE[] =
    "type module >/dev/null 2>&1 || give_up 'this node has no `module` command; define it under "
    "\"slurm: {setup: ...}\" in course.yaml'\n";

static void add_quoted(Buf *script, const char *word) {
    buf_add_text(script, " '");
    for (; *word; word++)
        if (*word == '\'')
            buf_add_text(script, "'\\''");
        else
            buf_add_char(script, *word);
    buf_add_char(script, '\'');
}

static void add_steps(Buf *script, Arena *arena, const char *command, const Strings *operands) {
    VEC_EACH (operand, operands) {
        buf_add_text(script, command);
        add_quoted(script, *operand);
        buf_add_text(script, " || give_up");
        add_quoted(script, arena_format(arena, "`%s %s` failed; see \"slurm\" in course.yaml",
                                        command, *operand));
        buf_add_char(script, '\n');
    }
}

const char *order_script(Arena *arena, const char *folder, const SlurmSettings *settings) {
    Buf script = {0};
    buf_add_text(&script, PREAMBLE);
    add_steps(&script, arena, "eval", &settings->setup);
    if (settings->modules.count || settings->module_path.count)
        buf_add_text(&script, NEEDS_MODULE);
    add_steps(&script, arena, "module use", &settings->module_path);
    add_steps(&script, arena, "module load", &settings->modules);
    buf_add_text(&script, "exec");
    add_quoted(&script, path_resolve(arena, "/proc/self/exe") ?: "pargrade");
    buf_add_text(&script, " slurm-worker");
    add_quoted(&script, folder);
    buf_add_text(&script, " $SLURM_ARRAY_TASK_ID\n");
    return buf_finish(&script, arena);
}
