// Turns what a run left in its sandbox into evidence. Private to this folder.
#ifndef EXECUTE_OBSERVE_H
#define EXECUTE_OBSERVE_H

#include "execute/supervise.h"

bool observe(Evidence *out, Box *box, const RunOrder *order, const SandboxOutcome *outcome,
             const Supervisor *supervisor, Error *error);

// The files that the program wrote.
void observe_files(Evidence *out, Box *box, const RunOrder *order);
// Whether each of the files was kept, or is known not to exist.
bool observed_files_cover(const Evidence *evidence, const Strings *wanted);

// Gives a rank the "events" that the libraries beside it wrote, reduced to the fields that we know,
// and "events_cut" if there was no room for all.
void observe_events(json_t *rank, Box *box, const RunOrder *order, int number);
// Notes the limit that refused something to a run that then failed. False if it was the machine's.
bool observe_refusals(json_t *facts, const Box *box, const RunOrder *order, Error *error);
// Adds "count", if the run is a counted one.
void observe_count(json_t *facts, Box *box, const RunOrder *order);
// Adds what ASan or UBSan printed, as a finding.
void observe_sanitizer(json_t *events, Arena *arena, Bytes standard_error);
// Adds the exception that ended a Python or Java rank, or the line that it was on, to its events.
void observe_trace(json_t *rank, Arena *arena, const RunOrder *order, Bytes standard_error);
// Adds what compute-sanitizer logged to the rank's events.
void observe_gpu_sanitizer(json_t *rank, Arena *arena, const Executable *program, Bytes log);
// Gives a call that went through cuda_runtime.h, such as cudaMallocHost, the name that was written.
void observe_spelling(json_t *facts, Box *box);

// In every object below `facts`, replaces "frames" by "where" (for people: "answer.c:12", or
// "answer.c:12 (in head.c:3)"), "by" ("student" or "scaffold") and "file" of the innermost code,
// and "students_line" if there is one. Clears the sandbox to make room.
bool locate_frames(json_t *facts, Box *box, const Executable *program, Error *error);

#endif
