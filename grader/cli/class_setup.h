// All that must stand before a class is graded: the task, the roster, the task's lock, the plan
// and the masks. Private to this folder.
#ifndef CLI_CLASS_SETUP_H
#define CLI_CLASS_SETUP_H

#include "cli/from_download.h"

extern const Option option_roster;

// Starts as {.lock = -1}, and must not move once it is open.
typedef struct {
    Runner runner;
    Class class; // no pass is begun for it yet
    FromDownload from;
    Plan *plan;
    int lock;
} ClassSetup;

// Reads the course, the task and the roster anew. Waits while another process grades the task.
bool class_setup_open(ClassSetup *out, Call *call, const char *name, Error *error);
// The same, for a task and a class that have been read already.
bool class_setup_open_for(ClassSetup *out, Call *call, const Task *task, const Class *class,
                          Error *error);
// Stores the class, and where its work comes from.
bool class_setup_begin_pass(ClassSetup *setup, Error *error);
// Fetches the repositories, or records the download.
bool class_setup_collect(ClassSetup *setup, const ProgressSink *sink, Error *error);
void class_setup_dispose(ClassSetup *setup);

#endif
