// Where the program and its libraries lie in memory.
#pragma once

#include <cstddef>
#include <cstdint>

namespace pargrade_cuda {

// Whether an address is in the main executable.
bool image_holds(uintptr_t address);
// An address in the main executable, as addr2line takes it.
size_t image_offset(const void *address);

// Literals, constant tables and vtables: what nvcc would have copied to the GPU by itself.
bool image_is_constant(uintptr_t address);

} // namespace pargrade_cuda
