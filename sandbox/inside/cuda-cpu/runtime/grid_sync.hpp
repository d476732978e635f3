// Blocks that wait for their whole grid.
#pragma once

namespace pargrade_cuda {

// Sets the block that has just run aside, if it has stopped at the grid's barrier.
void grid_park_block();
// Runs those blocks on to their ends, once every block has been started.
void grid_finish_parked();

} // namespace pargrade_cuda
