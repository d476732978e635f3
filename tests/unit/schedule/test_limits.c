#include "fake.h"

static void wish_each(Fake *fake, const char *names, Job needs) {
    for (; *names; names++)
        wish(fake, *names, needs);
}

static void no_more_jobs_run_than_were_asked_for(void **state) {
    Fake *fake = *state;
    wish_each(fake, "abcdef", (Job){0});
    assert_turn(fake, "", "abcd");
    assert_turn(fake, "b", "acde");
    assert_turn(fake, "acd", "ef");
}

static void a_core_takes_ten_threads(void **state) {
    Fake *fake = *state;
    wish_each(fake, "ab", (Job){.threads = 5 * CORES});
    wish(fake, 'c', (Job){.threads = 1});
    assert_turn(fake, "", "ab");
    assert_turn(fake, "a", "bc");
}

static void memory_is_not_overbooked(void **state) {
    Fake *fake = *state;
    wish_each(fake, "ab", (Job){.memory = MEMORY / 2});
    wish(fake, 'c', (Job){.memory = 1});
    assert_turn(fake, "", "ab");
    assert_turn(fake, "a", "bc");
}

static void a_small_job_passes_one_that_does_not_fit(void **state) {
    Fake *fake = *state;
    wish_each(fake, "ab", (Job){.memory = MEMORY - 1});
    wish(fake, 'c', (Job){.memory = 1});
    assert_turn(fake, "", "ac");
}

static void an_oversized_job_runs_on_an_idle_machine(void **state) {
    Fake *fake = *state;
    wish(fake, 'a', (Job){0});
    wish(fake, 'b', (Job){.memory = MEMORY + 1});
    wish(fake, 'c', (Job){.threads = 100 * CORES});
    assert_turn(fake, "", "a");
    assert_turn(fake, "a", "b");
    assert_turn(fake, "b", "c");
}

static void a_gpu_takes_eight_ranks(void **state) {
    Fake *fake = *state;
    fake_add_gpus(fake, 1);
    wish(fake, 'a', (Job){.gpus = 1, .ranks_per_gpu = 7});
    wish_each(fake, "bc", (Job){.gpus = 1, .ranks_per_gpu = 1});
    wish(fake, 'd', (Job){0});
    assert_turn(fake, "", "abd");
    assert_turn(fake, "b", "acd");
}

static void a_job_gets_the_least_busy_gpus(void **state) {
    Fake *fake = *state;
    fake_add_gpus(fake, 3);
    Wish *first = wish(fake, 'a', (Job){.gpus = 1, .ranks_per_gpu = 2});
    Wish *second = wish(fake, 'b', (Job){.gpus = 2, .ranks_per_gpu = 1});
    Wish *third = wish(fake, 'c', (Job){.gpus = 1, .ranks_per_gpu = 1});
    assert_turn(fake, "", "abc");
    assert_string_equal(first->gpus, "0");
    assert_string_equal(second->gpus, "12");
    assert_string_equal(third->gpus, "1");
}

static void a_job_can_have_its_gpu_alone(void **state) {
    Fake *fake = *state;
    Job shared = {.gpus = 1, .ranks_per_gpu = 1};
    fake_add_gpus(fake, 1);
    wish(fake, 'a', shared);
    wish(fake, 'b', (Job){.gpus = 1, .ranks_per_gpu = 1, .needs_gpus_alone = true});
    assert_turn(fake, "", "a");
    assert_turn(fake, "a", "b");
    wish(fake, 'c', shared);
    wish(fake, 'd', (Job){0});
    assert_turn(fake, "", "bd");
    assert_turn(fake, "b", "cd");
}

static void a_job_that_needs_the_machine_alone_waits_for_the_others(void **state) {
    Fake *fake = *state;
    wish_each(fake, "ab", (Job){.needs_machine_alone = true});
    wish_each(fake, "cd", (Job){0});
    assert_turn(fake, "", "cd");
    assert_turn(fake, "c", "d");
    assert_turn(fake, "d", "a");
    assert_turn(fake, "a", "b");
}

static void nothing_starts_beside_a_job_that_runs_alone(void **state) {
    Fake *fake = *state;
    wish(fake, 'a', (Job){.needs_machine_alone = true});
    assert_turn(fake, "", "a");
    wish(fake, 'b', (Job){0});
    assert_turn(fake, "", "a");
    assert_turn(fake, "a", "b");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FAKE_TEST(no_more_jobs_run_than_were_asked_for),
        FAKE_TEST(a_core_takes_ten_threads),
        FAKE_TEST(memory_is_not_overbooked),
        FAKE_TEST(a_small_job_passes_one_that_does_not_fit),
        FAKE_TEST(an_oversized_job_runs_on_an_idle_machine),
        FAKE_TEST(a_gpu_takes_eight_ranks),
        FAKE_TEST(a_job_gets_the_least_busy_gpus),
        FAKE_TEST(a_job_can_have_its_gpu_alone),
        FAKE_TEST(a_job_that_needs_the_machine_alone_waits_for_the_others),
        FAKE_TEST(nothing_starts_beside_a_job_that_runs_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
