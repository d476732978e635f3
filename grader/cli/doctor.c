#include "cli/common.h"

#include "base/text.h"
#include "base/units.h"
#include "course/language.h"
#include "sandbox/sandbox.h"
#include "slurm/slurm.h"
#include "trial/checkup.h"

#include <string.h>

typedef struct {
    Terminal terminal;
    Arena *arena;
    bool troubled; // something that should work does not
} Doctor;

static void finding(const Doctor *doctor, Tone tone, const char *topic, const char *text) {
    terminal_write_cell(&doctor->terminal, tone,
                        tone == TONE_GOOD  ? "ok"
                        : tone == TONE_BAD ? "FAILED"
                                           : "note",
                        6);
    terminal_write_cell(&doctor->terminal, TONE_PLAIN, topic, 16);
    size_t first = strcspn(text, "\n");
    terminal_write_block(&doctor->terminal, "", arena_copy(doctor->arena, text, first));
    terminal_write_block(&doctor->terminal, "          ", text + first + (text[first] != '\0'));
    fflush(doctor->terminal.stream);
}

static bool examine_sandbox(Doctor *doctor) {
    Arena *arena = doctor->arena;
    SandboxSurvey survey = sandbox_survey(arena);
    if (!survey.works) {
        finding(doctor, TONE_BAD, "sandbox", survey.problem);
        doctor->troubled = true;
        return false;
    }
    finding(
        doctor, TONE_GOOD, "sandbox",
        arena_format(arena, "bubblewrap %s: no network, no view of the course", survey.version));
    finding(doctor, survey.seccomp ? TONE_GOOD : TONE_OPEN, "system calls",
            survey.seccomp ? "filtered by seccomp" : "not filtered: this kernel lacks seccomp");
    finding(doctor, TONE_GOOD, "limits",
            string_equal(survey.limiter, "watchdog")
                ? "memory and processes by a watchdog, which a program can briefly outrun\n"
                  "for exact limits: systemd-run --user --scope -p Delegate=yes pargrade ..."
                : arena_format(arena, "memory and processes by %s", survey.limiter));
    return true;
}

static void examine_machine(Doctor *doctor, Machine *machine) {
    Arena *arena = doctor->arena;
    const OpenMpi *mpi = machine_mpi(machine);
    const Gpus *gpus = machine_gpus(machine);
    finding(doctor, TONE_GOOD, "machine",
            arena_format(arena, "%d core%s, %s of memory free", machine->cores,
                         text_plural((size_t)machine->cores),
                         format_size(arena, machine->free_memory)));
    finding(doctor, mpi->problem ? TONE_OPEN : TONE_GOOD, "Open MPI",
            mpi->problem ? mpi->problem
                         : arena_format(arena, "%s (%s), %s the MPI:: bindings", mpi->version,
                                        mpi->mpirun, mpi->major == 4 ? "with" : "without"));
    VEC_EACH (gpu, gpus)
        finding(doctor, TONE_GOOD, "GPU",
                arena_format(arena, "%s (%s, %s)", gpu->name, gpu->architecture,
                             gpu->devices.items[0]));
    if (machine->gpu_remark)
        finding(doctor, machine->gpus_out_of_order ? TONE_BAD : TONE_OPEN, "GPU",
                arena_format(arena, "%s%s", machine->gpu_remark,
                             gpus->count ? "" : "; `test` and `verify` run CUDA on the CPU"));
    doctor->troubled = doctor->troubled || machine->gpus_out_of_order;
}

// A file with a fault is passed over here; it is reported with the tasks that use it.
static void examine_runtime(const Doctor *doctor, Runner *runner, const char *name) {
    SCOPED(error_dispose) Error ignored = {0};
    const Language *language;
    const Toolchain *toolchain;
    if (!language_load(&language, doctor->arena, runner->course, name, &ignored) ||
        !language->is_hosted ||
        !toolchain_load(&toolchain, &runner->machine, runner->course, name, &(Strings){0},
                        &ignored))
        return;
    if (toolchain->problem)
        finding(doctor, TONE_OPEN, name, toolchain->problem);
    else if (toolchain->runtime)
        finding(doctor, TONE_GOOD, name,
                arena_format(doctor->arena, "runs from %s", toolchain->runtime));
}

static bool examine_task(Doctor *doctor, Runner *runner, const char *name, Error *error) {
    const Task *task;
    Plan *plan;
    Checkup checkup;
    if (!task_load(&task, doctor->arena, runner->course, name, error) ||
        !plan_make(&plan, runner, task, error)) {
        finding(doctor, TONE_BAD, name, error_text(error));
        doctor->troubled = true;
        return true;
    }
    if (!checkup_task(&checkup, plan, error))
        return false;
    const char *emulation = !checkup.emulated ? ""
                            : runner->course->emulate_gpus
                                ? ", with CUDA emulated"
                                : ", with CUDA emulated\n`grade` skips them unless course.yaml "
                                  "says \"gpus: {emulate: true}\"";
    const char *text =
        arena_format(doctor->arena, "%zu of %zu runs can be graded here%s%s%s", checkup.possible,
                     task->runs.count, emulation, checkup.obstacle ? "\n" : "",
                     checkup.obstacle ? checkup.obstacle : "");
    finding(doctor,
            checkup.broken     ? TONE_BAD
            : checkup.obstacle ? TONE_OPEN
                               : TONE_GOOD,
            name, checkup.broken && checkup.obstacle ? checkup.obstacle : text);
    doctor->troubled = doctor->troubled || checkup.broken;
    return true;
}

static void examine_cluster(Doctor *doctor, Runner *runner) {
    static const Tone tones[] = {
        [SLURM_FINE] = TONE_GOOD, [SLURM_NOTABLE] = TONE_OPEN, [SLURM_BROKEN] = TONE_BAD};
    SlurmFindings findings = slurm_survey(doctor->arena, runner);
    VEC_EACH (found, &findings) {
        finding(doctor, tones[found->health], found->topic, found->text);
        doctor->troubled = doctor->troubled || found->health == SLURM_BROKEN;
    }
}

static bool run(Status *status, Call *call, Error *error) {
    Doctor doctor = {terminal_of(stdout), &call->arena, false};
    const Course *course;
    SCOPED(runner_dispose) Runner runner = {0};
    if (!open_course(&course, call, true, error) ||
        !open_runner(&runner, call, course, (RunnerOptions){.may_emulate = true}, error))
        return false;
    bool can_run = runner.options.unsandboxed || examine_sandbox(&doctor);
    examine_machine(&doctor, &runner.machine);
    VEC_EACH (language, &course->languages)
        examine_runtime(&doctor, &runner, *language);
    bool done = true;
    for (size_t i = 0; can_run && done && i < course->task_names.count; i++)
        done = examine_task(&doctor, &runner, course->task_names.items[i], error);
    if (done && course->slurm.is_used)
        examine_cluster(&doctor, &runner);
    call->interruption = runner.interruption;
    *status = doctor.troubled ? STATUS_INCOMPLETE : STATUS_DONE;
    return done;
}

const Command command_doctor = {
    .name = "doctor",
    .operands = "",
    .summary = "say what this machine can run and enforce, and how to mend the rest",
    .description =
        "Starts a sandbox, and builds and launches an empty program for each of the course's "
        "tasks.\n"
        "Says which limits are in force, and what to install or change where something is lacking.",
    .examples = "pargrade doctor\n"
                "PARGRADE_MPI=/opt/openmpi5 pargrade -C ~/course doctor",
    .options = (const Option *const[]){&option_no_sandbox, NULL},
    .run = run,
};
