// Where this machine keeps what a CUDA program needs beside nvcc. Private to this folder.
#ifndef TOOLCHAIN_CUDA_H
#define TOOLCHAIN_CUDA_H

#include "toolchain/toolchain.h"
#include "toolchain/variables.h"

// Sets {gpu_arch}, {cuda_include}, {cuda_lib}, {cuda_library_path}, {cupti} and
// {kernel_exclude}, adds the mounts that they need, or sets the toolchain's problem.
void cuda_fit(Toolchain *toolchain, Variables *variables, Hasher *versions, Machine *machine,
              bool needs_toolkit);
// Adds the version of each nvcc that the emulator may ask what is a compile error.
void cuda_hash_judges(Hasher *hasher, const Toolchain *toolchain, Machine *machine);

#endif
