// The common calls of cuBLAS, for float and double.
#pragma once
#ifdef __NVCC__
#pragma GCC system_header
#endif

#include "cuda_bf16.h"
#include "cuda_runtime.h"

#include <math.h>
#include <stdint.h>

#define CUBLAS_API_H_
#define CUBLAS_V2_H_

#define PARGRADE_CUBLAS_STATUSES(X)                                                                \
    X(CUBLAS_STATUS_SUCCESS, 0, "success")                                                         \
    X(CUBLAS_STATUS_NOT_INITIALIZED, 1, "the library was not initialized")                         \
    X(CUBLAS_STATUS_ALLOC_FAILED, 3, "the resource allocation failed")                             \
    X(CUBLAS_STATUS_INVALID_VALUE, 7,                                                              \
      "an unsupported value or parameter was passed to the function")                              \
    X(CUBLAS_STATUS_ARCH_MISMATCH, 8,                                                              \
      "the function requires an architectural feature absent from the device")                     \
    X(CUBLAS_STATUS_MAPPING_ERROR, 11, "an access to GPU memory space failed")                     \
    X(CUBLAS_STATUS_EXECUTION_FAILED, 13, "the function failed to launch on the GPU")              \
    X(CUBLAS_STATUS_INTERNAL_ERROR, 14, "an internal operation failed")                            \
    X(CUBLAS_STATUS_NOT_SUPPORTED, 15, "the requested functionality is not supported")             \
    X(CUBLAS_STATUS_LICENSE_ERROR, 16, "the license check failed")

typedef enum { PARGRADE_CUBLAS_STATUSES(PARGRADE_ENUMERATOR) } cublasStatus_t;
typedef enum { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C } cublasOperation_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum {
    CUBLAS_DEFAULT_MATH,
    CUBLAS_TENSOR_OP_MATH,
    CUBLAS_PEDANTIC_MATH,
    CUBLAS_TF32_TENSOR_OP_MATH
} cublasMath_t;
typedef struct cublasContext *cublasHandle_t;

// Each call as X(name, what it does here, parameters, arguments).
// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define PARGRADE_CUBLAS_CALLS(X, P, p, T)                                                          \
    X(cublas##P##axpy, blas_axpy,                                                                  \
      (cublasHandle_t h, int n, const T *alpha, const T *x, int dx, T *y, int dy),                 \
      (h, n, alpha, x, dx, y, dy))                                                                 \
    X(cublas##P##scal, blas_scale, (cublasHandle_t h, int n, const T *alpha, T *x, int dx),        \
      (h, n, alpha, x, dx))                                                                        \
    X(cublas##P##copy, blas_copy, (cublasHandle_t h, int n, const T *x, int dx, T *y, int dy),     \
      (h, n, x, dx, y, dy))                                                                        \
    X(cublas##P##dot, blas_dot,                                                                    \
      (cublasHandle_t h, int n, const T *x, int dx, const T *y, int dy, T *out),                   \
      (h, n, x, dx, y, dy, out))                                                                   \
    X(cublas##P##nrm2, blas_norm, (cublasHandle_t h, int n, const T *x, int dx, T *out),           \
      (h, n, x, dx, out, 2))                                                                       \
    X(cublas##P##asum, blas_norm, (cublasHandle_t h, int n, const T *x, int dx, T *out),           \
      (h, n, x, dx, out, 1))                                                                       \
    X(cublasI##p##amax, blas_extreme, (cublasHandle_t h, int n, const T *x, int dx, int *out),     \
      (h, n, x, dx, out, 1))                                                                       \
    X(cublasI##p##amin, blas_extreme, (cublasHandle_t h, int n, const T *x, int dx, int *out),     \
      (h, n, x, dx, out, -1))                                                                      \
    X(cublas##P##gemv, blas_gemv,                                                                  \
      (cublasHandle_t h, cublasOperation_t op, int m, int n, const T *alpha, const T *a, int lda,  \
       const T *x, int dx, const T *beta, T *y, int dy),                                           \
      (h, op, m, n, alpha, a, lda, x, dx, beta, y, dy))                                            \
    X(cublas##P##ger, blas_ger,                                                                    \
      (cublasHandle_t h, int m, int n, const T *alpha, const T *x, int dx, const T *y, int dy,     \
       T *a, int lda),                                                                             \
      (h, m, n, alpha, x, dx, y, dy, a, lda))                                                      \
    X(cublas##P##geam, blas_geam,                                                                  \
      (cublasHandle_t h, cublasOperation_t opa, cublasOperation_t opb, int m, int n,               \
       const T *alpha, const T *a, int lda, const T *beta, const T *b, int ldb, T *c, int ldc),    \
      (h, opa, opb, m, n, alpha, a, lda, beta, b, ldb, c, ldc))                                    \
    X(cublas##P##gemm, blas_gemm,                                                                  \
      (cublasHandle_t h, cublasOperation_t opa, cublasOperation_t opb, int m, int n, int k,        \
       const T *alpha, const T *a, int lda, const T *b, int ldb, const T *beta, T *c, int ldc),    \
      (h, opa, opb, m, n, k, alpha, a, lda, 0, b, ldb, 0, beta, c, ldc, 0, 1))                     \
    X(cublas##P##gemmStridedBatched, blas_gemm,                                                    \
      (cublasHandle_t h, cublasOperation_t opa, cublasOperation_t opb, int m, int n, int k,        \
       const T *alpha, const T *a, int lda, long long da, const T *b, int ldb, long long db,       \
       const T *beta, T *c, int ldc, long long dc, int count),                                     \
      (h, opa, opb, m, n, k, alpha, a, lda, da, b, ldb, db, beta, c, ldc, dc, count))
// NOLINTEND(bugprone-macro-parentheses)

#ifdef __cplusplus
extern "C" {
#endif

cublasStatus_t cublasCreate(cublasHandle_t *out);
cublasStatus_t cublasDestroy(cublasHandle_t handle);
cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream);
cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode);
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode);
const char *cublasGetStatusString(cublasStatus_t status);
cublasStatus_t cublasSetVector(int n, int size, const void *from, int from_step, void *to,
                               int to_step);
cublasStatus_t cublasGetVector(int n, int size, const void *from, int from_step, void *to,
                               int to_step);
cublasStatus_t cublasSetMatrix(int rows, int columns, int size, const void *from, int from_lead,
                               void *to, int to_lead);
cublasStatus_t cublasGetMatrix(int rows, int columns, int size, const void *from, int from_lead,
                               void *to, int to_lead);

#define PARGRADE_CUBLAS_DECLARE(name, work, parameters, arguments) cublasStatus_t name parameters;
PARGRADE_CUBLAS_CALLS(PARGRADE_CUBLAS_DECLARE, S, s, float)
PARGRADE_CUBLAS_CALLS(PARGRADE_CUBLAS_DECLARE, D, d, double)

#ifdef __cplusplus
}
#endif
