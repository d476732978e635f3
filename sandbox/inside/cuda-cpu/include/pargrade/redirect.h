// Comes before every unit. The compiler's instrumentation leaves these three to the library.
#pragma redefine_extname memcpy pargrade_cuda_memcpy
#pragma redefine_extname memmove pargrade_cuda_memmove
#pragma redefine_extname memset pargrade_cuda_memset

// What code that needs a feature which is not emulated is replaced by.
#ifdef __cplusplus
extern "C"
#endif
    __attribute__((noreturn)) void
    pargrade_cuda_unsupported(const char *feature);

#ifdef PARGRADE_UNCHECKED
#ifdef __cplusplus
extern "C"
#endif
    __attribute__((weak)) const char pargrade_cuda_unchecked = 1;
#endif
