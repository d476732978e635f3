// Notices data that is placed by the order in which it arrives, which may well be what is meant.
#include "mpi/checks.h"

void wildcard_note_sender(const Transfer *receive, int peer) {
    static struct {
        const void *start;
        int peer;
        uint16_t site;
    } last;
    uint16_t site = receive->operation.site;
    bool is_misplaced = last.start && last.site == site && peer < last.peer &&
                        (uintptr_t)receive->data.start > (uintptr_t)last.start;
    if (is_misplaced && calls_are_in_order())
        finding_report((Finding[]){finding_at(
            site, SEVERITY_HINT,
            "this %s from any rank put rank %d's data before rank %d's, since it came first; name "
            "the source, or place the data by status.MPI_SOURCE",
            site_function(site), last.peer, peer)});
    last.start = receive->data.start;
    last.peer = peer;
    last.site = site;
}
