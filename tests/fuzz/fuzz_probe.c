// Changes to the probe's records of a deadlocked job: a rank, a table, a place in it and a byte
// each.
#include "input.h"

#include "../unit/probe/forgery.h"

#include <stddef.h>

static void change(Job *job, Input *input) {
    static const size_t tables[] = {offsetof(Record, header), offsetof(Record, names),
                                    offsetof(Record, sites), offsetof(Record, communicators),
                                    offsetof(Record, channels)};
    uint8_t which = input_byte(input);
    size_t place = input_byte(input), table = which / JOB_RANKS % (COUNT_OF(tables) + 1);
    place |= (size_t)input_byte(input) << 8;
    place = table < COUNT_OF(tables) ? tables[table] + place : place * (sizeof(Record) / 65536 + 1);
    ((uint8_t *)job->ranks[which % JOB_RANKS])[place % sizeof(Record)] = input_byte(input);
}

void fuzz(Input *input) {
    void *job;
    insist(job_set_up(&job) == 0, "the records are made");
    job_send(job, 0, 1, 7);
    job_post(job, 1, 2, 7);
    job_wait_for_posted(job, 1);
    job_collective(job, 2, BCAST, 0);
    while (input->rest.size)
        change(job, input);
    insist_safe_to_show(job_cause(job));
    job_report(job, 0);
    job_tear_down(&job);
}
