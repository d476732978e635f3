#include "events.hpp"

#include "image.hpp"
#include "library.hpp"
#include "pace.hpp"

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <fcntl.h>
#include <mutex>
#include <set>
#include <unistd.h>
#include <unwind.h>

namespace pargrade_cuda {
namespace {

constexpr int finding_status = 1, unsupported_status = 77;
constexpr size_t call_budget = 50000, most_warnings = 20, most_findings = 10;

struct Log {
    std::mutex lock;
    std::set<Site> calls, warnings, findings;
    std::set<std::string> names;
    size_t call_bytes = 0;
};

// Never destroyed: programs call CUDA from their own destructors.
Log &event_log() {
    static Log *log = new Log;
    return *log;
}

thread_local Site launch_site;

struct Walk {
    Frames frames;
    Site from;
};

_Unwind_Reason_Code visit_frame(_Unwind_Context *context, void *data) {
    Walk &walk = *static_cast<Walk *>(data);
    uintptr_t address = _Unwind_GetIP(context);
    Site site = reinterpret_cast<Site>(address); // NOLINT(performance-no-int-to-ptr)
    if ((walk.frames.count || site == walk.from) && image_holds(address))
        walk.frames.sites[walk.frames.count++] = site;
    return walk.frames.count < Frames::most - 1 ? _URC_NO_REASON : _URC_END_OF_STACK;
}

std::string quoted(const std::string &text) {
    std::string out = "\"";
    for (unsigned char byte : text.substr(0, 1000)) {
        bool special = byte < ' ' || byte > '~' || byte == '"' || byte == '\\';
        out += special ? format("\\u%04x", byte) : std::string(1, static_cast<char>(byte));
    }
    return out + '"';
}

std::string members_of(const Frames &frames) {
    std::string out = "\"frames\":[";
    for (unsigned i = 0; i < frames.count; i++)
        out += format("%s%zu", i ? "," : "", image_offset(frames.sites[i]) - 1);
    return out + ']';
}

std::string members_of(const Remark &remark, const Remark *other = nullptr) {
    std::string out = "\"text\":" + quoted(remark.text) + ',' + members_of(remark.frames);
    return other ? out + ",\"other\":{" + members_of(*other) + '}' : out;
}

size_t write_event(const char *kind, const std::string &members) {
    const char *path = getenv("PARGRADE_EVENTS");
    int file = path ? open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0644) : -1;
    if (file < 0)
        return 0;
    std::string line =
        format("{\"event\":\"%s\"%s%s}\n", kind, members.empty() ? "" : ",", members.c_str());
    ssize_t written = write(file, line.data(), line.size());
    close(file);
    return written < 0 ? 0 : static_cast<size_t>(written);
}

void write_finding(const Remark &remark, const Remark *other, const char *more) {
    fprintf(stderr, "CUDA on the CPU: %s%s%s\n", remark.text.c_str(), other ? "; " : "",
            other ? other->text.c_str() : "");
    write_event("finding", more + members_of(remark, other));
}

bool is_first(std::set<Site> &seen, const Frames &frames, size_t most) {
    std::lock_guard<std::mutex> hold(event_log().lock);
    return seen.size() < most && seen.insert(frames.count ? frames.sites[0] : nullptr).second;
}

// Exit handlers would call CUDA and MPI again.
[[noreturn]] void leave(int status) {
    flush_device_output();
    fflush(nullptr);
    _exit(status);
}

} // namespace

std::string format(const char *pattern, ...) { // NOLINT(cert-dcl50-cpp): checked as printf is
    va_list arguments;
    va_start(arguments, pattern);
    char *text = nullptr;
    int size = vasprintf(&text, pattern, arguments);
    va_end(arguments);
    if (size < 0)
        return pattern;
    std::string out(text);
    free(text);
    return out;
}

void frames_set_launch(Site launch) {
    launch_site = launch;
}

Frames frames_of(Site site) {
    Frames frames = {};
    for (Site each : {site, launch_site})
        if (image_holds(reinterpret_cast<uintptr_t>(each)))
            frames.sites[frames.count++] = each;
    return frames;
}

Frames frames_from(Site site) {
    Walk walk = {{}, site};
    _Unwind_Backtrace(visit_frame, &walk);
    if (!walk.frames.count)
        return frames_of(site);
    if (launch_site)
        walk.frames.sites[walk.frames.count++] = launch_site;
    return walk.frames;
}

void report_call(const char *name, Site site) {
    if (in_library_work())
        return;
    Log &log = event_log();
    std::lock_guard<std::mutex> hold(log.lock);
    if (!log.calls.insert(site).second)
        return;
    // Past the budget, one call without a place tells the rules that they have not seen all.
    if (log.call_bytes < call_budget)
        log.call_bytes +=
            write_event("call", "\"name\":" + quoted(name) + ',' + members_of(frames_from(site)));
    else if (log.names.insert(name).second)
        write_event("call", "\"name\":" + quoted(name));
}

bool may_warn(Site site) {
    Log &log = event_log();
    std::lock_guard<std::mutex> hold(log.lock);
    return log.warnings.size() < most_warnings && !log.warnings.count(site);
}

void report_warning(const Remark &remark, const Remark *other) {
    if (is_first(event_log().warnings, remark.frames, most_warnings))
        write_event("warning", members_of(remark, other));
}

void report_finding(const Remark &remark) {
    if (is_first(event_log().findings, remark.frames, most_findings))
        write_finding(remark, nullptr, "");
}

void report_remark(const char *kind, const Remark &remark, const Remark *other) {
    write_event(kind, members_of(remark, other));
}

void report_waiting(const Remark &remark) {
    write_event("waiting", members_of(remark));
}

void report_amount(const char *kind, bool holds) {
    write_event(kind, holds ? "\"amount\":1" : "\"amount\":0");
}

void report_resumed() {
    write_event("resumed", "");
}

void stop_on_finding(const Remark &remark, const Remark *other) {
    write_finding(remark, other, "");
    leave(finding_status);
}

void stop_on_deadlock(const Remark &remark) {
    write_finding(remark, nullptr, "\"verdict\":\"deadlock\",");
    leave(finding_status);
}

void stop_unsupported(const std::string &feature) {
    fprintf(stderr, "pargrade-unsupported: %s\n", feature.c_str());
    write_event("unsupported", "\"feature\":" + quoted(feature));
    leave(unsupported_status);
}

} // namespace pargrade_cuda
