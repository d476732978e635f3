#include "collect/hosts.h"

#include "check.h"

enum { INTERVAL = 10 };

static HostChange failure(Host *host, double time, HostTrouble trouble, bool failed_before) {
    return host_learn(host, &(Contact){time, time + 1, true, failed_before, trouble}, INTERVAL);
}

static HostChange success(Host *host, double time) {
    return host_learn(host, &(Contact){.began = time, .ended = time + 1}, INTERVAL);
}

static void broken_repositories_do_not_pause_their_host(void **state) {
    (void)state;
    Host host = {.name = "sample"};
    for (int time = 0; time < 20; time++) {
        assert_int_equal(failure(&host, time, TROUBLE_HOST, true), HOST_AS_BEFORE);
        assert_int_equal(failure(&host, time, TROUBLE_NONE, false), HOST_AS_BEFORE);
        assert_int_equal(failure(&host, time, TROUBLE_HOST, false), HOST_AS_BEFORE);
        assert_int_equal(success(&host, time), HOST_AS_BEFORE);
    }
}

static void three_new_failures_in_a_row_pause_it_ever_longer(void **state) {
    (void)state;
    Host host = {.name = "sample"};
    failure(&host, 0, TROUBLE_HOST, false);
    failure(&host, 0, TROUBLE_HOST, false);
    assert_int_equal(failure(&host, 0, TROUBLE_HOST, false), HOST_PAUSED);
    assert_false(host_may_be_polled(&host, 20));
    assert_true(host_may_be_polled(&host, 21));
    assert_int_equal(failure(&host, 5, TROUBLE_HOST, false), HOST_AS_BEFORE); // a sweep's
    assert_int_equal(failure(&host, 21, TROUBLE_HOST, true), HOST_PAUSED);
    assert_false(host_may_be_polled(&host, 61));
    host.busy = 1;
    assert_false(host_may_be_polled(&host, 62));
    assert_int_equal(success(&host, 62), HOST_RECOVERED);
    assert_true(host_may_be_polled(&host, 63));
}

static void a_rate_limit_pauses_at_once_and_earlier_answers_do_not_lift_it(void **state) {
    (void)state;
    Host host = {.name = "sample"};
    assert_int_equal(failure(&host, 5, TROUBLE_RATE_LIMIT, false), HOST_PAUSED);
    assert_int_equal(success(&host, 5), HOST_AS_BEFORE);
    assert_false(host_may_be_polled(&host, 7));
}

static void a_pause_has_bounds(void **state) {
    (void)state;
    assert_int_equal((int)back_off(INTERVAL, 4000000000U), 300);
    assert_int_equal((int)back_off(3600, 3), 3600);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(broken_repositories_do_not_pause_their_host),
        cmocka_unit_test(three_new_failures_in_a_row_pause_it_ever_longer),
        cmocka_unit_test(a_rate_limit_pauses_at_once_and_earlier_answers_do_not_lift_it),
        cmocka_unit_test(a_pause_has_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
