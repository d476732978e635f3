#include "fake.h"

static void work_is_added_while_jobs_run(void **state) {
    Fake *fake = *state;
    wish(fake, 'a', (Job){0});
    assert_turn(fake, "", "a");
    Wish *late = wish(fake, 'b', (Job){0}), *twin = wish(fake, 'a', (Job){0});
    assert_turn(fake, "", "ab");
    assert_turn(fake, "b", "a");
    assert_got(late, "fine");
    assert_turn(fake, "a", "");
    assert_got(twin, "fine");
    wish(fake, 'c', (Job){0});
    assert_turn(fake, "", "c");
}

static void keep_progress(const Progress *progress, void *kept) {
    *(Progress *)kept = *progress;
}

static void work_that_a_step_adds_is_drained_too(void **state) {
    Fake *fake = *state;
    Progress shown = {0};
    Wish *child = wish(fake, 'a', (Job){0})->child = wish_new(fake, 'b', (Job){0});
    child->child = wish_new(fake, 'a', (Job){0});
    fake->ends_jobs = true;
    assert_ok(queue_drain(&fake->queue, &(ProgressSink){keep_progress, &shown}, &fake->error),
              &fake->error);
    assert_got(child, "fine");
    assert_got(child->child, "fine");
    assert_memory_equal(&shown, (&(Progress){.done = 3, .total = 3, .jobs = 2}), sizeof shown);
}

static void an_asker_is_stepped_only_when_its_job_has_ended(void **state) {
    Fake *fake = *state;
    Wish *patient = wish(fake, 'a', (Job){0});
    wish(fake, 'b', (Job){0});
    assert_turn(fake, "", "ab");
    assert_turn(fake, "b", "a");
    assert_int_equal(patient->steps, 1);
}

static void no_asker_begins_while_there_is_no_room(void **state) {
    Fake *fake = *state;
    fake->runner.options.jobs = 1;
    wish(fake, 'a', (Job){0});
    Wish *next = wish(fake, 'b', (Job){0});
    assert_turn(fake, "", "a");
    assert_int_equal(next->steps, 0);
}

static void only_so_many_askers_are_active(void **state) {
    Fake *fake = *state;
    Wish *last = NULL;
    for (int i = 0; i < 200; i++)
        last = wish(fake, 'a', (Job){.needs_machine_alone = true});
    assert_turn(fake, "", "a");
    assert_int_equal(last->steps, 0);
    assert_turn(fake, "a", "");
    assert_got(last, "patient");
}

static void a_turn_waits_only_when_no_asker_can_go_on(void **state) {
    Fake *fake = *state;
    wish(fake, 'a', (Job){0});
    assert_turn(fake, "", "a");
    assert_int_equal((int)fake->waited, 0);
    assert_turn(fake, "", "a");
    assert_int_equal((int)fake->waited, 1);
    assert_turn(fake, "a", "");
    assert_turn(fake, "", "");
    assert_int_equal((int)fake->waited, 2);
}

static StepOutcome set_trail(Queue *queue, void *trail, size_t index, Error *error) {
    (void)index, (void)error;
    queue->scheduler.trail = trail;
    return STEP_DONE;
}

static void a_trail_gets_no_jobs_of_other_askers(void **state) {
    Fake *fake = *state;
    json_t *trail = json_object();
    queue_add(&fake->queue, (Asker){.step = set_trail, .context = trail, .index = 0});
    wish(fake, 'a', (Job){0});
    assert_turn(fake, "", "a");
    assert_int_equal(json_object_size(trail), 0);
    json_decref(trail);
}

static void assert_turn_fails(Fake *fake, const char *message) {
    assert_false(queue_turn(&fake->queue, 1, &fake->error));
    assert_contains(error_text(&fake->error), message);
}

static void an_interruption_starts_nothing_and_keeps_what_has_ended(void **state) {
    Fake *fake = *state;
    wish(fake, 'a', (Job){0});
    wish(fake, 'b', (Job){0});
    assert_turn(fake, "", "ab");
    wish(fake, 'c', (Job){0});
    end_jobs(fake, "a");
    fake->pending_signal = SIGINT;
    assert_turn_fails(fake, "interrupted");
    assert_int_equal(fake->runner.interruption, SIGINT);
    assert_started(fake, "ab");

    fake_restart(fake);
    wish(fake, 'a', (Job){0});
    wish(fake, 'b', (Job){0});
    assert_turn(fake, "", "b");
}

static StepOutcome get_signal(Queue *queue, void *fake, size_t index, Error *error) {
    (void)queue, (void)index, (void)error;
    ((Fake *)fake)->pending_signal = SIGTERM;
    return STEP_DONE;
}

static void a_signal_during_the_last_step_is_noticed(void **state) {
    Fake *fake = *state;
    queue_add(&fake->queue, (Asker){.step = get_signal, .context = fake, .index = 0});
    assert_false(queue_drain(&fake->queue, NULL, &fake->error));
    assert_int_equal(fake->runner.interruption, SIGTERM);
}

static StepOutcome give_up(Queue *queue, void *context, size_t index, Error *error) {
    (void)queue, (void)context;
    error_set(error, ERROR_INPUT, "asker %zu gives up", index);
    return STEP_FAILED;
}

static void a_failing_step_ends_the_work(void **state) {
    Fake *fake = *state;
    queue_add(&fake->queue, (Asker){.step = give_up, .context = NULL, .index = 7});
    wish(fake, 'a', (Job){0});
    assert_turn_fails(fake, "asker 7 gives up");
    assert_started(fake, "");
}

static void a_store_that_cannot_be_written_ends_the_work(void **state) {
    Fake *fake = *state;
    wish(fake, 'a', (Job){0});
    assert_turn(fake, "", "a");
    wish(fake, 'b', (Job){0});
    fake_alter_store(fake, "PRAGMA query_only = ON");
    end_jobs(fake, "a");
    assert_turn_fails(fake, "state.db");
    assert_started(fake, "a");
}

static void a_store_that_cannot_be_read_ends_the_work(void **state) {
    Fake *fake = *state;
    fake_alter_store(fake, "DROP TABLE evidence");
    wish(fake, 'a', (Job){0});
    assert_turn_fails(fake, "state.db");
    assert_started(fake, "");
}

static void a_worker_that_cannot_start_ends_the_work(void **state) {
    Fake *fake = *state;
    fake->cannot_fork = true;
    wish(fake, 'a', (Job){0});
    assert_turn_fails(fake, "cannot fork");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FAKE_TEST(work_is_added_while_jobs_run),
        FAKE_TEST(work_that_a_step_adds_is_drained_too),
        FAKE_TEST(an_asker_is_stepped_only_when_its_job_has_ended),
        FAKE_TEST(no_asker_begins_while_there_is_no_room),
        FAKE_TEST(only_so_many_askers_are_active),
        FAKE_TEST(a_turn_waits_only_when_no_asker_can_go_on),
        FAKE_TEST(a_trail_gets_no_jobs_of_other_askers),
        FAKE_TEST(an_interruption_starts_nothing_and_keeps_what_has_ended),
        FAKE_TEST(a_signal_during_the_last_step_is_noticed),
        FAKE_TEST(a_failing_step_ends_the_work),
        FAKE_TEST(a_store_that_cannot_be_written_ends_the_work),
        FAKE_TEST(a_store_that_cannot_be_read_ends_the_work),
        FAKE_TEST(a_worker_that_cannot_start_ends_the_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
