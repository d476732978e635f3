// What the login node remembers of the workers' work. It cannot work out their evidence's keys,
// which hold the nodes' compiler, so it keeps their results and the lists of keys that led to
// them. Both are kept among the evidence. Private to this folder.
#ifndef SLURM_MEMO_H
#define SLURM_MEMO_H

#include "splice/splice.h"
#include "store/store.h"

// Names the work of grading one hand-in in one shape of one frozen copy of the task.
Digest memo_unit(const Digest *frozen_task, size_t shape, const Spliced *tree);
// Names the student's text alone, whatever becomes of the task.
Digest memo_lineage(const char *task, size_t shape, const Spliced *tree);
// Names what any hand-in is likely to need, such as the reference's runs.
Digest memo_common_lineage(const char *task, size_t shape);

// `*out` is NULL if there is none.
bool memo_find_result(json_t **out, Store *store, const Digest *unit, Error *error);
// Stores a worker's evidence file: the evidence, the keys under the lineage, and a lasting result.
bool memo_record(Store *store, const Evidence *evidence_file, const Digest *common, Error *error);
// Adds the evidence that this lineage needed last time, or else what the common one did.
bool memo_pack(Evidence *evidence_file, Store *store, const Digest *lineage, const Digest *common,
               Error *error);

#endif
