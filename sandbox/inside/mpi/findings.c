// Reports what a rank has found by itself.
#include "mpi/checks.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { CALLS_CHECKED = 64, FINDINGS_MAX = 16 };

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

void checks_lock(void) {
    pthread_mutex_lock(&lock);
}

void checks_unlock(void) {
    pthread_mutex_unlock(&lock);
}

bool checks_are_on(void) {
    return settings_checks() && !(record->header.gaps & GAP_MESSAGES);
}

bool calls_are_in_order(void) {
    return checks_are_on() && !(record->header.gaps & GAP_ORDER);
}

bool call_is_checked(void) {
    return checks_are_on() && !(record->header.gaps & GAP_SITES) &&
           record->sites[this_thread.call->site].count <= CALLS_CHECKED;
}

const char *site_function(uint16_t site) {
    return record->names[record->sites[site].function].text;
}

Finding finding_at(uint16_t site, Severity severity, const char *format, ...) {
    Finding finding = {.severity = severity, .frames = record->sites[site].frames};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(finding.text, sizeof finding.text, format, arguments);
    va_end(arguments);
    return finding;
}

void finding_add_call(Finding *finding, uint16_t site) {
    finding->other_frames = record->sites[site].frames;
    snprintf(finding->other_text, sizeof finding->other_text, "that %s", site_function(site));
}

static bool is_new(const Finding *finding) {
    static struct {
        int count;
        Frames places[FINDINGS_MAX];
    } reported[SEVERITY_ERROR + 1];
    __auto_type known = &reported[finding->severity];
    for (int i = 0; i < known->count; i++)
        if (!memcmp(&known->places[i], &finding->frames, sizeof(Frames)))
            return false;
    if (known->count == FINDINGS_MAX)
        return false;
    known->places[known->count++] = finding->frames;
    return true;
}

static void send_finding(const Finding *finding) {
    static Text event, other; // the program's stack may be small
    event_begin(&event, severity_event(finding->severity));
    event_put_text(&event, "text", finding->text);
    event_put_frames(&event, &finding->frames);
    if (finding->other_text[0]) {
        other.size = 0;
        event_put_text(&other, "text", finding->other_text);
        event_put_frames(&other, &finding->other_frames);
        text_add(&event, ",\"other\":");
        text_add(&event, other.data);
        text_add(&event, "}");
    }
    event_send(&event);
}

void finding_report(const Finding *finding) {
    checks_lock();
    if (checks_are_on() && is_new(finding))
        send_finding(finding);
    checks_unlock();
}
