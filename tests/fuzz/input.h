// One input of a fuzz target.
#ifndef TESTS_FUZZ_INPUT_H
#define TESTS_FUZZ_INPUT_H

#include "base/error.h"
#include "base/vec.h"

#include <stdint.h>

typedef struct {
    Arena arena;
    Error error;
    Bytes rest;
} Input;

// Each target has this one.
void fuzz(Input *input);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// 0 when nothing is left.
uint8_t input_byte(Input *input);
// Up to the next form feed, or the end. A NUL follows it.
Bytes input_piece(Input *input);
// The path of `name` in a folder that lasts as long as the process.
const char *input_path(Input *input, const char *name);
const char *input_file(Input *input, const char *name, Bytes content);

// These abort, which is how a fuzzer learns of a fault.
void insist(bool holds, const char *what);
void insist_safe_to_show(const char *text_or_null);

#endif
