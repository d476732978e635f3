#include "app/serve/fairness.h"
#include "base/clock.h"

#include "check.h"

// Two hand-ins whose timed runs have waited for an hour, and a new one behind a busy machine.
typedef struct {
    Runner runner;
    ServedTask served;
    Ticket timed[2], newest, *list[3];
    Booking place;
    Scheduler scheduler;
    TimedTurn turn;
} Rush;

static void rush_begin(Rush *rush) {
    *rush = (Rush){.runner.options.jobs = 1, .list = {rush->timed, rush->timed + 1, &rush->newest}};
    for (int i = 0; i < 3; i++)
        *rush->list[i] = (Ticket){.served = &rush->served,
                                  .submission = {.id = "receipt", .number = i + 1},
                                  .stage = i < 2 ? STAGE_REST : STAGE_VISIBLE,
                                  .came_at = clock_seconds() - 3600,
                                  .obstacles = {.needs_solitude = i < 2, .lacks_room = i == 2}};
    rush->scheduler =
        (Scheduler){.runner = &rush->runner, .bookings = {.items = &rush->place, .count = 1}};
}

static const Ticket *first_after_steering(Rush *rush) {
    const Ticket *first = &rush->newest;
    fairness_steer(&rush->scheduler, &(Tickets){.items = rush->list, .count = 3}, &rush->turn);
    for (int i = 0; i < 2; i++)
        first = fairness_rank(rush->list[i], 0) < fairness_rank(first, 0) ? rush->list[i] : first;
    return first;
}

static void timed_runs_that_wait_take_turns_with_first_results(void **state) {
    (void)state;
    Rush rush;
    rush_begin(&rush);
    assert_ptr_equal(first_after_steering(&rush), &rush.timed[0]);
    rush.turn.began -= 3600;
    rush.place = (Booking){
        .busy = true, .alone = true, .patron.asker = rush.timed, .started = clock_seconds()};
    assert_ptr_equal(first_after_steering(&rush), &rush.timed[0]);
    assert_true(rush.place.busy);
    rush.place.busy = false;
    for (int i = 0; i < 3; i++)
        assert_ptr_equal(first_after_steering(&rush), &rush.newest);
    rush.turn.next -= 4 * 3600;
    rush.timed[0].obstacles.needs_solitude = false;
    assert_ptr_equal(first_after_steering(&rush), &rush.timed[1]);
}

static void nobody_waits_for_an_endless_loop_to_leave_the_machine(void **state) {
    (void)state;
    Rush rush;
    rush_begin(&rush);
    rush.place =
        (Booking){.busy = true, .patron.asker = rush.timed + 1, .started = clock_seconds()};
    assert_ptr_equal(first_after_steering(&rush), &rush.timed[0]);
    rush.place.started -= 3600;
    assert_ptr_equal(first_after_steering(&rush), &rush.newest);
    rush.turn.next = 0;
    assert_ptr_equal(first_after_steering(&rush), &rush.newest);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(timed_runs_that_wait_take_turns_with_first_results),
        cmocka_unit_test(nobody_waits_for_an_endless_loop_to_leave_the_machine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
