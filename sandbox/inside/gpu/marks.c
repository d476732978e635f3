#include "gpu/observer.h"

#include <stdatomic.h>

// A mark is a word of our memory that the GPU writes when a stream gets that far. It can still be
// read after a fault, and unlike a host callback it does not make the stream wait for a thread.
enum { DEVICES_MAX = 16, PAGE = 65536, PORTABLE_AND_MAPPED = 3, CAPTURE_RELAXED = 2 };

typedef struct {
    _Alignas(PAGE) _Atomic uint64_t serials[WORK_REMEMBERED];
} Marks;

static Marks marks[DEVICES_MAX];
static struct {
    atomic_bool tried;
    uint64_t *_Atomic on_device;
} mappings[DEVICES_MAX];

static _Atomic uint64_t *slot_of(const Work *work) {
    return &marks[work->device % DEVICES_MAX].serials[work->serial % WORK_REMEMBERED];
}

bool marks_say_finished(const Work *work) {
    return *slot_of(work) == work->serial;
}

void marks_set_finished(const Work *work) {
    *slot_of(work) = work->serial;
}

// The program's own last error and any capture that it has begun stay as they are.
void marks_prepare(void) {
    int device = current_device(), mode = CAPTURE_RELAXED;
    if (clock_is_wanted() || device >= DEVICES_MAX ||
        atomic_exchange(&mappings[device].tried, true))
        return;
    bool had_error = REAL(cudaPeekAtLastError, void)();
    void *memory = &marks[device], *mapped = NULL;
    REAL(cudaThreadExchangeStreamCaptureMode, int *)(&mode);
    if (!REAL(cudaHostRegister, void *, size_t, unsigned)(memory, sizeof(Marks),
                                                          PORTABLE_AND_MAPPED))
        REAL(cudaHostGetDevicePointer, void **, void *, unsigned)(&mapped, memory, 0);
    REAL(cudaThreadExchangeStreamCaptureMode, int *)(&mode);
    if (!had_error)
        REAL(cudaGetLastError, void)();
    mappings[device].on_device = mapped;
}

void marks_forget_device(void) {
    int device = current_device() % DEVICES_MAX;
    mappings[device].on_device = NULL;
    mappings[device].tried = false;
}

bool marks_add(const Work *work) {
    typedef int WriteValue(void *stream, uint64_t *address, uint64_t value, unsigned flags);
    static WriteValue *_Atomic write_value;
    uint64_t *mapped = work->device < DEVICES_MAX ? mappings[work->device].on_device : NULL;
    void *driver = mapped && !write_value ? dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (driver)
        write_value = dlsym(driver, "cuStreamWriteValue64_v2");
    return mapped && write_value &&
           !write_value(work->stream, mapped + work->serial % WORK_REMEMBERED, work->serial, 0);
}
