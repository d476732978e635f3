// What both kinds of worker do on their node: open a runner, plan a frozen task, and trade evidence
// with the login node. `folder` is the worker's own, which holds its order. Private to this folder.
#ifndef SLURM_NODE_H
#define SLURM_NODE_H

#include "slurm/order.h"

// Fails if there is none, or if another pargrade has written it.
bool node_read_order(Order *out, const char **whole_folder, Arena *arena, const char *folder,
                     Error *error);
// The runner has databases of its own, and keeps to the allocation. Fails without a sandbox.
bool node_open_runner(Runner *out, Arena *arena, const char *folder, const Order *order,
                      Error *error);
bool node_plan(Plan **out, Runner *runner, const char *folder, const Order *order, Error *error);
// For the order's runs.
void node_begin_assessment(Assessment *out, Plan *plan, const Order *order, const HandIn *hand_in);

// `shared` is {key: digest} of the evidence that the login node has, or is being sent.
bool node_learn(Runner *runner, json_t *shared, const Evidence *evidence_file, Error *error);
// An evidence file with the result so far, and with the evidence that is not shared yet.
bool node_pack(Evidence *out, json_t *shared, const Assessment *assessment, const Order *order,
               const OrderedUnit *unit, Error *error);

#endif
