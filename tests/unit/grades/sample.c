#include "sample.h"

const Member SAMPLE_STUDENT = {.id = "sample", .name = "", .folder = "", .location = "here"};

Policy sample_policy(Arena *arena) {
    Policy policy = {.timezone = "America/New_York", .due = DUE, .late_days_here = MOST_LATE_DAYS};
    for (int day = 1; day <= 10; day++)
        *VEC_ADD(arena, &policy.scale) = (LateStep){{.days = day}, day / 10.0};
    return policy;
}

GradedWork sample_work(Arena *arena, double points, int64_t time) {
    GradedWork work = {.tests = {.task = "task",
                                 .message = "",
                                 .earned = points,
                                 .max_score = 10,
                                 .complete = true,
                                 .ran = true}};
    *VEC_ADD(arena, &work.attempts.list) =
        (Attempt){.dating = {time, time, DATED_BY_SIGHT, 0}, .points = points};
    return work;
}

Terms sample_terms(Arena *arena, const Policy *policy, const Decision *decisions, size_t count) {
    Decisions all = {0};
    for (size_t i = 0; i < count; i++) {
        Decision *decision = VEC_ADD(arena, &all);
        *decision = decisions[i];
        decision->number = (int64_t)i + 1;
        decision->student = decision->student ? decision->student : SAMPLE_STUDENT.id;
        decision->user = "staff";
        decision->reason = "a reason";
    }
    return terms_of(arena, policy, SAMPLE_STUDENT.id, &all);
}
