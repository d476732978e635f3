// The common calls of cuBLAS, on small whole numbers.
#include "common.h"
#include <cublas_v2.h>

void print(const char *label, const float *values, int count) {
    finish();
    printf("%s:", label);
    for (int i = 0; i < count; i++)
        printf(" %g", values[i]);
    printf("\n");
}

int main() {
    float host[] = {1, 2, 3, 4, 5, -9, 7, 8}, one = 1, two = 2, zero = 0, results[3];
    float *a = managed<float>(8), *c = managed<float>(9);
    int place;
    cublasHandle_t handle;
    CHECK(cublasCreate(&handle) || cublasSetVector(8, sizeof(float), host, 1, a, 1));
    CHECK(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_T, 3, 3, 2, &one, a, 4, a + 1, 4, &zero, c, 3));
    print("gemm", c, 9);
    CHECK(cublasSgemv(handle, CUBLAS_OP_T, 3, 2, &two, a, 4, a, 2, &one, c, 3));
    print("gemv", c, 9);
    CHECK(cublasSgeam(handle, CUBLAS_OP_T, CUBLAS_OP_N, 2, 4, &one, a, 4, &two, a, 2, c, 2));
    print("geam", c, 9);
    CHECK(cublasSger(handle, 2, 3, &one, a, 1, a + 2, 2, c, 3));
    CHECK(cublasSaxpy(handle, 4, &two, a, 2, c, 1) || cublasSscal(handle, 3, &two, c, 4));
    print("ger, axpy and scal", c, 9);
    CHECK(cublasSdot(handle, 4, a, 1, a + 4, 1, results) || cublasSasum(handle, 8, a, 1, results + 1));
    CHECK(cublasSnrm2(handle, 2, a + 2, 1, results + 2) || cublasIsamax(handle, 8, a, 1, &place));
    print("dot, asum and nrm2", results, 3);
    printf("amax: %d\n", place);
    CHECK(cublasDestroy(handle));
}
