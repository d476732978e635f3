// Makes a YAML file as people and programs save it into one that libyaml reads. Private to this
// module.
#ifndef COURSE_TIDY_H
#define COURSE_TIDY_H

#include "base/buf.h"

// Fills an empty buffer with UTF-8. Every line keeps its number.
void tidy_yaml(Buf *out, Bytes saved);

#endif
