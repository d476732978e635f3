// A download from Canvas or Moodle, or a folder of folders, sorted into hand-ins.
#ifndef DOWNLOAD_DOWNLOAD_H
#define DOWNLOAD_DOWNLOAD_H

#include "roster/roster.h"
#include "source/extract.h"
#include "source/upload.h"

typedef enum { LAYOUT_FOLDERS, LAYOUT_CANVAS, LAYOUT_MOODLE } Layout;

typedef struct {
    const char *key;   // "123", "Participant 7" or a folder's name; the id if there is no roster
    const char *name;  // of the student or the group; "" for a folder
    const char *label; // as the download's file names start
    Upload upload;     // empty if there is only a text or a link
    Strings numbers;   // Canvas's, for each of the upload's files
    bool late;         // Canvas says so
    bool loose;        // one file beside the folders, which may be no hand-in at all
    const Casualty *casualty;
    // Matching adds these.
    const Student *owner;  // or any member of the team; NULL for nobody
    const char *submitted; // the worksheet's time as it is written, or NULL
    bool of_group;         // it bears a group's name
    bool has_other_name;   // than its owner, who is in no team
} Delivery;

typedef struct {
    Layout layout;
    VEC(Delivery) deliveries;
    Strings strays;      // what belongs to none of them, safe to show
    bool members_copies; // matching found a group's work once for each member
} Download;

typedef struct {
    const char *path;
    const char *scratch;   // an empty folder, which an archive is unpacked into
    const Strings *wanted; // the names of the files that the task asks for
    const Roster *roster;  // settles a name that can be read in two ways
} DownloadRequest;

// A download without any hand-in is an input error.
bool download_open(Download *out, Arena *arena, const DownloadRequest *request, Error *error);
// Takes Canvas's suffixes off the names of files that were uploaded again.
void delivery_restore_names(Delivery *delivery, Arena *arena);

#endif
