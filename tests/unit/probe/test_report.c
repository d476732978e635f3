#include "forgery.h"

#include "base/text.h"
#include "check.h"

#include <string.h>
#include <unistd.h>

static const char *warning(Job *job, int rank, size_t index) {
    json_t *warnings = json_object_get(job_report(job, rank), "warnings");
    const char *text = json_get_text(json_array_get(warnings, index), "text");
    return text ? text : "";
}

static void leftovers_are_warnings_once_the_ranks_have_finalized(void **state) {
    Job *job = *state;
    job_channel(job, 0, 1, 6)->sent = 3;
    job_channel(job, 1, 0, 6)->received = 1;
    job_post(job, 1, 0, 6);
    job_post(job, 2, 0, 0)->flags = OPERATION_FREED;
    assert_string_equal(warning(job, 0, 0), "");
    for (int rank = 0; rank < JOB_RANKS; rank++)
        job->ranks[rank]->header.phase = PHASE_FINALIZED;
    assert_string_equal(warning(job, 0, 0),
                        "1 message that MPI_Send sent to rank 1 with tag 6 was never received");
    assert_contains(warning(job, 1, 0), "MPI_Irecv from rank 0, tag 6 was never completed");
    assert_string_equal(warning(job, 2, 0), "");
    job->ranks[1]->header.gaps = GAP_MESSAGES;
    assert_string_equal(warning(job, 0, 0), "");
}

static void an_error_text_is_escaped_and_bounded(void **state) {
    Job *job = *state;
    RecordFailure *failure = &job->ranks[0]->header.failure;
    *failure = (RecordFailure){.kind = FAILURE_ERROR, .function = SEND, .nanoseconds = 2500000000};
    memset(failure->text, '\x1b', sizeof failure->text);
    json_t *error = json_object_get(job_report(job, 0), "error");
    assert_contains(json_get_text(error, "text"), "MPI_Send failed: \\x1");
    assert_null(strchr(json_get_text(error, "text"), '\x1b'));
    assert_true(json_get_number(error, "time") == 2.5);
}

static void assert_damaged(Job *job, int rank) {
    json_t *report = job_report(job, rank);
    assert_true(json_get_bool(report, "damaged"));
    assert_false(json_get_bool(report, "initialized") || json_get_bool(report, "sizes_complete"));
}

static void a_missing_record_is_not_a_damaged_one(void **state) {
    Job *job = *state;
    assert_int_equal(ftruncate(job->files[0], sizeof(uint64_t)), 0);
    fd_dispose(&job->files[1]);
    for (int rank = 0; rank < 2; rank++) {
        json_t *report = job_report(job, rank);
        assert_false(json_get_bool(report, "damaged") || json_get_bool(report, "init_entered"));
    }
    assert_int_equal(ftruncate(job->files[2], sizeof(RecordHeader)), 0);
    assert_damaged(job, 2);
}

static void numbers_and_names_out_of_range_damage_a_record(void **state) {
    Job *job = *state;
    job->ranks[0]->header.site_count = RECORD_SITES + 1;
    job_receive(job, 1, JOB_RANKS, 0);
    job->ranks[2]->names[SEND].text[5] = '\n';
    for (int rank = 0; rank < JOB_RANKS; rank++)
        assert_damaged(job, rank);
    assert_string_equal(job_cause(job), "");
}

static uint32_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33);
}

// A word in the used part of a record.
static uint32_t *random_word(Record *record, uint64_t *random) {
    const Bytes parts[] = {
        {(char *)&record->header, offsetof(RecordHeader, calls[1])},
        {(char *)&record->header.last, sizeof(RecordCall) + sizeof(RecordFailure)},
        {(char *)record->names, FUNCTION_END * sizeof(RecordName)},
        {(char *)record->sites, sizeof(RecordSite)},
        {(char *)record->communicators, sizeof(RecordCommunicator)},
        {(char *)record->channels, sizeof(RecordChannel)},
        {(char *)record->requests, sizeof(Operation)},
    };
    Bytes part = parts[next_random(random) % COUNT_OF(parts)];
    return (uint32_t *)part.data + next_random(random) % (part.size / sizeof(uint32_t));
}

static void assert_safe_text(const json_t *report) {
    SCOPED(buf_dispose) Buf text = {0};
    json_write(&text, report, 0);
    assert_true(utf8_is_valid(buf_bytes(&text)));
    assert_false(bytes_contain(buf_bytes(&text), "\\u00"));
}

