// What a rank can know of how far the others have got.
#include "mpi/checks.h"

// MPI_Init is the first collective.
Clock rank_clock = {.era = COMMUNICATOR_WORLD, .is_quiet = true};

void clock_note_news(void) {
    rank_clock.news++;
    rank_clock.is_quiet = false;
}

void clock_start_era(const Operation *collective) {
    rank_clock.news++;
    rank_clock.era = hash_mix(collective->communicator, collective->number);
    rank_clock.is_quiet = collective->communicator != COMMUNICATOR_UNKNOWN;
}
