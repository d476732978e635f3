// The outbox is the difference between the grades as they are now and the last delivery to each
// cell of the gradebook. No older score waits anywhere, so none can overtake a newer one, and one
// that has come to be held is not sent.
#ifndef APP_PLATFORM_OUTBOX_H
#define APP_PLATFORM_OUTBOX_H

#include "app/class/graded.h"
#include "app/lti.h"
#include "platform/services.h"
#include "store/platform.h"

typedef struct {
    ScoreStanding standing;
    bool has_score;
    bool has_grounds; // there is a hand-in, or staff have set the score
    SentScore score;
    Delivery last;
} GradebookCell;

bool outbox_read_cell(GradebookCell *out, Arena *arena, const GradedTask *graded,
                      const PlatformColumn *column, const Member *member, Error *error);

typedef struct {
    size_t arrived, failed;
    int64_t next_try;    // the earliest, or 0
    double waited;       // for the platform and the disk, in seconds
    const char *trouble; // the last; it lives in the arena
} SendingRound;

// Sends what is due. It stops early if the platform is unwell. False is a fault of the store.
bool outbox_send(SendingRound *round, Arena *arena, Services *services, const GradedTask *graded,
                 const PlatformColumn *column, Error *error);

#endif
