#include "pages/report.h"

#include "pages/class_page.h"
#include "pages/press.h"

static bool survey_student(size_t *released, Overview *overview, const Member *member,
                           Error *error) {
    SCOPED(dossier_dispose) Dossier dossier = {0};
    if (!dossier_open_briefly(&dossier, overview->edition, member, error))
        return false;
    overview_add(overview, &dossier);
    *released += dossier.released;
    return true;
}

// The index comes last, so that none of its links leads nowhere.
static bool write_class(Shelf *shelf, Overview *overview, Error *error) {
    SCOPED(buf_dispose) Buf board = {0};
    SCOPED(buf_dispose) Buf index = {0};
    if (leaderboard_is_public(&overview->board)) {
        leaderboard_render(&board, &overview->board);
        if (!shelf_put(shelf, REPORT_LEADERBOARD, &board, error))
            return false;
    }
    class_page_render(&index, overview);
    return shelf_put(shelf, REPORT_INDEX, &index, error);
}

bool report_write(ReportSummary *out, Store *store, const Task *task, const char *folder,
                  Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(edition_dispose) Edition edition = {0};
    Shelf shelf;
    size_t released = 0;
    if (!edition_open(&edition, store, task, error) ||
        !shelf_open(&shelf, &arena, folder, task->name, error))
        return false;
    SCOPED(press_dispose) Press press = press_start(&shelf, &edition);
    SCOPED(overview_dispose) Overview overview = overview_start(&arena, &edition);
    VEC_EACH (member, &edition.class.members)
        if (!survey_student(&released, &overview, member, error))
            return false;
    *out = (ReportSummary){edition.class.members.count, overview.unsettled, released,
                           leaderboard_is_public(&overview.board)};
    return press_finish(&press, error) && write_class(&shelf, &overview, error) &&
           shelf_clear_the_rest(&shelf, error);
}
