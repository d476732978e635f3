#include "allowance.hpp"

#include "pace.hpp"
#include "race_report.hpp"

namespace pargrade_cuda {

int64_t allowance_left;

namespace {

// For each second of the time limit. They take about a quarter of it.
constexpr double steps_per_second = 30e6;
constexpr int64_t steps_to_settle = 1 << 24;

} // namespace

void allowance_run_out() {
    static bool granted;
    if (!is_checking() || time_limit() <= 0) {
        allowance_left = INT64_MAX;
    } else if (!granted) {
        granted = true;
        allowance_left += static_cast<int64_t>(time_limit() * steps_per_second);
    } else if (race_is_unsettled()) { // only the checks can tell a relaxation from a lost update
        allowance_left = steps_to_settle;
    } else {
        report_amount("unsettled", false);
        report_amount("spent", true);
        stop_unsupported("so much work under its checks");
    }
}

} // namespace pargrade_cuda
