#include "cli/pace.h"

#include "base/text.h"
#include "base/units.h"

const Option option_interval = {"--interval", NULL, "TIME",
                                "between two polls of a repository (default: 1 min)"};
const Option option_sweep_limit = {"--sweep-limit", NULL, "TIME",
                                   "that a sweep may take to reach a repository (default: 1 min)"};

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR };

static bool read_duration(double *out, Call *call, const Option *option, double least, double most,
                          Error *error) {
    Arena *arena = &call->arena;
    const char *text = call_value(call, option);
    *out = MINUTE;
    return !text || (parse_duration(out, text) && *out >= least && *out <= most) ||
           fail_input(error, "%s takes a time from %s to %s, such as 30s or 2min, not \"%s\"",
                      option->name, format_duration(arena, least), format_duration(arena, most),
                      text_shown(arena, text));
}

bool read_pace(WatchPace *out, Call *call, Error *error) {
    double limit;
    if (!read_duration(&out->interval, call, &option_interval, 0.1, DAY, error) ||
        !read_duration(&limit, call, &option_sweep_limit, 1, HOUR, error))
        return false;
    out->sweep_limit = (int64_t)limit;
    return true;
}
