// What every call of the API does first, and how it fails.
#pragma once

#include "../include/cuda_runtime.h"
#include "../include/pargrade/entry.hpp"
#include "events.hpp"

#include <mutex>

// The first statement of an API function.
#define API_CALL pargrade_cuda::Call call(__func__, CALLER)

// The first statement of a function that works through other calls of the API.
#define LIBRARY_CALL                                                                               \
    pargrade_cuda::report_call(__func__, CALLER);                                                  \
    pargrade_cuda::LibraryWork library_work

namespace pargrade_cuda {

// Guards all of the runtime's state. A kernel holds it for as long as it runs.
std::mutex &runtime_lock();

class Call {
public:
    // Records the call and takes the lock.
    Call(const char *function, Site caller);

    // Sets the thread's last error and leaves a warning.
    cudaError_t fail(cudaError_t error, const std::string &why) const;
    void warn(const char *result, const std::string &why) const;

    // For `return call.give(out, value)`.
    template <class T, class Value> cudaError_t give(T *out, Value value) const {
        if (!out)
            return fail(cudaErrorInvalidValue, "the pointer for the result is null");
        *out = static_cast<T>(value);
        return cudaSuccess;
    }

    const char *const name;
    const Site site;
    std::unique_lock<std::mutex> lock;
};

// As Call::fail, for a LIBRARY_CALL.
cudaError_t fail_in_library(const char *function, cudaError_t error, const std::string &why);
void set_last_error(cudaError_t error);
const char *error_text(cudaError_t error);

} // namespace pargrade_cuda
