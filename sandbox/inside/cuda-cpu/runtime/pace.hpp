// Tells a run that is long only because it is emulated from one that is stuck.
#pragma once

#include "../include/pargrade/entry.hpp"

namespace pargrade_cuda {

// Lives while a grid runs.
struct PacedGrid {
    PacedGrid(const char *kernel, dim3 grid);
    ~PacedGrid();
    PacedGrid(const PacedGrid &) = delete;
};

// Lives while the CPU moves or fills bytes in a GPU's place.
class PacedBytes {
public:
    explicit PacedBytes(size_t size);
    ~PacedBytes();
    PacedBytes(const PacedBytes &) = delete;

private:
    bool counts;
};

// In seconds; 0 if there is none.
double time_limit();
void pace_block_ended();
// Whether the calling thread has a LibraryWork.
bool in_library_work();

} // namespace pargrade_cuda
