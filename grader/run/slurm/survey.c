#include "slurm/slurm.h"

#include "base/path.h"
#include "base/text.h"
#include "slurm/shapes.h"

typedef struct {
    Arena *arena;
    const Course *course;
    SlurmChecks findings;
} Survey;

static void find(Survey *survey, SlurmHealth health, const char *topic, const char *text) {
    *VEC_ADD(survey->arena, &survey->findings) =
        (SlurmCheck){health, topic, arena_strdup(survey->arena, text)};
}

static bool survey_controller(Survey *survey) {
    Arena *arena = survey->arena;
    SCOPED(buf_dispose) Buf configuration = {0};
    SCOPED(error_dispose) Error error = {0};
    if (!tools_are_installed(&error) ||
        !tool_read_configuration(&configuration, survey->course->slurm.cluster, &error)) {
        find(survey, SLURM_BROKEN, "Slurm", error_text(&error));
        return false;
    }
    Bytes all = buf_bytes(&configuration);
    size_t limit = tool_array_limit(all);
    find(survey, limit ? SLURM_FINE : SLURM_BROKEN, "Slurm",
         arena_format(
             arena,
             "%s answers for the cluster %s; %s\nthe nodes must see %s and %s, and have bubblewrap",
             tool_setting(arena, all, "SLURM_VERSION") ?: "it",
             tool_setting(arena, all, "ClusterName") ?: "",
             limit ? arena_format(arena, "an array may have %zu tasks", limit)
                   : "job arrays are turned off",
             survey->course->root, path_resolve(arena, "/proc/self/exe") ?: "pargrade"));
    return limit;
}

static void survey_mpi_plugin(Survey *survey) {
    const char *plugin = survey->course->slurm.mpi_plugin;
    SCOPED(buf_dispose) Buf listing = {0};
    SCOPED(error_dispose) Error error = {0};
    Strings words = {0};
    strings_add_each(survey->arena, &words, "srun", "--mpi=list", (char *)NULL);
    if (!tool_run(&listing, &words, NULL, &error))
        find(survey, SLURM_BROKEN, "several nodes", error_text(&error));
    else if (listing.size && !bytes_contain(buf_bytes(&listing), plugin))
        find(survey, SLURM_BROKEN, "several nodes",
             arena_format(survey->arena,
                          "`srun --mpi=list` lacks %s; see \"mpi_plugin\" in course.yaml", plugin));
    else
        find(survey, SLURM_NOTABLE, "several nodes",
             "the ranks of such runs can reach all that the nodes' network can");
}

static SlurmHealth try_shape(Buf *text, Survey *survey, Shape *shape) {
    Arena *arena = survey->arena;
    const SlurmSettings *settings = &survey->course->slurm;
    SCOPED(error_dispose) Error error = {0};
    NodeSize node;
    Strings words = {0};
    bool taken = tool_node_size(&node, shape->partition, settings->cluster, &error);
    shape_fit(shape, settings, node);
    strings_add_each(arena, &words, "sbatch", "--test-only", "--wrap=true", (char *)NULL);
    shape_add_options(&words, arena, shape, settings);
    taken = taken && !shape->obstacle && tool_run(NULL, &words, settings->cluster, &error);
    buf_end_line(text);
    buf_format(text, "%zu run%s in jobs of %s: %s", shape->runs.count,
               text_plural(shape->runs.count), shape_describe(arena, shape),
               taken             ? "Slurm would take them"
               : shape->obstacle ? shape->obstacle
                                 : error_text(&error));
    if (taken)
        return SLURM_FINE;
    return shape->obstacle || tool_refusal(&error) == REFUSAL_HARDWARE ? SLURM_NOTABLE
                                                                       : SLURM_BROKEN;
}

// A task that cannot be loaded is reported by those who examine this machine.
static void survey_task(Survey *survey, Runner *runner, const char *name) {
    SCOPED(error_dispose) Error ignored = {0};
    SCOPED(buf_dispose) Buf text = {0};
    const Task *task;
    Plan *plan;
    if (!task_load(&task, survey->arena, survey->course, name, &ignored) ||
        !plan_make(&plan, runner, task, &ignored))
        return;
    SlurmHealth worst = SLURM_FINE;
    Shapes shapes = shapes_of(survey->arena, plan);
    VEC_EACH (shape, &shapes) {
        SlurmHealth health = try_shape(&text, survey, shape);
        worst = health > worst ? health : worst;
    }
    find(survey, worst, name, buf_text(&text));
}

SlurmChecks slurm_survey(Arena *arena, Runner *runner) {
    const Course *course = runner->course;
    Survey survey = {.arena = arena, .course = course};
    if (!survey_controller(&survey))
        return survey.findings;
    if (course->slurm.multi_node)
        survey_mpi_plugin(&survey);
    VEC_EACH (name, &course->task_names)
        survey_task(&survey, runner, *name);
    return survey.findings;
}
