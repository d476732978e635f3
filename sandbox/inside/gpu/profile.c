#include "gpu/observer.h"

#include <stdlib.h>
#include <string.h>

enum { ROWS_MAX = 64, WARP = 32, REGISTER_UNIT = 256, SCHEDULERS = 4, SHARED_UNIT = 128 };

// Of cudaDeviceAttr.
enum {
    MULTIPROCESSORS = 16,
    THREADS_EACH = 39,
    SHARED_EACH = 81,
    REGISTERS_EACH = 82,
    BLOCKS_EACH = 106,
    SHARED_RESERVED = 111
};

typedef struct {
    Activity longest;
    uint64_t calls, nanoseconds, bytes;
} Row;

static Row rows[ROWS_MAX];
static size_t row_count;

// Beyond the last row, all kernels share it.
static Row *row_for(const char *name) {
    for (size_t i = 0; i < row_count; i++)
        if (strcmp(rows[i].longest.name, name) == 0)
            return &rows[i];
    if (row_count == ROWS_MAX)
        return &rows[ROWS_MAX - 1];
    const char *kept = row_count < ROWS_MAX - 1 ? strdup(name) : "all others";
    if (!kept)
        return NULL;
    rows[row_count].longest.name = kept;
    return &rows[row_count++];
}

void profile_add(Activity activity) {
    Row *row = activity.name ? row_for(activity.name) : NULL;
    if (!row)
        return;
    row->calls++;
    row->nanoseconds += activity.end - activity.start;
    row->bytes += activity.bytes;
    activity.name = row->longest.name;
    if (activity.end - activity.start > row->longest.end - row->longest.start)
        row->longest = activity;
}

static uint64_t attribute(int which) {
    int value = 0;
    REAL(cudaDeviceGetAttribute, int *, int, int)(&value, which, current_device());
    return value > 0 ? (uint64_t)value : 0;
}

static uint64_t units(uint64_t amount, uint64_t unit) {
    return amount ? (amount + unit - 1) / unit : 1;
}

static uint64_t lesser(uint64_t left, uint64_t right) {
    return left < right ? left : right;
}

// The percentage of the card's places for warps that the launch can fill at once.
static uint64_t occupancy_of(const Activity *kernel) {
    uint64_t warps = units(kernel->threads, WARP), places = attribute(THREADS_EACH) / WARP;
    uint64_t registers = units(kernel->registers * WARP, REGISTER_UNIT) * REGISTER_UNIT;
    uint64_t shared = units(kernel->shared + attribute(SHARED_RESERVED), SHARED_UNIT) * SHARED_UNIT;
    uint64_t by_registers = attribute(REGISTERS_EACH) / SCHEDULERS / registers * SCHEDULERS;
    uint64_t blocks = lesser(lesser(places, by_registers) / warps,
                             lesser(attribute(SHARED_EACH) / shared, attribute(BLOCKS_EACH)));
    uint64_t all = attribute(MULTIPROCESSORS);
    return all && places ? units(100 * lesser(blocks * all, kernel->blocks) * warps, all * places)
                         : 0;
}

// "void reduce<int>(int const*, int)" gives "reduce<int>". The result may lie in `room`.
static const char *plain_name(char **room, const char *symbol) {
    void *library = dlopen("libstdc++.so.6", RTLD_LAZY);
    char *(*demangle)(const char *, char *, size_t *, int *) =
        library ? dlsym(library, "__cxa_demangle") : NULL;
    char *name = *room = demangle && symbol[0] == '_' ? demangle(symbol, NULL, NULL, NULL) : NULL;
    if (!name)
        return symbol;
    int depth = 0;
    for (char *at = name + strlen(name); at-- > name;)
        if (!(depth += (*at == ')') - (*at == '('))) {
            *at = '\0';
            break;
        }
    return strncmp(name, "void ", 5) == 0 ? name + 5 : name;
}

static void report_row(const Row *row) {
    const Activity *longest = &row->longest;
    char *room = NULL;
    Text event;
    event_begin(&event, "gpu_work");
    event_put_text(&event, "name", plain_name(&room, longest->name));
    event_put_number(&event, "calls", row->calls);
    event_put_number(&event, "gpu_nanoseconds", row->nanoseconds);
    event_put_number(&event, "bytes", row->bytes);
    if (longest->blocks) {
        event_put_number(&event, "blocks", longest->blocks);
        event_put_number(&event, "threads", longest->threads);
        event_put_number(&event, "registers", longest->registers);
        event_put_number(&event, "occupancy", occupancy_of(longest));
    }
    event_send(&event);
    free(room);
}

void profile_report(void) {
    observer_lock();
    size_t count = row_count;
    observer_unlock();
    for (size_t i = 0; i < count; i++)
        report_row(&rows[i]);
}
