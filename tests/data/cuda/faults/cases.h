// Each faulty program holds many cases, and runs the one that its argument names.
//
// A comment "// CASE: text" marks the line that the finding of CASE names, and a part of its text.
// "// CASE, other" marks the second line that it names. Other words after the comma say that it is
// a warning, a deadlock, unsupported, or a finding after which the program goes on. A comment on a
// line of its own stands for the next line of code.
#pragma once

#include <stdio.h>
#include <string.h>

#define CASE(name) if (!strcmp(argv[1], #name))

template <class T> T *zeros(size_t count) {
    T *values;
    cudaMalloc(&values, count * sizeof(T));
    cudaMemset(values, 0, count * sizeof(T));
    return values;
}
