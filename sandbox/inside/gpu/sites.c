#include "gpu/observer.h"

#include <string.h>

// So many sites leave room in the events' file for a finding.
enum { SITES_MAX = 500, SLOTS = 1024 };

enum { AS_ITSELF = 1, AS_LAUNCH = 2 };

static Site sites[SLOTS], nowhere;
static unsigned site_count;

Site *site_here(const Function *function) {
    Frames frames;
    frames_collect(&frames);
    uint32_t slot = 0;
    for (uint32_t i = 0; i < frames.count; i++)
        slot = (slot * 31 + frames.addresses[i]) % SLOTS;
    observer_lock();
    while (sites[slot].function && (sites[slot].function != function ||
                                    memcmp(&sites[slot].frames, &frames, sizeof frames) != 0))
        slot = (slot + 1) % SLOTS;
    Site *site = &sites[slot];
    if (!site->function && site_count < SITES_MAX) {
        *site = (Site){.frames = frames, .function = function};
        site_count++;
    }
    site = site->function ? site : &nowhere;
    observer_unlock();
    return site;
}

void site_report(Site *site, Function *function, const char *name) {
    unsigned as = name == function->name ? AS_ITSELF : AS_LAUNCH;
    observer_lock();
    unsigned *reported = site == &nowhere ? &function->reported_without_site : &site->reported;
    bool is_new = !(*reported & as);
    *reported |= as;
    observer_unlock();
    if (!is_new)
        return;
    Text event;
    event_begin(&event, "call");
    event_put_text(&event, "name", name);
    event_put_frames(&event, &site->frames);
    event_send(&event);
}

void report(const char *kind, const Site *site, const char *text) {
    Text event;
    event_begin(&event, kind);
    event_put_text(&event, "text", text);
    if (site)
        event_put_frames(&event, &site->frames);
    event_send(&event);
}
