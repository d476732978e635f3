// Programs include this out of habit. The driver API that it stands for is not emulated.
#include "cuda_runtime.h"

#define CUDA_VERSION CUDART_VERSION
