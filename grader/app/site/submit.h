// What a student has left of their quota.
#ifndef APP_SITE_SUBMIT_H
#define APP_SITE_SUBMIT_H

#include "app/site/state.h"
#include "app/site_student.h"

bool allowances_read(RationLeft *out, const Visit *visit, const Task *task, const Member *member,
                     int64_t now, Error *error);
// Under the dates that course.yaml has now, which the stored ones may lag behind.
bool present_terms(Terms *out, const Visit *visit, const GradedTask *graded, const Member *member,
                   Error *error);
bool task_has_visible_run(const Task *task);

#endif
