#include "forgery.h"

#include "check.h"

#define assert_no_deadlock(job) assert_string_equal(job_cause(job), "")

static Job *both_receive(void **state) {
    job_receive(*state, 0, 1, 0);
    job_receive(*state, 1, 0, 0);
    return *state;
}

static void a_cycle_is_named(void **state) {
    Job *job = both_receive(state);
    assert_string_equal(job_cause(job), "ranks 0 and 1 each wait for the other to send first");
    json_t *in = json_object_get(job_report(job, 0), "in");
    assert_string_equal(json_get_text(in, "text"), "MPI_Recv from rank 1, tag 0");
    assert_int_equal(json_integer_value(json_array_get(json_object_get(in, "frames"), 0)), 200);
}

static void ranks_that_all_finalize_are_not_stuck(void **state) {
    assert_no_deadlock(*state);
}

static void a_message_under_way_may_take_any_time(void **state) {
    Job *job = both_receive(state);
    job_channel(job, 1, 0, 0)->sent = 5;
    job_channel(job, 0, 1, 0)->received = 4;
    assert_false(job_poll(job, 2000, -1));
    job_channel(job, 0, 1, 0)->received = 5;
    assert_contains(job_cause(job), "each wait for the other");
}

static void a_rank_outside_mpi_may_still_send(void **state) {
    Job *job = both_receive(state);
    job->ranks[2]->header.calls[0].used = false;
    assert_no_deadlock(job);
}

static void a_stopped_rank_is_no_evidence(void **state) {
    Job *job = *state;
    job_send(job, 0, 1, 0);
    job_send(job, 1, 0, 0);
    assert_false(job_poll(job, 2000, 1));
    assert_false(job_poll(job, 5, -1));
    assert_true(job_poll(job, 20, -1));
}

static void any_change_starts_the_watch_afresh(void **state) {
    Job *job = both_receive(state);
    for (int i = 0; i < 100; i++) {
        job->ranks[i % JOB_RANKS]->header.version += 2;
        assert_false(job_poll(job, 3, -1));
    }
    job->ranks[1]->header.version++;
    assert_no_deadlock(job);
}

static void what_is_not_modelled_is_left_to_the_timeout(void **state) {
    Job *job = both_receive(state);
    job->ranks[2]->header.gaps = GAP_THREADS;
    assert_no_deadlock(job);
    job->ranks[2]->header.gaps = GAP_MESSAGES;
    assert_no_deadlock(job);
    job->ranks[2]->header.gaps = GAP_SITES | GAP_SIZES;
    assert_contains(job_cause(job), "each wait");
    job_receive(job, 0, 1, 0)->communicator = COMMUNICATOR_UNKNOWN;
    assert_no_deadlock(job);
}

static void wildcards_match_any_sender_and_tag(void **state) {
    Job *job = *state;
    job_channel(job, 2, 0, 9)->sent = 1;
    job_receive(job, 0, PEER_ANY, TAG_ANY);
    assert_no_deadlock(job);
    job_receive(job, 0, PEER_ANY, 8);
    assert_string_equal(job_cause(job),
                        "rank 0 waits for a message with tag 8, but rank 2 sent it one with tag 9");
    job_receive(job, 0, 1, TAG_ANY);
    assert_contains(job_cause(job), "from rank 1, which has already finished");
}

static void only_an_exact_earlier_receive_is_sure_to_take_a_message(void **state) {
    Job *job = *state;
    job_channel(job, 1, 0, 0)->sent = 1;
    Operation *posted = job_post(job, 0, PEER_ANY, 0);
    job_receive(job, 0, 1, 0);
    assert_no_deadlock(job);
    posted->peer = 1;
    assert_contains(job_cause(job), "already finished");
    posted->flags = OPERATION_CANCELLED;
    assert_no_deadlock(job);
}

static void a_send_matches_a_posted_receive_in_its_turn(void **state) {
    Job *job = *state;
    job_post(job, 1, PEER_ANY, TAG_ANY);
    job_send(job, 0, 1, 3);
    assert_no_deadlock(job);
    job_send(job, 0, 1, 3);
    assert_contains(job_cause(job), "rank 0 sends to rank 1, which has already finished");
}

