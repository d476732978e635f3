#include "snapshot/limits.h"

#include "base/units.h"

const SourceLimits SOURCE_LIMITS = {
    .file_size = 32 * MIB,
    .linked_entries = 20000,
    .total_size = 2 * GIB,
    .unpacked_size = 16 * GIB,
    .transfer_size = 2 * GIB,
    .transfer_objects = 1000000,
    .entries = 200000,
    .depth = 100,
    .path_size = 2048,
    .names_size = 24 * MIB,
};
