// A worker has the name of the last job in its row.
#include "fake.h"

static Wish *wish_row(Fake *fake, Job first, Job second) {
    Wish *row = wish(fake, 'a', first);
    row->next = wish_new(fake, 'b', second);
    return row;
}

static void one_worker_does_a_row_and_each_job_keeps_its_own_evidence(void **state) {
    Fake *fake = *state;
    Wish *row = wish_row(fake, (Job){0}, (Job){0}), *other = wish(fake, 'b', (Job){0});
    row->next->faults = 2;
    assert_turn(fake, "", "b");
    assert_turn(fake, "b", "");
    assert_started(fake, "b");
    assert_got(row, "fine");
    assert_got(other, "no sandbox");

    fake_restart(fake);
    wish(fake, 'a', (Job){0});
    wish(fake, 'b', (Job){0});
    assert_turn(fake, "", "b");
}

static void a_row_books_what_its_largest_job_needs(void **state) {
    Fake *fake = *state;
    wish_row(fake, (Job){.memory = 1}, (Job){.memory = MEMORY});
    wish(fake, 'c', (Job){.memory = 1});
    assert_turn(fake, "", "b");
    assert_turn(fake, "b", "c");
}

static void a_row_that_does_not_fit_leaves_its_jobs_to_start_singly(void **state) {
    Fake *fake = *state;
    wish(fake, 'c', (Job){.memory = 1});
    wish_row(fake, (Job){.memory = 1}, (Job){.memory = MEMORY});
    assert_turn(fake, "", "ac");
}

static void a_row_repeats_no_job(void **state) {
    Fake *fake = *state;
    wish(fake, 'b', (Job){0});
    wish_row(fake, (Job){0}, (Job){0});
    assert_turn(fake, "", "ab");
}

static void a_worker_that_dies_in_a_row_costs_no_job_its_chance(void **state) {
    Fake *fake = *state;
    Wish *row = wish_row(fake, (Job){0}, (Job){0});
    fake->kills_worker = true;
    assert_turn(fake, "", "b");
    assert_turn(fake, "b", "a");
    assert_turn(fake, "a", "");
    assert_got(row, "fine");
}

static void a_worker_that_dies_in_its_only_job_is_our_fault(void **state) {
    Fake *fake = *state;
    Wish *single = wish(fake, 'a', (Job){0});
    fake->kills_worker = true;
    assert_turn(fake, "", "a");
    assert_turn(fake, "a", "");
    assert_got(single, "killed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FAKE_TEST(one_worker_does_a_row_and_each_job_keeps_its_own_evidence),
        FAKE_TEST(a_row_books_what_its_largest_job_needs),
        FAKE_TEST(a_row_that_does_not_fit_leaves_its_jobs_to_start_singly),
        FAKE_TEST(a_row_repeats_no_job),
        FAKE_TEST(a_worker_that_dies_in_a_row_costs_no_job_its_chance),
        FAKE_TEST(a_worker_that_dies_in_its_only_job_is_our_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
