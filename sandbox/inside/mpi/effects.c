// Notes calls that move nothing between ranks, which do not meet a test's `require`.
#include "mpi/state.h"

static bool is_another(int peer, int own) {
    return peer != MPI_PROC_NULL && peer != own;
}

static bool moves_data(const Movement *movement) {
    int between_groups = 0, size = 1, own = 0;
    PMPI_Comm_test_inter(movement->comm, &between_groups);
    PMPI_Comm_size(movement->comm, &size);
    PMPI_Comm_rank(movement->comm, &own);
    if (between_groups)
        return true;
    // What a root moves shows in the other ranks' calls.
    if (size == 1 || movement->root == own ||
        !(is_another(movement->to, own) || is_another(movement->from, own)))
        return false;
    for (int rank = 0; movement->counts && rank < size; rank++)
        if (movement->counts[rank])
            return true;
    return movement->has_items;
}

void effect_note(const Movement *movement) {
    RecordSite *site = &record->sites[this_thread.call->site];
    if (site->idle_count + 1 == site->count && !moves_data(movement))
        site->idle_count++;
}
