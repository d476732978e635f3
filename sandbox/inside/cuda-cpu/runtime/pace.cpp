// A thread looks at the kernels' progress fifty times within $PARGRADE_CUDA_TIME_LIMIT_MS.
#include "pace.hpp"

#include "allowance.hpp"
#include "counting.hpp"
#include "endless.hpp"
#include "events.hpp"
#include "race_report.hpp"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <pthread.h>
#include <unistd.h>

namespace pargrade_cuda {
namespace {

// The first blocks may have more to do than the rest, so a forecast must be far beyond the limit.
constexpr double hopeless_limits = 4, share_before_forecast = 0.1;
// A GPU takes about as long for a smaller copy.
constexpr size_t least_slow_bytes = 256 << 10;

struct Pace {
    std::atomic<uint64_t> blocks_ended, grid_end; // both counted in blocks
    std::atomic<const char *> kernel;             // null while none runs
    std::atomic<int> libraries_working;
} pace;

thread_local int library_depth;

double seconds_on(clockid_t clock) {
    timespec now = {};
    clock_gettime(clock, &now);
    return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

// Goes by the lesser of two clocks, so that a busy machine does not make a grid seem hopeless.
class Forecast {
public:
    void update(double limit) {
        uint64_t end = pace.grid_end, ended = pace.blocks_ended;
        const char *kernel = pace.kernel;
        double wall = seconds_on(CLOCK_MONOTONIC), cpu = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
        if (!kernel || end != grid_end || ended >= end) {
            grid_end = end, ended_before = ended, wall_before = wall, cpu_before = cpu;
            return;
        }
        double spent = std::min(wall - wall_before, cpu - cpu_before);
        if (spent < share_before_forecast * limit || ended < ended_before + 4 ||
            ended == ended_last)
            return;
        ended_last = ended;
        double left =
            spent * static_cast<double>(end - ended) / static_cast<double>(ended - ended_before);
        if (left > hopeless_limits * limit)
            stop_unsupported(
                format("so much work within the time limit (%s would take about %.0f s here)",
                       kernel, spent + left));
    }

private:
    uint64_t grid_end = 0, ended_before = 0, ended_last = 0;
    double wall_before = 0, cpu_before = 0;
};

void *watch_pace(void *) {
    double limit = time_limit(), moved_at = -limit;
    Forecast forecast;
    uint64_t ended = 0;
    bool reported = false, unsettled = false;
    for (long looks = 1, busy = 0;; looks++) {
        usleep(static_cast<useconds_t>(std::min(limit / 50, 0.5) * 1e6));
        double now = seconds_on(CLOCK_MONOTONIC);
        busy += pace.kernel || pace.libraries_working;
        if (pace.blocks_ended != ended || pace.libraries_working)
            moved_at = now, ended = pace.blocks_ended;
        bool progressing =
            now - moved_at < limit / 2 && busy * 4 >= looks && !loop_is_endless(limit);
        if (progressing != reported)
            report_amount("progress", reported = progressing);
        if (race_is_unsettled() != unsettled)
            report_amount("unsettled", unsettled = !unsettled);
        if (!is_checking())
            forecast.update(limit);
    }
}

// The program's signals stay with its own threads.
bool start_watch() {
    sigset_t all, before;
    pthread_t thread;
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 1 << 20);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    Uncounted own_thread;
    bool started = time_limit() > 0 && pthread_create(&thread, &small, watch_pace, nullptr) == 0;
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    pthread_attr_destroy(&small);
    return started;
}

void keep_watch() {
    static bool started = start_watch();
    (void)started;
}

} // namespace

double time_limit() {
    static const char *const text = getenv("PARGRADE_CUDA_TIME_LIMIT_MS");
    static const double limit = text ? strtod(text, nullptr) / 1000 : 0;
    return limit;
}

PacedGrid::PacedGrid(const char *kernel, dim3 grid) {
    keep_watch();
    pace.grid_end = pace.blocks_ended + uint64_t(grid.x) * grid.y * grid.z;
    pace.kernel = kernel;
}

PacedGrid::~PacedGrid() {
    pace.kernel = nullptr;
}

PacedBytes::PacedBytes(size_t size) : counts(size >= least_slow_bytes) {
    if (counts)
        keep_watch();
    pace.libraries_working += counts;
}

PacedBytes::~PacedBytes() {
    pace.libraries_working -= counts;
}

void pace_block_ended() {
    pace.blocks_ended.store(pace.blocks_ended + 1, std::memory_order_relaxed); // under the lock
}

bool in_library_work() {
    return library_depth;
}

LibraryWork::LibraryWork(Kind of) : kind(of) {
    keep_watch();
    library_depth++;
    pace.libraries_working += kind == finite;
}

LibraryWork::~LibraryWork() {
    library_depth--;
    pace.libraries_working -= kind == finite;
}

} // namespace pargrade_cuda
