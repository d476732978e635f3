// Decides which files the compiler sees: answers, supplied files, further files, then includes.
#ifndef SPLICE_GATHER_H
#define SPLICE_GATHER_H

#include "splice/layout.h"

// With no answers in `found`, the submit files are empty.
bool gather_files(Layout *out, HandInFiles *hand_in, const FoundAnswers *found, Error *error);
// A report or a picture may be asked for beside the code.
bool submit_is_text(const Task *task, const SubmitFile *submit);

#endif
