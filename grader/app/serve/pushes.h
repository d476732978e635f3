// Enters each new answer in a repository among its student's submissions, so that it is graded as
// promptly as what is sent to the server, and shown beside that. The grade does not depend on it.
#ifndef APP_SERVE_PUSHES_H
#define APP_SERVE_PUSHES_H

#include "app/class/graded.h"

// `*seen` is the number of the last fetch that was gone through; with 0, all that are not graded.
bool pushes_enter(int64_t *seen, const GradedTask *graded, Error *error);

#endif
