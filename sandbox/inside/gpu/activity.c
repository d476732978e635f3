#include "gpu/observer.h"

#if __has_include(<cupti.h>)

#include <cupti.h>
#include <pthread.h>
#include <stdlib.h>

#define CUPTI(name) ((__typeof__(name) *)dlsym(library, #name))

enum { BUFFER_SIZE = 1 << 20 };

typedef struct {
    uint64_t start, end;
} Span;

static void *library;
static Span *spans;
static size_t span_count, span_room;
static bool incomplete;

static void add_span(Span span) {
    if (span_count == span_room) {
        Span *larger = realloc(spans, (2 * span_room + 1024) * sizeof *spans);
        if (!larger) {
            incomplete = true;
            return;
        }
        spans = larger;
        span_room = 2 * span_room + 1024;
    }
    spans[span_count++] = span;
}

static Activity activity_of_kernel(const CUpti_ActivityKernel4 *kernel) {
    return (Activity){
        .name = kernel->name,
        .start = kernel->start,
        .end = kernel->end,
        .blocks = (uint64_t)kernel->gridX * (uint64_t)kernel->gridY * (uint64_t)kernel->gridZ,
        .threads = (uint64_t)kernel->blockX * (uint64_t)kernel->blockY * (uint64_t)kernel->blockZ,
        .registers = kernel->registersPerThread,
        .shared = (uint64_t)kernel->staticSharedMemory + (uint64_t)kernel->dynamicSharedMemory};
}

static const char *copy_name(int kind) {
    if (kind == CUPTI_ACTIVITY_MEMCPY_KIND_HTOD || kind == CUPTI_ACTIVITY_MEMCPY_KIND_HTOA)
        return "copy to the GPU";
    if (kind == CUPTI_ACTIVITY_MEMCPY_KIND_DTOH || kind == CUPTI_ACTIVITY_MEMCPY_KIND_ATOH)
        return "copy from the GPU";
    return kind == CUPTI_ACTIVITY_MEMCPY_KIND_PTOP ? "copy between GPUs" : "copy within the GPU";
}

// Later versions of these records only add fields behind those that are read here.
static Activity activity_of(const CUpti_Activity *record) {
    const CUpti_ActivityMemcpy *copy = (const void *)record;
    const CUpti_ActivityMemset *fill = (const void *)record;
    switch (record->kind) {
    case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL:
        return activity_of_kernel((const void *)record);
    case CUPTI_ACTIVITY_KIND_MEMCPY:
    case CUPTI_ACTIVITY_KIND_MEMCPY2:
        return (Activity){copy_name(copy->copyKind), copy->start, copy->end, .bytes = copy->bytes};
    case CUPTI_ACTIVITY_KIND_MEMSET:
        return (Activity){"cudaMemset", fill->start, fill->end, .bytes = fill->bytes};
    default:
        return (Activity){0};
    }
}

static void add_record(const CUpti_Activity *record) {
    Activity activity = activity_of(record);
    if (!activity.start || activity.end <= activity.start)
        return;
    add_span((Span){activity.start, activity.end});
    profile_add(activity);
}

static void give_buffer(uint8_t **buffer, size_t *size, size_t *most_records) {
    *buffer = malloc(BUFFER_SIZE);
    *size = *buffer ? BUFFER_SIZE : 0;
    *most_records = 0;
}

static void take_buffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t size,
                        size_t used) {
    (void)size;
    __typeof__(cuptiActivityGetNextRecord) *next = CUPTI(cuptiActivityGetNextRecord);
    size_t dropped = 0;
    CUPTI(cuptiActivityGetNumDroppedRecords)(context, stream, &dropped);
    observer_lock();
    incomplete = incomplete || dropped;
    for (CUpti_Activity *record = NULL; next(buffer, used, &record) == CUPTI_SUCCESS;)
        add_record(record);
    observer_unlock();
    free(buffer);
}

static void subscribe(void) {
    static const CUpti_ActivityKind kinds[] = {
        CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
        CUPTI_ACTIVITY_KIND_MEMCPY2, CUPTI_ACTIVITY_KIND_MEMSET};
    const char *path = getenv("PARGRADE_CUPTI");
    library = path ? dlopen(path, RTLD_NOW) : NULL;
    bool works = library && !CUPTI(cuptiActivityRegisterCallbacks)(give_buffer, take_buffer);
    for (size_t i = 0; works && i < sizeof kinds / sizeof *kinds; i++)
        works = !CUPTI(cuptiActivityEnable)(kinds[i]);
    if (!works)
        report("unobserved", NULL, "CUPTI, which measures GPU time, does not work on this card");
    finish_at_exit();
}

void activity_start(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, subscribe);
}

static int compare_spans(const void *left_item, const void *right_item) {
    const Span *left = left_item, *right = right_item;
    return (left->start > right->start) - (left->start < right->start);
}

// Work that overlaps counts once.
uint64_t activity_nanoseconds(void) {
    if (library)
        CUPTI(cuptiActivityFlushAll)(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    observer_lock();
    if (span_count)
        qsort(spans, span_count, sizeof *spans, compare_spans);
    uint64_t total = 0, reached = 0;
    for (size_t i = 0; i < span_count; i++) {
        if (spans[i].end <= reached)
            continue;
        total += spans[i].end - (spans[i].start > reached ? spans[i].start : reached);
        reached = spans[i].end;
    }
    observer_unlock();
    if (incomplete)
        report("unobserved", NULL, "CUPTI lost some of its records of GPU time");
    return total;
}

#else

void activity_start(void) {}

uint64_t activity_nanoseconds(void) {
    report("unobserved", NULL, "this CUDA Toolkit lacks CUPTI, which measures GPU time");
    return 0;
}

#endif
