#include "app/inspect.h"

#include "app/action.h"
#include "base/text.h"
#include "base/units.h"
#include "course/language.h"
#include "sandbox/sandbox.h"
#include "slurm/slurm.h"
#include "trial/checkup.h"

typedef struct {
    const DoctorOptions *options;
    Arena *arena;
    bool troubled; // something that should work does not
} Doctor;

static void say(Doctor *doctor, Health health, const char *topic, const char *text) {
    doctor->troubled = doctor->troubled || health == HEALTH_BROKEN;
    doctor->options->show(health, topic, text, doctor->options->context);
}

static bool examine_sandbox(Doctor *doctor) {
    Arena *arena = doctor->arena;
    SandboxSurvey survey = sandbox_survey(arena);
    if (!survey.works) {
        say(doctor, HEALTH_BROKEN, "sandbox", survey.problem);
        return false;
    }
    say(doctor, HEALTH_GOOD, "sandbox",
        arena_format(arena, "bubblewrap %s: no network, no view of the course", survey.version));
    say(doctor, survey.seccomp ? HEALTH_GOOD : HEALTH_NOTABLE, "system calls",
        survey.seccomp ? "filtered by seccomp" : "not filtered: this kernel lacks seccomp");
    say(doctor, HEALTH_GOOD, "limits",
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
    say(doctor, HEALTH_GOOD, "machine",
        arena_format(arena, "%d core%s, %s of memory free", machine->cores,
                     text_plural((size_t)machine->cores),
                     format_size(arena, machine->free_memory)));
    say(doctor, mpi->problem ? HEALTH_NOTABLE : HEALTH_GOOD, "Open MPI",
        mpi->problem ? mpi->problem
                     : arena_format(arena, "%s (%s), %s the MPI:: bindings", mpi->version,
                                    mpi->mpirun, mpi->major == 4 ? "with" : "without"));
    VEC_EACH (gpu, gpus)
        say(doctor, HEALTH_GOOD, "GPU",
            arena_format(arena, "%s (%s, %s)", gpu->name, gpu->architecture,
                         gpu->devices.items[0]));
    if (machine->gpu_remark)
        say(doctor, machine->gpus_out_of_order ? HEALTH_BROKEN : HEALTH_NOTABLE, "GPU",
            arena_format(arena, "%s%s", machine->gpu_remark,
                         gpus->count
                             ? ""
                             : "; `test` and `verify` run CUDA on the CPU, given g++ 11 or later"));
}

// A file with a fault is passed over here; it is reported with the tasks that use it.
static void examine_runtime(Doctor *doctor, Runner *runner, const char *name) {
    SCOPED(error_dispose) Error ignored = {0};
    const Language *language;
    const Toolchain *toolchain;
    if (!language_load(&language, doctor->arena, runner->course, name, &ignored) ||
        !language->is_hosted ||
        !toolchain_load(&toolchain, &runner->machine, runner->course, name, &(Strings){0},
                        &ignored))
        return;
    if (toolchain->problem)
        say(doctor, HEALTH_NOTABLE, name, toolchain->problem);
    else if (toolchain->runtime)
        say(doctor, HEALTH_GOOD, name,
            arena_format(doctor->arena, "runs from %s", toolchain->runtime));
}

static bool examine_task(Doctor *doctor, Runner *runner, const char *name, Error *error) {
    const Task *task;
    Plan *plan;
    Checkup checkup;
    if (!task_load(&task, doctor->arena, runner->course, name, error) ||
        !plan_make(&plan, runner, task, error)) {
        say(doctor, HEALTH_BROKEN, name, error_text(error));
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
    say(doctor,
        checkup.broken     ? HEALTH_BROKEN
        : checkup.obstacle ? HEALTH_NOTABLE
                           : HEALTH_GOOD,
        name, checkup.broken && checkup.obstacle ? checkup.obstacle : text);
    return true;
}

static void examine_cluster(Doctor *doctor, Runner *runner) {
    static const Health healths[] = {[SLURM_FINE] = HEALTH_GOOD,
                                     [SLURM_NOTABLE] = HEALTH_NOTABLE,
                                     [SLURM_BROKEN] = HEALTH_BROKEN};
    SlurmChecks checks = slurm_survey(doctor->arena, runner);
    VEC_EACH (found, &checks) {
        say(doctor, healths[found->health], found->topic, found->text);
    }
}

bool app_doctor(Ending *out, Caller *caller, const DoctorOptions *options, Error *error) {
    ACTION(action, caller);
    Doctor doctor = {options, action.arena, false};
    if (!action_open_course(&action, COURSE_OR_BUNDLED, error) ||
        !action_open_trial_runner(&action, &options->run, error))
        return false;
    bool can_run = options->run.unsandboxed || examine_sandbox(&doctor);
    examine_machine(&doctor, &action.runner.machine);
    VEC_EACH (language, &action.course->languages)
        examine_runtime(&doctor, &action.runner, *language);
    VEC_EACH (task, &action.course->task_names)
        if (can_run && !examine_task(&doctor, &action.runner, *task, error))
            return false;
    if (action.course->slurm.is_used)
        examine_cluster(&doctor, &action.runner);
    *out = doctor.troubled ? ENDED_INCOMPLETE : ENDED_WELL;
    return true;
}