// Under the sanitizers this also finds any index that was not checked.
static void garbage_gives_a_safe_report(void **state) {
    Job *job = *state;
    job_channel(job, 2, 0, 4)->sent = 1;
    job_post(job, 0, PEER_ANY, 0);
    job_wait_for_posted(job, 0);
    job_collective(job, 1, BCAST, 0);
    job_send(job, 2, 1, 0);
    uint64_t random = 1;
    int deadlocks = 0, damaged = 0;
    for (int round = 0; round < 1500; round++) {
        uint32_t *words[4], saved[COUNT_OF(words)];
        for (size_t i = 0; i < COUNT_OF(words); i++) {
            words[i] = random_word(job->ranks[next_random(&random) % JOB_RANKS], &random);
            saved[i] = *words[i];
            *words[i] = round % 3 ? next_random(&random) % 7 - 2 : next_random(&random) * 2;
        }
        deadlocks += *job_cause(job) != '\0';
        damaged += json_get_bool(job_report(job, 0), "damaged");
        assert_safe_text(job->report);
        for (size_t i = COUNT_OF(words); i-- > 0;)
            *words[i] = saved[i];
    }
    assert_true(deadlocks > 100 && damaged > 10);
}

static void forge_logs(Record *record, uint64_t *random) {
    record->header.type_count = 2;
    for (size_t i = 0; i < record->header.type_count; i++) {
        record->types[i] = (RecordType){next_random(random) % 9, next_random(random) % 3, {{0}}};
        for (size_t run = 0; run < 2; run++)
            record->types[i].runs[run] = (TypeRun){next_random(random) % ELEMENT_UNKNOWN, 1};
    }
    for (size_t kind = 0; kind < LOG_KINDS; kind++) {
        record->header.log_counts[kind] = 12;
        for (size_t i = 0; i < record->header.log_counts[kind]; i++)
            record->logs[kind][i] = (LogEntry){.communicator = COMMUNICATOR_WORLD,
                                               .number = next_random(random) % 3,
                                               .count = next_random(random) % 5 - (uint64_t)1,
                                               .room = next_random(random) % 5 - (uint64_t)1,
                                               .peer = (int)(next_random(random) % 5) + PEER_NONE,
                                               .tag = (int)(next_random(random) % 3) - 1,
                                               .function = next_random(random) % 2 * 60000 + 1,
                                               .site = next_random(random) % 9,
                                               .type = next_random(random) % 3,
                                               .role = next_random(random) % 13};
    }
}

static void forged_logs_give_a_safe_report(void **state) {
    Job *job = *state;
    uint64_t random = 1;
    size_t findings = 0;
    for (int round = 0; round < 500; round++) {
        for (int rank = 0; rank < JOB_RANKS; rank++)
            forge_logs(job->ranks[rank], &random);
        assert_false(json_get_bool(job_report(job, 0), "damaged"));
        assert_safe_text(job->report);
        findings += json_array_size(json_object_get(job->report, "findings"));
    }
    assert_true(findings > 100);
    job->ranks[0]->logs[LOG_MESSAGES][0].type = 3;
    assert_true(json_get_bool(job_report(job, 0), "damaged"));
    assert_null(json_object_get(job->report, "findings"));
}

static void a_forged_endless_search_is_given_up(void **state) {
    Job *job = *state;
    for (int i = 0; i < RECORD_REQUESTS; i++)
        job_post(job, 0, PEER_ANY, TAG_ANY);
    job_wait_for_posted(job, 0);
    Record *sender = job->ranks[1];
    while (sender->header.channel_count < RECORD_CHANNELS)
        sender->channels[sender->header.channel_count++].communicator = COMMUNICATOR_WORLD;
    assert_string_equal(job_cause(job), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(leftovers_are_warnings_once_the_ranks_have_finalized),
        JOB_TEST(an_error_text_is_escaped_and_bounded),
        JOB_TEST(a_missing_record_is_not_a_damaged_one),
        JOB_TEST(numbers_and_names_out_of_range_damage_a_record),
        JOB_TEST(garbage_gives_a_safe_report),
        JOB_TEST(forged_logs_give_a_safe_report),
        JOB_TEST(a_forged_endless_search_is_given_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
