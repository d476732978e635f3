#include "call.hpp"

#include "block.hpp"
#include "later.hpp"

namespace pargrade_cuda {
namespace {

thread_local cudaError_t last_error;

struct ErrorName {
    cudaError_t error;
    const char *name, *text;
};

const ErrorName &describe_error(cudaError_t error) {
#define ERROR_NAME(name, number, text) {name, #name, text},
    static const ErrorName names[] = {PARGRADE_CUDA_ERRORS(ERROR_NAME)};
    static const ErrorName unknown = {cudaErrorUnknown, "unrecognized error code",
                                      "unrecognized error code"};
    for (const ErrorName &each : names)
        if (each.error == error)
            return each;
    return unknown;
}

} // namespace

std::mutex &runtime_lock() {
    static auto *lock = new std::mutex;
    return *lock;
}

Call::Call(const char *function, Site caller) : name(function), site(caller) {
    report_call(name, site);
    lock = std::unique_lock<std::mutex>(in_kernel ? lock_for_call_in_kernel(name) : runtime_lock());
}

void Call::warn(const char *result, const std::string &why) const {
    if (may_warn(site))
        report_warning(
            {format("%s failed with \"%s\": %s", name, result, why.c_str()), frames_from(site)});
}

cudaError_t Call::fail(cudaError_t error, const std::string &why) const {
    warn(error_text(error), why);
    return last_error = error;
}

cudaError_t fail_in_library(const char *function, cudaError_t error, const std::string &why) {
    return Call(function, CALLER).fail(error, why);
}

void set_last_error(cudaError_t error) {
    last_error = error;
}

const char *error_text(cudaError_t error) {
    return describe_error(error).text;
}

} // namespace pargrade_cuda

using namespace pargrade_cuda;

cudaError_t cudaGetLastError() {
    API_CALL;
    cudaError_t error = last_error;
    last_error = cudaSuccess;
    return error;
}

cudaError_t cudaPeekAtLastError() {
    API_CALL;
    return last_error;
}

const char *cudaGetErrorName(cudaError_t error) {
    report_call(__func__, CALLER);
    return describe_error(error).name;
}

const char *cudaGetErrorString(cudaError_t error) {
    report_call(__func__, CALLER);
    return error_text(error);
}
