// The head of a spread run: briefs the rank runners, and has srun start them.
#include "execute/spread_folder.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "base/units.h"
#include "execute/spread_gather.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static const double PAUSE = 0.02, PARTING_SECONDS = 10;
enum { QUOTED_BYTES = 1500, EXIT_CANNOT_RUN = 127 };

// The toolchain's settings are for ranks that share their memory and have mpirun above them.
static Strings environment_for(const Box *box, const SandboxCommand *command,
                               const RunOrder *order) {
    Arena *arena = box->arena;
    Strings own = {0};
    strings_add_each(arena, &own, "PARGRADE_SPREAD=1", "OMPI_MCA_btl=self,tcp",
                     "OMPI_MCA_coll=^sm,han,hcoll,ucc", "OMPI_MCA_orte_tmpdir_base=/tmp",
                     "PMIX_MCA_gds=hash", "PMIX_GDS_MODULE=hash", "PMIX_SECURITY_MODE=native",
                     "PMIX_MCA_psec=native", (char *)NULL);
    // Version 4 takes itself for a lone process unless it sees signs of Slurm.
    if (toolchain_has(order->toolchain, "mpi4"))
        strings_add_each(arena, &own, "OMPI_MCA_schizo=^jsm,flux,singularity", "SLURM_NODELIST=box",
                         "SLURM_JOBID=1", "SLURM_STEP_ID=0", "OMPI_MCA_osc=pt2pt", (char *)NULL);
    if (order->cluster->network)
        *VEC_ADD(arena, &own) =
            arena_format(arena, "OMPI_MCA_btl_tcp_if_include=%s", order->cluster->network);
    VEC_EACH (setting, &command->environment)
        spread_add_setting(&own, arena, *setting);
    return own;
}

static bool write_brief(const char *folder, Box *box, const SandboxPolicy *policy,
                        const SandboxCommand *command, const RunOrder *order, Error *error) {
    SCOPED(buf_dispose) Buf arguments = {0};
    Strings launcher = {0};
    Brief brief = {*policy,
                   *command,
                   order->ranks,
                   order->toolchain->rank_variable,
                   order->input->files,
                   order->wanted_files,
                   path_join(box->arena, folder, "arguments")};
    box_fill(&launcher, box, &order->toolchain->launcher);
    brief.command.argv.items += launcher.count;
    brief.command.argv.count -= launcher.count;
    brief.command.environment = environment_for(box, command, order);
    sandbox_get(&arguments, box->sandbox, "probe/arguments", GIB);
    return fs_write(brief.arguments, buf_bytes(&arguments), 0600, error) &&
           spread_write_brief(folder, &brief, error);
}

typedef struct {
    Strings argv;
    int log;
    pid_t pid; // 0 unless it runs
} Step;

static void step_dispose(Step *step) {
    if (step->pid)
        process_end(step->pid);
    step->pid = 0;
    fd_dispose(&step->log);
}

static int become_srun(void *context) {
    // These describe the job's one task on each node, and would be taken for the step's wishes.
    static const char *const inherited[] = {"SLURM_CPUS_PER_TASK", "SLURM_TRES_PER_TASK",
                                            "SLURM_NTASKS_PER_NODE"};
    const Step *step = context;
    for (size_t i = 0; i < COUNT_OF(inherited); i++)
        unsetenv(inherited[i]);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(step->log, STDOUT_FILENO);
    dup2(step->log, STDERR_FILENO);
    execvp("srun", (char *const *)step->argv.items);
    perror("srun");
    return EXIT_CANNOT_RUN;
}

static bool step_start(Step *out, Arena *arena, const char *folder, const RunOrder *order,
                       bool for_tickets, Error *error) {
    strings_add_each(
        arena, &out->argv, "srun", "--overlap", "--overcommit", "--cpu-bind=none",
        "--kill-on-bad-exit=1", "--wait=0", "--distribution=block",
        arena_format(arena, "--nodes=%d", order->nodes),
        arena_format(arena, "--ntasks=%d", order->ranks),
        arena_format(arena, "--ntasks-per-node=%d",
                     (order->ranks + order->nodes - 1) / order->nodes),
        arena_format(arena, "--mpi=%s", for_tickets ? order->cluster->mpi_plugin : "none"),
        path_resolve(arena, "/proc/self/exe") ?: "pargrade", "slurm-rank", folder,
        for_tickets ? "--ticket" : NULL, (char *)NULL);
    out->log = memfd_create("srun", MFD_CLOEXEC);
    if (out->log < 0)
        return fail_errno(error, "cannot start srun");
    return process_fork(&out->pid, become_srun, out, error);
}

static bool step_has_ended(int *status, Step *step, double deadline) {
    if (step->pid && process_wait(status, step->pid, deadline))
        step->pid = 0;
    return !step->pid;
}

static bool step_fail(const Step *step, const char *what, Error *error) {
    SCOPED(buf_dispose) Buf raw = {0};
    SCOPED(buf_dispose) Buf said = {0};
    if (lseek(step->log, 0, SEEK_SET) == 0)
        fd_read_up_to(&raw, step->log, MIB);
    text_escape(&said, bytes_trim(buf_bytes(&raw)), QUOTED_BYTES);
    return fail(error, "srun %s%s%s", what, said.size ? ":\n" : "", buf_text(&said));
}

static bool run_steps(const char *folder, const Box *box, const SandboxCommand *command,
                      const RunOrder *order, Error *error) {
    SCOPED(step_dispose) Step tickets = {.log = -1};
    SCOPED(step_dispose) Step runners = {.log = -1};
    double deadline = clock_seconds() + SPREAD_START_SECONDS;
    int status = 0;
    if (!step_start(&tickets, box->arena, folder, order, true, error))
        return false;
    while (spread_count(folder, "ticket-") < order->ranks)
        if (step_has_ended(&status, &tickets, clock_seconds() + PAUSE) ||
            clock_seconds() > deadline)
            return step_fail(&tickets, "did not start the ranks", error);
    if (!step_start(&runners, box->arena, folder, order, false, error))
        return false;
    deadline = clock_seconds() + 2 * SPREAD_START_SECONDS + command->timeout * command->stretch;
    bool kept = step_has_ended(&status, &runners, deadline) && status == 0;
    if (!spread_signal(folder, "over", error))
        return false;
    step_has_ended(&status, &tickets, clock_seconds() + PARTING_SECONDS);
    return kept || step_fail(&runners, "did not see the ranks through", error);
}

bool spread_launch(Evidence *out, Box *box, const SandboxPolicy *policy,
                   const SandboxCommand *command, const RunOrder *order,
                   const Supervisor *supervisor, Error *error) {
    char *folder;
    if (policy->unsandboxed)
        return fail(error, "a run on several nodes needs the sandbox; grade without --no-sandbox");
    if (!fs_make_temporary(&folder, box->arena, path_folder(box->arena, box->site->artifacts),
                           "ranks-", error))
        return false;
    bool done = write_brief(folder, box, policy, command, order, error) &&
                run_steps(folder, box, command, order, error) &&
                spread_gather(out, box, folder, order, supervisor, error);
    fs_remove_tree(folder);
    return done;
}
