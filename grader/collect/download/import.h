// Stores a download's hand-ins as snapshots, and records them for their students.
#ifndef DOWNLOAD_IMPORT_H
#define DOWNLOAD_IMPORT_H

#include "course/course.h"
#include "download/download.h"
#include "download/moodle_status.h"
#include "model/decision.h"
#include "store/records.h"

// A member's location names their hand-in after this and a colon, or is this if they have none.
#define DOWNLOAD_LOCATION "download"

// What the worksheet means for one student.
typedef struct {
    bool listed; // it has a row for them
    MoodleStatus status;
    const char *late_doubt; // why work that came after `costly_after` may yet be on time; or NULL
    int64_t costly_after;
} Standing;

typedef struct {
    const Course *course;
    const char *task;
    Store *store;
    const Roster *roster; // the class's members are its students, in the same order
    Download download;
    bool owners_are_sure; // a hand-in without one is nobody's in the class
    int64_t downloaded;   // as staff state it; 0 if they do not
    Standing *standings;  // for each student
    Decisions extensions; // the worksheet's that are still to be recorded
} Import;

// Sets each member's location. One who is not in the download keeps the one in `stored`.
bool import_locate(Class *class, Arena *arena, const Import *import, const Class *stored,
                   Error *error);

typedef struct {
    FetchRecord record;
    bool is_new;      // else there is nothing to add
    bool undated;     // new work, of which only the time of this call is known
    bool stale_sheet; // its files have changed, but not its time in the worksheet
} Arrival;

// Makes the snapshots, and records nothing yet. There is an arrival for each member.
bool import_gather(Arrival **out, Arena *arena, const Import *import, const Class *class,
                   Error *error);
bool import_record(const Import *import, const Class *class, const Arrival *arrivals, Error *error);

#endif
