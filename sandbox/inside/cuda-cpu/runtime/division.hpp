#pragma once

namespace pargrade_cuda {

// From now on a kernel's integer division by zero gives -1 and a warning. A GPU does not trap.
void catch_division_by_zero();

} // namespace pargrade_cuda
