#include "sandbox/meter.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/units.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define DEFAULT_TIMEOUT 60.0
// A command that is not timed and ends within this share of its timeout has lost nothing that
// counts.
#define BRIEF_SHARE 0.04

enum { STREAM_COUNT = 2 };

typedef struct {
    Sandbox *box;
    const SandboxCommand *command;
    SandboxOutcome *outcome;
    Meter meter;
    int streams[STREAM_COUNT];
    size_t printed;
    double started, next_watch;
} RunningCommand;

static void run_dispose(RunningCommand *run) {
    meter_dispose(&run->meter);
    for (int i = 0; i < STREAM_COUNT; i++)
        fd_dispose(&run->streams[i]);
}

static void add_default(Arena *arena, Strings *environment, const char *start, const char *value) {
    VEC_EACH (variable, environment)
        if (string_starts_with(*variable, start))
            return;
    strings_add(arena, environment, arena_format(arena, "%s%s", start, value));
}

static Strings environment_of(Arena *arena, const RunningCommand *run) {
    const char *root = run->box->root;
    Strings environment = {0};
    strings_add_all(arena, &environment, &run->command->environment);
    add_default(arena, &environment, "PATH=", "/usr/local/bin:/usr/bin:/bin");
    add_default(arena, &environment, "HOME=", path_join(arena, root, "work"));
    add_default(arena, &environment,
                "TMPDIR=", run->box->policy.unsandboxed ? path_join(arena, root, "tmp") : "/tmp");
    // AddressSanitizer's leak check needs ptrace, and fails every program without it.
    add_default(arena, &environment, "LSAN_OPTIONS=", "detect_leaks=0");
    return environment;
}

static bool add_words(Message *request, const RunningCommand *run, Error *error) {
    const SandboxCommand *command = run->command;
    SCOPED(arena_dispose) Arena arena = {0};
    Strings words = {0}, environment = environment_of(&arena, run);
    strings_add_each(&arena, &words, command->folder ? command->folder : "work",
                     command->input ? command->input : "", (char *)NULL);
    strings_add_all(&arena, &words, &command->argv);
    strings_add_all(&arena, &words, &environment);
    SCOPED(buf_dispose) Buf text = {0};
    VEC_EACH (word, &words)
        buf_add(&text, (Bytes){*word, strlen(*word) + 1});
    request->words.arguments = (unsigned)command->argv.count;
    request->words.variables = (unsigned)environment.count;
    int fd = memfd_create("command", MFD_CLOEXEC);
    message_add_fd(request, fd);
    return (fd >= 0 && fd_write_all(fd, buf_bytes(&text))) ||
           fail_errno(error, "cannot pass a command to the sandbox");
}

static bool add_streams(Message *request, RunningCommand *run, Error *error) {
    for (int i = 0; i < STREAM_COUNT; i++) {
        int ends[2];
        if (pipe2(ends, O_CLOEXEC) != 0)
            return fail_errno(error, "cannot make a pipe");
        run->streams[i] = ends[0];
        message_add_fd(request, ends[1]);
        fcntl(ends[0], F_SETFL, O_NONBLOCK);
        // The box's user may differ from ours, and programs open /dev/stdout by name.
        fchmod(ends[1], 0622);
    }
    return true;
}

static bool start(RunningCommand *run, Error *error) {
    SCOPED(message_dispose) Message owned = {.kind = MESSAGE_START};
    SCOPED(message_dispose) Message answer = {0};
    if (!add_words(&owned, run, error) || !add_streams(&owned, run, error))
        return false;
    Message request = owned;
    cgroup_add_entrances(&request, &run->box->cgroup);
    run->box->end.happened = false;
    if (!box_ask(&answer, run->box, &request, error))
        return false;
    run->started = answer.event.moment;
    return true;
}

// Keeps what fits within the limit and drops the rest. False when nothing was waiting.
static bool drain(RunningCommand *run, int stream) {
    char chunk[64 * KIB];
    ssize_t count = run->streams[stream] < 0 ? 0 : read(run->streams[stream], chunk, sizeof chunk);
    if (count == 0)
        fd_dispose(&run->streams[stream]);
    if (count <= 0)
        return count < 0 && errno == EINTR;
    size_t limit = run->box->policy.output, room = run->printed < limit ? limit - run->printed : 0;
    buf_add(stream ? &run->outcome->errors : &run->outcome->output,
            (Bytes){chunk, (size_t)count < room ? (size_t)count : room});
    run->printed += (size_t)count;
    return true;
}

static bool await_events(RunningCommand *run, double until, Error *error) {
    struct pollfd sources[] = {
        {run->streams[0], POLLIN, 0}, {run->streams[1], POLLIN, 0}, {run->box->channel, POLLIN, 0}};
    int milliseconds = (int)ceil(1000 * fmax(0, until - clock_seconds()));
    if (poll(sources, COUNT_OF(sources), milliseconds) < 0)
        return errno == EINTR || fail_errno(error, "cannot wait for the sandbox");
    for (int i = 0; i < STREAM_COUNT; i++)
        if (sources[i].revents)
            drain(run, i);
    SCOPED(message_dispose) Message message = {0};
    return !sources[STREAM_COUNT].revents || box_listen(&message, run->box, error);
}