static void buffering_is_blamed_only_for_a_send_that_was_changed(void **state) {
    Job *job = *state;
    job->source.synchronous_sends = true;
    Operation *send = job_send(job, 0, 0, 0);
    send->flags = OPERATION_SYNCHRONOUS;
    assert_string_equal(job_cause(job), "rank 0 waits for itself to receive");
    send->flags |= OPERATION_MADE_SYNCHRONOUS;
    assert_contains(job_cause(job), "only works thanks to buffering");
}

static void an_exchange_is_given_time_for_its_receive(void **state) {
    Job *job = *state;
    job_send(job, 1, 0, 0);
    Operation receive = *job_receive(job, 0, 1, 0);
    receive.bytes = 1 << 30;
    job_send(job, 0, 2, 0)[1] = receive;
    job->ranks[0]->header.calls[0].operation_count = 2;
    job_receive(job, 1, 2, 0);
    assert_false(job_poll(job, 2000, -1));
    job->ranks[0]->header.calls[0].operations[1].bytes = 8;
    assert_contains(job_cause(job), "rank 0 sends to rank 2");
}

static void one_live_request_ends_a_wait_for_any(void **state) {
    Job *job = *state;
    job_post(job, 0, 1, 0);
    job_post(job, 0, 2, 0);
    job_wait_for_posted(job, 0);
    assert_contains(job_cause(job), "already finished");
    job_channel(job, 2, 0, 0)->sent = 1;
    assert_no_deadlock(job);
}

static void a_collective_that_all_have_entered_may_take_any_time(void **state) {
    Job *job = *state;
    job_collective(job, 0, BCAST, 0);
    job_collective(job, 1, BCAST, 0);
    assert_contains(job_cause(job), "ranks 0 and 1 wait in MPI_Bcast, which rank 2 skipped");
    job_collective(job, 2, BCAST, 0);
    job_collective(job, 2, BARRIER, ROOT_NONE);
    assert_no_deadlock(job);
    // So far ahead that it no longer remembers the broadcast.
    for (int i = 0; i < RECORD_HISTORY; i++)
        job_collective(job, 2, BARRIER, ROOT_NONE);
    assert_no_deadlock(job);
}

static void an_earlier_disagreement_is_the_cause(void **state) {
    Job *job = *state;
    for (int rank = 0; rank < JOB_RANKS; rank++)
        job_collective(job, rank, BCAST, rank / 2);
    job_collective(job, 0, BARRIER, ROOT_NONE);
    assert_string_equal(job_cause(job),
                        "rank 0 calls MPI_Bcast with root 0, but rank 2 with root 1");
}

static void a_collective_needs_only_its_members(void **state) {
    Job *job = *state;
    job_collective(job, 0, BARRIER, ROOT_NONE);
    job_collective(job, 1, BARRIER, ROOT_NONE);
    for (int rank = 0; rank < 2; rank++)
        job->ranks[rank]->communicators[0].members[0] = 3;
    assert_no_deadlock(job);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(a_cycle_is_named),
        JOB_TEST(ranks_that_all_finalize_are_not_stuck),
        JOB_TEST(a_message_under_way_may_take_any_time),
        JOB_TEST(a_rank_outside_mpi_may_still_send),
        JOB_TEST(a_stopped_rank_is_no_evidence),
        JOB_TEST(any_change_starts_the_watch_afresh),
        JOB_TEST(what_is_not_modelled_is_left_to_the_timeout),
        JOB_TEST(wildcards_match_any_sender_and_tag),
        JOB_TEST(only_an_exact_earlier_receive_is_sure_to_take_a_message),
        JOB_TEST(a_send_matches_a_posted_receive_in_its_turn),
        JOB_TEST(buffering_is_blamed_only_for_a_send_that_was_changed),
        JOB_TEST(an_exchange_is_given_time_for_its_receive),
        JOB_TEST(one_live_request_ends_a_wait_for_any),
        JOB_TEST(a_collective_that_all_have_entered_may_take_any_time),
        JOB_TEST(an_earlier_disagreement_is_the_cause),
        JOB_TEST(a_collective_needs_only_its_members),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
