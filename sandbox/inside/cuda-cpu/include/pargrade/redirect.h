// Comes before every unit. The compiler's instrumentation leaves these three to the library.
#pragma redefine_extname memcpy pargrade_cuda_memcpy
#pragma redefine_extname memmove pargrade_cuda_memmove
#pragma redefine_extname memset pargrade_cuda_memset
