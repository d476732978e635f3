#include "fake.h"

static void run_to_its_end(Fake *fake, char name) {
    wish(fake, name, (Job){0});
    turn(fake, "");
    assert_turn(fake, ((char[]){name, 0}), "");
}

static void identical_jobs_are_shared(void **state) {
    Fake *fake = *state;
    Wish *first = wish(fake, 'a', (Job){0}), *second = wish(fake, 'a', (Job){0});
    wish(fake, 'b', (Job){0});
    assert_turn(fake, "", "ab");
    assert_turn(fake, "a", "b");
    assert_got(first, "fine");
    assert_got(second, "fine");
}

static void stored_evidence_starts_nothing(void **state) {
    Fake *fake = *state;
    run_to_its_end(fake, 'a');
    fake_restart(fake);
    Wish *again = wish(fake, 'a', (Job){0});
    assert_turn(fake, "", "");
    assert_got(again, "fine");
}

static void evidence_for_one_call_ends_with_it(void **state) {
    Fake *fake = *state;
    wish(fake, 'a', (Job){0})->scope = SCOPE_CALL;
    assert_turn(fake, "", "a");
    assert_turn(fake, "a", "");
    fake_restart(fake);
    wish(fake, 'a', (Job){0});
    assert_turn(fake, "", "a");
}

static bool never(const Evidence *evidence, const void *order) {
    (void)evidence, (void)order;
    return false;
}

static void evidence_that_does_not_suffice_is_made_again(void **state) {
    Fake *fake = *state;
    run_to_its_end(fake, 'a');
    wish(fake, 'a', (Job){.suffices = never});
    assert_turn(fake, "", "a");
}

static void new_evidence_that_does_not_suffice_is_a_fault(void **state) {
    Fake *fake = *state;
    Wish *insatiable = wish(fake, 'a', (Job){.suffices = never});
    assert_turn(fake, "", "a");
    assert_turn(fake, "a", "");
    assert_got(insatiable, "a job did not record all that it was asked for; grade again");
}

static void evidence_from_outside_a_sandbox_is_kept_apart(void **state) {
    Fake *fake = *state;
    fake->runner.options.unsandboxed = true;
    run_to_its_end(fake, 'a');
    fake->runner.options.unsandboxed = false;
    wish(fake, 'a', (Job){0});
    assert_turn(fake, "", "a");
}

static void a_contended_timeout_is_retried_alone(void **state) {
    Fake *fake = *state;
    Wish *slow = wish(fake, 'a', (Job){0});
    slow->contended = true;
    wish(fake, 'b', (Job){0});
    assert_turn(fake, "", "ab");
    assert_turn(fake, "a", "b");
    slow->contended = false;
    assert_turn(fake, "b", "a");
    wish(fake, 'c', (Job){0});
    assert_turn(fake, "", "a");
    assert_turn(fake, "a", "c");
    assert_got(slow, "patient");

    fake_restart(fake);
    slow = wish(fake, 'a', (Job){0});
    assert_turn(fake, "", "");
    assert_got(slow, "patient");
}

static void contention_is_retried_once_and_not_kept_beyond_the_call(void **state) {
    Fake *fake = *state;
    wish(fake, 'a', (Job){0})->contended = true;
    assert_turn(fake, "", "a");
    assert_turn(fake, "a", "a");
    assert_turn(fake, "a", "");
    fake_restart(fake);
    wish(fake, 'a', (Job){0});
    wish(fake, 'b', (Job){0});
    assert_turn(fake, "", "ab");
}

static void a_job_that_ran_alone_is_not_retried(void **state) {
    Fake *fake = *state;
    wish(fake, 'a', (Job){.needs_machine_alone = true})->contended = true;
    assert_turn(fake, "", "a");
    assert_turn(fake, "a", "");
}

static void a_passing_fault_gets_a_second_chance(void **state) {
    Fake *fake = *state;
    Wish *unlucky = wish(fake, 'a', (Job){0});
    unlucky->faults = 1;
    assert_turn(fake, "", "a");
    assert_turn(fake, "a", "");
    assert_got(unlucky, "fine");
}

static void a_fault_is_kept_for_the_call_and_no_longer(void **state) {
    Fake *fake = *state;
    wish(fake, 'a', (Job){0})->faults = 2;
    assert_turn(fake, "", "a");
    assert_turn(fake, "a", "");
    Wish *later = wish(fake, 'a', (Job){0});
    assert_turn(fake, "", "");
    assert_got(later, "no sandbox");

    fake_restart(fake);
    wish(fake, 'a', (Job){0});
    assert_turn(fake, "", "a");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FAKE_TEST(identical_jobs_are_shared),
        FAKE_TEST(stored_evidence_starts_nothing),
        FAKE_TEST(evidence_for_one_call_ends_with_it),
        FAKE_TEST(evidence_that_does_not_suffice_is_made_again),
        FAKE_TEST(new_evidence_that_does_not_suffice_is_a_fault),
        FAKE_TEST(evidence_from_outside_a_sandbox_is_kept_apart),
        FAKE_TEST(a_contended_timeout_is_retried_alone),
        FAKE_TEST(contention_is_retried_once_and_not_kept_beyond_the_call),
        FAKE_TEST(a_job_that_ran_alone_is_not_retried),
        FAKE_TEST(a_passing_fault_gets_a_second_chance),
        FAKE_TEST(a_fault_is_kept_for_the_call_and_no_longer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
