#include "gpu/observer.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const struct {
    const char *name;
    Role role;
} ROLES[] = {
    {"cudaGetLastError", ROLE_READS_ERROR},
    {"cudaPeekAtLastError", ROLE_READS_ERROR},
    {"__cudaPushCallConfiguration", ROLE_CONFIGURES_LAUNCH},
    {"__cudaPopCallConfiguration", ROLE_TAKES_CONFIGURATION},
    {"__cudaLaunchKernel", ROLE_LAUNCHES},
    {"cudaLaunchKernel", ROLE_LAUNCHES},
    {"cudaLaunchCooperativeKernel", ROLE_LAUNCHES},
    {"cudaLaunchKernelExC", ROLE_LAUNCHES_UNSEEN},
    {"cudaGraphLaunch", ROLE_LAUNCHES_GRAPH},
    {"cudaGraphAddKernelNode", ROLE_ADDS_KERNEL_TO_GRAPH},
    {"cudaGraphAddNode", ROLE_ADDS_KERNEL_TO_GRAPH},
    {"cudaDeviceSynchronize", ROLE_SYNCHRONIZES_DEVICE},
    {"cudaThreadSynchronize", ROLE_SYNCHRONIZES_DEVICE},
    {"cudaStreamSynchronize", ROLE_SYNCHRONIZES_STREAM},
    {"cudaFree", ROLE_FREES},
    {"cudaMemcpy", ROLE_COPIES},
    {"cudaMemcpyAsync", ROLE_COPIES_ASYNC},
    {"cudaDeviceReset", ROLE_RESETS},
    {"cudaGetDeviceCount", ROLE_COUNTS_DEVICES},
    {"cudaGetDevice", ROLE_GETS_DEVICE},
    {"cudaSetDevice", ROLE_SETS_DEVICE},
    {"cudaInitDevice", ROLE_NAMES_DEVICE},
    {"cudaGetDeviceProperties", ROLE_NAMES_DEVICE},
    {"cudaDeviceGetAttribute", ROLE_NAMES_DEVICE},
    {"cudaDeviceGetDefaultMemPool", ROLE_NAMES_DEVICE},
    {"ncclCommInitRank", ROLE_JOINS},
    {"ncclCommInitRankConfig", ROLE_JOINS},
    {"ncclCommInitAll", ROLE_JOINS_ALL},
    {"ncclCommDestroy", ROLE_LEAVES},
    {"ncclCommFinalize", ROLE_LEAVES},
    {"ncclCommAbort", ROLE_ABORTS},
    {"ncclGroupStart", ROLE_STARTS_GROUP},
    {"ncclGroupEnd", ROLE_ENDS_GROUP},
    {"ncclAllReduce", ROLE_COLLECTIVE},
    {"ncclAllGather", ROLE_COLLECTIVE},
    {"ncclAlltoAll", ROLE_COLLECTIVE},
    {"ncclBcast", ROLE_COLLECTIVE},
    {"ncclBroadcast", ROLE_COLLECTIVE},
    {"ncclGather", ROLE_COLLECTIVE},
    {"ncclReduce", ROLE_COLLECTIVE},
    {"ncclReduceScatter", ROLE_COLLECTIVE},
    {"ncclScatter", ROLE_COLLECTIVE},
    {"ncclSend", ROLE_SENDS},
    {"ncclRecv", ROLE_RECEIVES},
};

// The toolkit's headers rename functions with macros: cudaMemcpy_ptds, cudaGetDeviceProperties_v2.
static void describe(Function *function) {
    const char *symbol = function->symbol;
    int length = 2 + (int)strcspn(symbol + 2, "_");
    snprintf(function->name, sizeof function->name, "%.*s", length, symbol);
    function->is_nccl = symbol[0] == 'n';
    function->per_thread_stream = strstr(symbol, "_pt") != NULL;
    for (size_t i = 0; i < sizeof ROLES / sizeof *ROLES; i++)
        if (!strcmp(ROLES[i].name, function->name))
            function->role = ROLES[i].role;
}

void *function_resolve(Function *function) {
    if (function->real)
        return function->real;
    void *real = dlsym(RTLD_NEXT, function->symbol);
    if (!real) {
        report("unobserved", NULL, "it calls a CUDA library that it is not linked with");
        _exit(1);
    }
    observer_lock();
    if (!function->real)
        describe(function);
    function->real = real;
    observer_unlock();
    return real;
}
