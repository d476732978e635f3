// The cores and cards are made up, so that no real grader has to wait for them.
#include "schedule/claim.h"

#include "check.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static Claim take(ClaimOrder order) {
    Claim claim;
    SCOPED(error_dispose) Error error = {0};
    assert_true(claim_take(&claim, &order, &error));
    return claim;
}

// The gates are the machine's, so those who are to succeed may have to wait for other tests.
enum { LONG = 300 };

static ClaimOrder on_cores(size_t count, double patience) {
    static PhysicalCore items[3];
    static PhysicalCores cores = {.items = items, .count = 3};
    for (int i = 0; i < 3 && !items[i].number; i++)
        items[i] = (PhysicalCore){100000 + 3 * getpid() + i, i};
    return (ClaimOrder){.cores = &cores, .core_count = count, .patience = patience};
}

static ClaimOrder on_card(bool alone, double patience) {
    static Gpu card;
    if (!card.uuid)
        card.uuid = xformat("GPU-sample-%d", getpid());
    return (ClaimOrder){
        .gpus = {.items = &card, .count = 1}, .gpus_alone = alone, .patience = patience};
}

static void two_claims_get_other_cores(void **state) {
    (void)state;
    SCOPED(claim_dispose) Claim first = take(on_cores(2, LONG));
    SCOPED(claim_dispose) Claim second = take(on_cores(1, LONG));
    assert_false(first.gave_up || second.gave_up);
    assert_int_equal(first.cores.count, 2);
    assert_int_equal(second.cores.items[0], 2);
}

static void a_holder_that_never_lets_go_is_passed_over(void **state) {
    (void)state;
    SCOPED(claim_dispose) Claim first = take(on_cores(2, LONG));
    SCOPED(claim_dispose) Claim second = take(on_cores(2, 0.1));
    assert_false(first.gave_up);
    assert_true(second.gave_up);
    assert_int_equal(second.cores.count, 2);
    assert_int_equal(second.cores.items[0], 2);
}

static void a_card_is_shared_or_had_alone(void **state) {
    (void)state;
    for (int mix = 0; mix < 4; mix++) {
        SCOPED(claim_dispose) Claim first = take(on_card(mix & 1, LONG));
        SCOPED(claim_dispose) Claim second = take(on_card(mix & 2, mix ? 0.1 : LONG));
        assert_false(first.gave_up);
        assert_int_equal(second.gave_up, mix != 0);
    }
}

static void another_users_claim_holds_until_it_is_killed(void **state) {
    (void)state;
    enum { NOBODY = 65534 };
    ClaimOrder all = on_cores(3, LONG);
    int ready[2];
    char byte;
    assert_int_equal(pipe(ready), 0);
    pid_t holder = fork();
    if (holder == 0) {
        if (geteuid() == 0 && setuid(NOBODY) != 0)
            _exit(1);
        take(all);
        if (write(ready[1], "", 1) == 1)
            sleep(LONG);
        _exit(1);
    }
    close(ready[1]);
    assert_int_equal(read(ready[0], &byte, 1), 1);
    close(ready[0]);
    SCOPED(claim_dispose) Claim before = take(on_cores(1, 0.1));
    kill(holder, SIGKILL);
    SCOPED(claim_dispose) Claim after = take(all);
    waitpid(holder, NULL, 0);
    assert_true(before.gave_up);
    assert_false(after.gave_up);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_claims_get_other_cores),
        cmocka_unit_test(a_holder_that_never_lets_go_is_passed_over),
        cmocka_unit_test(a_card_is_shared_or_had_alone),
        cmocka_unit_test(another_users_claim_holds_until_it_is_killed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
