// Where a run's time on a real GPU went.
#ifndef MODEL_GPU_PROFILE_H
#define MODEL_GPU_PROFILE_H

#include "base/json.h"
#include "base/vec.h"

// All launches of one kernel, or all copies of one kind.
typedef struct {
    const char *name;
    bool is_references;
    double calls, seconds;
    double bytes; // 0 for a kernel
    // Of a kernel's longest launch. The occupancy is the percentage of the card's warps that it can
    // keep running.
    double blocks, threads, registers, occupancy;
} GpuWork;

// The program's, longest first, and then the reference's.
typedef VEC(GpuWork) GpuProfile;

GpuProfile gpu_profile_copy(Arena *arena, const GpuProfile *profile);
json_t *gpu_profile_to_json(const GpuProfile *profile);
GpuProfile gpu_profile_from_json(Arena *arena, const json_t *json);

enum { GPU_WORK_COLUMNS = 7 };

typedef struct {
    const char *cells[GPU_WORK_COLUMNS];
    bool is_heading;
} GpuProfileRow;

typedef VEC(GpuProfileRow) GpuProfileTable;

// For people, with a heading over the program's rows and another over the reference's.
GpuProfileTable gpu_profile_table(Arena *arena, const GpuProfile *profile);

#endif
