// printf, malloc and assert, as kernels have them.
#pragma once

namespace pargrade_cuda {

// What kernels print appears only when the host waits for them.
void flush_device_output();

} // namespace pargrade_cuda
