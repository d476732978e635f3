#include "judge/judge.h"

Digest judge_standard_digest(const Expectation *expectation, Bytes expected) {
    const MatchOptions *options = &expectation->options;
    const int64_t numbers[] = {expectation->kind,     expectation->rank,
                               options->literal,      expectation->standard_error,
                               options->any_order,    options->ignore_case,
                               options->group_by_rank};
    Hasher hasher = hasher_start();
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        hasher_add_number(&hasher, numbers[i]);
    hasher_add(&hasher, (Bytes){(const char *)&options->tolerance, sizeof options->tolerance});
    hasher_add_strings(&hasher, &options->ignore_lines);
    hasher_add_text(&hasher, options->separator);
    hasher_add_text(&hasher, expectation->file);
    hasher_add(&hasher, expected);
    return hasher_finish(&hasher);
}
