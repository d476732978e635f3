// Shared by the sample programs.
#pragma once

#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        int status_ = (call);                                                                      \
        if (status_) {                                                                             \
            printf("line %d: status %d\n", __LINE__, status_);                                     \
            exit(1);                                                                               \
        }                                                                                          \
    } while (0)

template <class T> T *managed(size_t count) {
    T *values;
    CHECK(cudaMallocManaged(&values, count * sizeof(T)));
    for (size_t i = 0; i < count; i++)
        values[i] = T();
    return values;
}

inline void finish() {
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
}

inline void show(const char *label, const int *values, int count) {
    printf("%s:", label);
    for (int i = 0; i < count; i++)
        printf(" %d", values[i]);
    printf("\n");
}

// Depends on every value and on its place.
template <class T> unsigned digest(const T *values, size_t count) {
    unsigned sum = 0;
    for (size_t i = 0; i < count; i++)
        sum = sum * 31 + (unsigned)(long long)values[i];
    return sum;
}
