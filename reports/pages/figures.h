// What a run's evidence shows. Each adds nothing where there is nothing to show.
#ifndef PAGES_FIGURES_H
#define PAGES_FIGURES_H

#include "judge/verdict.h"
#include "pages/edition.h"

typedef struct {
    Arena *arena;
    const Edition *edition;
    const Run *run; // NULL if the task no longer has it
    const char *label;
    Verdict verdict;
    const Evidence *evidence;
    Provenance provenance;
} Scene;

static inline const json_t *scene_ranks(const Scene *scene) {
    return json_object_get(scene->evidence->facts, "ranks");
}

// Expected and actual, side by side. False if the store fails.
bool add_comparison(bool *shown, Html *html, const Scene *scene, Error *error);
// Who waits for whom.
void add_waits(Html *html, const Scene *scene);
// Who sent how much to whom.
void add_traffic(Html *html, const Scene *scene);
// What each rank printed, and how it ended.
void add_output(Html *html, const Scene *scene);
// Those that the test declares.
void add_plots(Html *html, const Scene *scene);

#endif