static double timeout_of(const SandboxCommand *command) {
    return command->timeout > 0 ? command->timeout : DEFAULT_TIMEOUT;
}

static double deadline(const RunningCommand *run) {
    double timeout = timeout_of(run->command);
    double most = run->command->stretch > 1 ? (run->command->stretch - 1) * timeout : 0;
    return run->started + timeout + fmin(run->meter.contention.lost, most);
}

static bool watch_stops(RunningCommand *run, double now) {
    double pause = SANDBOX_TICK;
    bool stops = run->command->watch(&pause, run->box, run->command->watch_context);
    run->next_watch = now + pause;
    return stops;
}

// Returns when the command has ended, has exceeded a limit, or has the outcome's ending.
static bool supervise(RunningCommand *run, Error *error) {
    Meter *meter = &run->meter;
    run->next_watch = run->command->watch ? run->started + SANDBOX_TICK : INFINITY;
    while (!run->box->end.happened) {
        double due = fmin(fmin(meter->next_reading, run->next_watch), deadline(run));
        if (!await_events(run, due, error))
            return false;
        double now = clock_seconds();
        bool is_late = now >= deadline(run);
        bool reads =
            is_late || now >= meter->next_reading || run->printed > run->box->policy.output;
        if (run->box->end.happened)
            break;
        if (reads && !meter_read(meter, run->printed, is_late, error))
            return false;
        if (meter->exceeded)
            break;
        bool watches = run->command->watch && (is_late || now >= run->next_watch);
        bool stopped = watches && watch_stops(run, now);
        if (stopped || (is_late && now + SANDBOX_TICK / 5 >= deadline(run))) {
            run->outcome->ending = stopped ? SANDBOX_STOPPED : SANDBOX_TIMEOUT;
            break;
        }
    }
    return true;
}

static bool sweep(RunningCommand *run, Error *error) {
    SCOPED(message_dispose) Message answer = {0};
    Message request = {.kind = MESSAGE_SWEEP};
    if (run->outcome->ending == SANDBOX_TIMEOUT)
        request.parting_signal = run->command->parting_signal;
    if (!box_ask(&answer, run->box, &request, error))
        return false;
    run->outcome->cpu_seconds = answer.usage.cpu_seconds;
    run->box->cpu_seconds += answer.usage.cpu_seconds;
    run->outcome->peak_memory = answer.usage.largest_process;
    for (int i = 0; i < STREAM_COUNT; i++)
        while (run->printed <= run->box->policy.output && drain(run, i))
            continue;
    return true;
}

static bool conclude(RunningCommand *run, double stopped, Error *error) {
    SandboxOutcome *outcome = run->outcome;
    const Meter *meter = &run->meter;
    bool by_itself = outcome->ending == SANDBOX_EXITED && run->box->end.happened;
    int status = run->box->end.status;
    outcome->seconds = (by_itself ? run->box->end.moment : stopped) - run->started;
    outcome->lost_seconds = fmin(meter->contention.lost, outcome->seconds);
    if (meter->peak_memory > outcome->peak_memory)
        outcome->peak_memory = meter->peak_memory;
    outcome->kill_in_doubt = meter_doubts_kills(meter);
    if (by_itself) {
        outcome->ending = WIFSIGNALED(status) ? SANDBOX_SIGNALLED : SANDBOX_EXITED;
        outcome->status = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    }
    if (meter->exceeded)
        outcome->ending = meter->ending;
    return meter->exceeded || !by_itself || meter_trusts_end(meter, status, error);
}

bool sandbox_run(SandboxOutcome *out, Sandbox *sandbox, const SandboxCommand *command,
                 Error *error) {
    *out = (SandboxOutcome){0};
    if (!command->argv.count)
        return fail(error, "the sandbox was given an empty command");
    double brief = command->is_timed ? 0 : BRIEF_SHARE * timeout_of(command);
    SCOPED(run_dispose)
    RunningCommand run = {sandbox, command, out, meter_start(sandbox, brief), .streams = {-1, -1}};
    bool supervised = start(&run, error) && supervise(&run, error);
    double stopped = clock_seconds();
    // Once with the survivors and /tmp as they were left, once with all the output.
    if (!supervised || (!run.meter.exceeded && !meter_read(&run.meter, run.printed, true, error))) {
        SCOPED(error_dispose) Error ignored = {0};
        sweep(&run, &ignored);
        return false;
    }
    return sweep(&run, error) && meter_read(&run.meter, run.printed, false, error) &&
           conclude(&run, stopped, error);
}

void sandbox_outcome_dispose(SandboxOutcome *outcome) {
    buf_dispose(&outcome->output);
    buf_dispose(&outcome->errors);
}

double sandbox_cpu_seconds(const Sandbox *sandbox) {
    return sandbox->cpu_seconds;
}
