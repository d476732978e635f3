// One student's stored result with what its evidence adds, from which their pages are made.
#ifndef PAGES_DOSSIER_H
#define PAGES_DOSSIER_H

#include "pages/edition.h"
#include "splice/own_text.h"

typedef struct {
    const Run *run; // as the task has it now; NULL if it is gone
    bool withheld;  // from the student
    Html detail, plots;
    bool has_both_sides;       // the detail shows what was expected and what came
    double seconds, yardstick; // of a run that was timed for speed marks; else 0
    double serial;             // likewise, if it was set against a serial program
} Exhibit;

typedef struct {
    Arena arena;
    const Edition *edition;
    const Member *member;
    json_t *result;
    bool released;         // hidden tests are open to this student
    VEC(Exhibit) exhibits; // one for each run
    Excerpts sources;
    bool sources_lost; // the snapshot cannot be read
} Dossier;

bool dossier_open(Dossier *out, const Edition *edition, const Member *member, Error *error);
// Only what the class's pages use: no details or plots, and sources only if something failed.
bool dossier_open_briefly(Dossier *out, const Edition *edition, const Member *member, Error *error);
void dossier_dispose(Dossier *dossier);

#endif
