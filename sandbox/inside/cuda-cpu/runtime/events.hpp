// What the runtime tells the grader: one JSON object a line in $PARGRADE_EVENTS.
#pragma once

#include <cstdint>
#include <string>

#define CALLER __builtin_return_address(0)

namespace pargrade_cuda {

using Site = const void *; // a return address in the program

struct Frames {
    static constexpr unsigned most = 16;
    Site sites[most];
    unsigned count;
};

// The present stack from `site` outwards. In a kernel, the stack of its launch follows.
Frames frames_from(Site site);
// For a site that is no longer on the stack.
Frames frames_of(Site site);
// `launch` is the site of the launch now running, or null.
void frames_set_launch(Site launch);

struct Remark {
    std::string text;
    Frames frames;
};

std::string format(const char *pattern, ...) __attribute__((format(printf, 1, 2)));

// Once for each site.
void report_call(const char *name, Site site);
void report_warning(const Remark &remark, const Remark *other = nullptr);
void report_finding(const Remark &remark);
void report_remark(const char *kind, const Remark &remark, const Remark *other);
void report_waiting(const Remark &remark);
void report_resumed();
// A state, which holds until the next event of its kind.
void report_amount(const char *kind, bool holds);
// True until a warning has been given for the site, so that callers can spare the wording.
bool may_warn(Site site);

[[noreturn]] void stop_on_finding(const Remark &remark, const Remark *other = nullptr);
[[noreturn]] void stop_on_deadlock(const Remark &remark);
[[noreturn]] void stop_unsupported(const std::string &feature);

} // namespace pargrade_cuda
