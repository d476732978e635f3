// The files of the hand-in that a result is about. Private to this folder.
#ifndef CLI_FILE_LIST_H
#define CLI_FILE_LIST_H

#include "reports/terminal.h"
#include "store/store.h"

// Under `heading`, one line for each file.
bool write_file_list(const Terminal *terminal, const char *heading, const Store *store,
                     const json_t *result, Error *error);

#endif
