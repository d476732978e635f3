// Tells a host loop that launches for ever from one that is long only because it is emulated.
#pragma once

namespace pargrade_cuda {

// Comes first in each launch, while the registers and the stack are still the program's.
void loop_note_launch(const void *stack_bottom);
// Whether the program has come back to where it was, or has made more launches than a GPU could in
// time. Any thread may ask.
bool loop_is_endless(double time_limit);

} // namespace pargrade_cuda
