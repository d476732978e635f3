// Builds one of a toolchain's parts, such as the MPI probe, from pargrade's own sources.
#ifndef EXECUTE_PART_H
#define EXECUTE_PART_H

#include "course/task.h"
#include "execute/job.h"
#include "toolchain/toolchain.h"

typedef struct {
    const Toolchain *toolchain;
    const Part *part;
    TaskFiles sources;
    Digest key;
} PartOrder;

bool part_order(PartOrder *out, Arena *arena, const Toolchain *toolchain, const Part *part,
                Error *error);
Job part_job(const PartOrder *order);

// Of the programs that run beside the student's, whose version is part of every key.
bool inside_programs_digest(Digest *out, Arena *arena, Error *error);

#endif
