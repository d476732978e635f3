// The code of a counted program, from what objdump prints of it. Private to this folder.
#ifndef EXECUTE_LISTING_H
#define EXECUTE_LISTING_H

#include "base/vec.h"
#include "count/sites.h"

typedef enum {
    INSTRUCTION_OTHER,
    INSTRUCTION_PADDING,
    INSTRUCTION_HOOK, // the call with which a block begins
    INSTRUCTION_CALL,
    INSTRUCTION_BRANCH, // goes to `target`, or on
    INSTRUCTION_END,    // never goes on to the next
    INSTRUCTION_LOOK,   // loads or compares, so that a repetition would do the same
} InstructionKind;

typedef struct {
    uint32_t address, next, target;
    InstructionKind kind;
    bool is_atomic, starts_function;
    bool is_output;  // a call that prints or communicates, which no optimiser leaves out
    uint16_t work;   // more than 1 for a call of a library's function that computes
    CodeStore store; // has a base or an index only if it stores outside the stack's frame

    uint32_t place; // the first address of the student's line that it is on, or 0
    bool is_in_foot;
} Instruction;

typedef VEC(Instruction) Instructions;

// Only the functions that call the hook. Knows x86-64 and aarch64.
Instructions listing_read(Arena *arena, Bytes listing);

#endif
