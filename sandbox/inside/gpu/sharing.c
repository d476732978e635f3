#include "gpu/observer.h"

#include <stdlib.h>

static _Thread_local int chosen = -1;

// 0 unless there are fewer cards than the test names.
static int promised_devices(int *real) {
    const char *promised = getenv("PARGRADE_CUDA_DEVICES");
    int count = promised ? (int)strtol(promised, NULL, 10) : 0;
    bool known = count > 1 && !REAL(cudaGetDeviceCount, int *)(real) && *real > 0;
    return known && *real < count ? count : 0;
}

void sharing_begin(Call *call) {
    Role role = call->function->role;
    int *device = call->numbers[0], real = 1;
    if (role != ROLE_SETS_DEVICE && role != ROLE_NAMES_DEVICE)
        return;
    call->device = *device;
    if (*device > 0 && *device < promised_devices(&real))
        *device %= real;
}

void sharing_end(const Call *call, int status) {
    Role role = call->function->role;
    int real = 1;
    if (status)
        return;
    if (role == ROLE_SETS_DEVICE)
        chosen = call->device;
    if (role == ROLE_COUNTS_DEVICES && promised_devices(&real))
        *call->answer = promised_devices(&real);
    if (role == ROLE_GETS_DEVICE && chosen >= 0 && promised_devices(&real))
        *call->answer = chosen;
}
