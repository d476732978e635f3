#include "library.hpp"

#include "block.hpp"
#include "doubts.hpp"
#include "regions.hpp"
#include "repeats.hpp"

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>

extern "C" [[noreturn]] void __assert_fail(const char *condition, const char *file, unsigned line,
                                           const char *function) noexcept;

namespace pargrade_cuda {
namespace {

// Beyond this it is written out early, so that a limit on output ends a kernel that prints forever.
constexpr size_t most_held_output = 4 << 20;

struct DeviceOutput {
    std::string text;
    Site site;
};

DeviceOutput &device_output() {
    static auto *output = new DeviceOutput();
    return *output;
}

__attribute__((destructor)) void warn_of_lost_output() {
    if (!device_output().text.empty())
        report_warning({"what a kernel printed is lost, as on a GPU: the program ended without "
                        "waiting for it (cudaDeviceSynchronize)",
                        frames_of(device_output().site)});
}

void *lent_to_kernels(void *memory, size_t size) {
    if (memory && in_kernel) {
        memset(memory, fresh_byte(), size);
        lend(memory, size);
    }
    return memory;
}

[[noreturn]] void stop_in_thread(const std::string &what, Site site) {
    stop_on_finding({format("%s in %s, %s", what.c_str(), block.kernel->name,
                            thread_title(block.thread->number).c_str()),
                     frames_from(site)});
}

} // namespace

void flush_device_output() {
    std::string &text = device_output().text;
    if (!text.empty())
        fwrite(text.data(), 1, text.size(), stdout);
    text.clear();
}

bool on_device() {
    return in_kernel;
}

long long ticks() {
    repeats_forbid();
    timespec now = {};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

bool warn_removed(const char *name) {
    report_warning({format("%s was removed in CUDA 13, whose nvcc refuses this program", name),
                    frames_of(CALLER)});
    return true;
}

void trap() {
    require_kernel("__trap", CALLER);
    stop_in_thread("__trap", CALLER);
}

} // namespace pargrade_cuda

using namespace pargrade_cuda;

// NOLINTNEXTLINE(cert-dcl50-cpp): it stands in for printf
extern "C" __attribute__((format(printf, 1, 2))) int pargrade_cuda_printf(const char *pattern,
                                                                          ...) {
    va_list arguments;
    va_start(arguments, pattern);
    char *text = nullptr;
    int size = in_kernel ? vasprintf(&text, pattern, arguments) : vprintf(pattern, arguments);
    va_end(arguments);
    if (in_kernel && size >= 0) {
        repeats_forbid();
        device_output().text.append(text, size);
        device_output().site = CALLER;
        free(text);
        if (device_output().text.size() > most_held_output)
            flush_device_output();
    }
    return size;
}

extern "C" [[noreturn]] void pargrade_cuda_unsupported(const char *feature) {
    stop_unsupported(feature);
}

// A kernel's clock counts the cycles of a device that runs at 1 GHz.
extern "C" clock_t pargrade_cuda_clock() {
    return in_kernel ? ticks() : clock();
}

extern "C" void *pargrade_cuda_malloc(size_t size) {
    return lent_to_kernels(malloc(size), size);
}

extern "C" [[noreturn]] void pargrade_cuda_assert_fail(const char *condition, const char *file,
                                                       unsigned line, const char *function) {
    if (in_kernel)
        stop_in_thread(format("assert(%s) failed", condition), CALLER);
    __assert_fail(condition, file, line, function);
}

// NOLINTBEGIN(misc-new-delete-overloads, cert-dcl54-cpp): the ordinary delete frees these
void *operator new(size_t size, DeviceHeap) {
    return lent_to_kernels(operator new(size), size);
}

void *operator new[](size_t size, DeviceHeap) {
    return lent_to_kernels(operator new[](size), size);
}
// NOLINTEND(misc-new-delete-overloads, cert-dcl54-cpp)
