// Keeps a card's trouble from being taken for the program's. Private to this folder.
#ifndef EXECUTE_GPU_HEALTH_H
#define EXECUTE_GPU_HEALTH_H

#include "execute/run.h"

// Adds the nodes of the site's GPUs.
void gpus_add_devices(Strings *devices, const Site *site);
// False if one of them is missing.
bool gpus_have_devices(const Strings *devices, Error *error);
// For CUDA_VISIBLE_DEVICES.
const char *gpus_uuid_list(const Site *site);

// After a run on real GPUs, whose sandbox is closed. If our other runs may have been in its way,
// the evidence is marked "contended". False if the card or another program on it is to blame.
bool gpus_check_after_run(Evidence *run, const RunOrder *order, const Site *site, Error *error);
// Tries the observer's short cut with a small kernel. True where there is no observer.
bool gpus_work_with_one_queue(const RunOrder *order, const Site *site, Error *error);
// False if something keeps one of them busy although no run of ours is on it.
bool gpus_are_idle(const Site *site, Error *error);

#endif
