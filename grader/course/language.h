// A toolchain's files, and what they let a task ask for. toolchain/ reads the rest of them.
#ifndef COURSE_LANGUAGE_H
#define COURSE_LANGUAGE_H

#include "course/course.h"
#include "course/document.h"

typedef struct Language {
    Nodes files;       // their roots, in the order in which they apply
    bool is_hosted;    // it has `run`: the product is a folder, and no executable
    bool takes_gpus;   // something stands under `when: gpu`
    bool prefers_gpus; // a test that names no `gpus` gets them where there are some
    Strings offers;    // what a task may list under `uses`
} Language;

bool language_load(const Language **out, Arena *arena, const Course *course, const char *name,
                   Error *error);
// Whether it has a launcher for a task that uses these, MPI aside.
bool language_starts_workers(const Language *language, const Strings *uses);

#endif
