// What staff have written on a hand-in, and the deductions that they reuse.
#ifndef MODEL_COMMENT_H
#define MODEL_COMMENT_H

#include "base/vec.h"

#include <stdint.h>

typedef struct {
    int64_t decision, at;
    const char *by;    // NULL in a student's view
    const char *place; // "answer.c:12"; NULL for the whole hand-in
    const char *quote; // the text of that line, or NULL
    const char *text;
    double points;        // that it takes off, as far as there are any
    const char *item;     // of the rubric, whose mark they come from; or NULL
    int64_t deduction;    // the number of the reusable one that it stands for, or 0
    const char *snapshot; // that it was made on
    bool is_earlier;      // that is another version than the one shown
    bool is_repeat;       // another comment carries the points of its deduction
} Comment;

typedef VEC(Comment) Comments;

// A reusable deduction, as it was last edited.
typedef struct {
    int64_t number, edit; // of the decisions that made it, and that last changed it
    const char *text, *item, *by;
    double points;
} Deduction;

typedef VEC(Deduction) Deductions;

#endif
