// Source in the %%cu, %%cuda and %%writefile cells of Jupyter notebooks.
#ifndef SPLICE_NOTEBOOK_H
#define SPLICE_NOTEBOOK_H

#include "splice/hand_in_files.h"

bool is_notebook(const char *path);
// Adds the files that the notebooks' cells stand for to the hand-in. If no cell writes the first
// submit file by name, every cell that may be meant takes that name.
bool notebooks_open(HandInFiles *hand_in, const StudentFiles *notebooks, Error *error);

#endif
