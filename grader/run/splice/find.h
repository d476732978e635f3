// Finds the submit files in a hand-in.
#ifndef SPLICE_FIND_H
#define SPLICE_FIND_H

#include "splice/hand_in_files.h"

typedef struct {
    StudentFiles answers; // one for each submit file, in order
    const char *base;     // the folder that submit names and `also` patterns are relative to
    bool is_picked;       // the staff named the file
    const char *folder;   // where the build runs
} FoundAnswers;

// Refuses the hand-in if a file is missing or in doubt. False is our fault.
bool find_answers(FoundAnswers *out, HandInFiles *hand_in, const char *within, Error *error);

#endif
