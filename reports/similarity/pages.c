#include "similarity/output.h"

#include "base/vec.h"
#include "html/page.h"
#include "pages/report_folder.h"
#include "parts/parts.h"
#include "similarity/pair_page.h"

typedef struct {
    const Ranking *ranking;
    bool as_parts;
    Theme theme;
    ReportFolder report_folder;
} RankingPages;

static const char *page_of(Arena *arena, const Pair *pair) {
    return arena_format(arena, REPORT_STAFF "/%s+%s.html", work_stem(arena, pair->works[0]),
                        work_stem(arena, pair->works[1]));
}

static bool put(RankingPages *pages, const char *name, const Page *page, Error *error) {
    SCOPED(buf_dispose) Buf text = {0};
    if (pages->as_parts)
        buf_add(&text, buf_bytes(&page->body->markup));
    else
        page_render(&text, &pages->theme, page);
    return report_folder_put(&pages->report_folder, name, &text, error);
}

static bool put_pair(RankingPages *pages, const Pair *pair, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(html_dispose) Html body = {0};
    Alignment alignment;
    if (!alignment_find(&alignment, &arena, pages->ranking, pair, error))
        return false;
    (pages->as_parts ? pair_part_write : pair_page_write)(&body, &arena, pages->ranking, pair,
                                                          &alignment);
    const char *title = arena_format(&arena, "%s and %s", pair->works[0]->id, pair->works[1]->id);
    return put(pages, page_of(&arena, pair), &(Page){title, &body, false}, error);
}

static void add_pair(Html *html, Arena *arena, const Pair *pair, size_t rank) {
    html_add(html,
             "\n<tr><td class=\"num wide\">%zu<td class=\"num\" data-value=\"%d\"><a "
             "href=\"%s\"><b>%d%%</b></a>",
             rank, pair->percent, page_of(arena, pair), pair->percent);
    for (int side = 0; side < 2; side++) {
        const char *label = work_label(arena, pair->works[side]);
        html_add(html, "<td>%s <span class=\"muted\">%s · %d%%</span>", label,
                 pair->works[side]->name, pair->percents[side]);
    }
    html_add(html,
             "<td class=\"num wide\" data-value=\"%zu\">%zu<td class=\"remarks\">%s"
             "<td class=\"num wide\"><a href=\"%s\">side by side</a>",
             pair->prints, pair->prints, pair_remark(arena, pair), page_of(arena, pair));
}

static void add_pairs(Html *html, Arena *arena, const Ranking *ranking) {
    if (!ranking->pairs.count) {
        html_add(html, "<p>No two hand-ins have a passage in common.</p>");
        return;
    }
    html_add(html,
             "<p class=\"muted\">Beside each name is the share of that hand-in's own code "
             "that the other has too; rare code weighs more. The score is the greater, or more if "
             "both are unusually long.</p>"
             "<div data-filters=\"pairs\" hidden><input type=\"search\" "
             "aria-label=\"Search the pairs\" placeholder=\"Search\"><output></output></div>");
    begin_table(html, "Pairs");
    html_add(html, "<table id=\"pairs\" data-sortable><thead><tr><th class=\"num place wide\">#"
                   "<th class=\"num\">score<th>first<th>second<th class=\"num wide\">fingerprints"
                   "<th>remarks<th class=\"num wide\">page</thead><tbody>");
    for (size_t i = 0; i < ranking->pairs.count; i++)
        add_pair(html, arena, &ranking->pairs.items[i], i + 1);
    end_table(html);
}

static void add_groups(Html *html, Arena *arena, const Ranking *ranking) {
    for (size_t i = 0; i < ranking->groups.count; i++) {
        const Group *group = &ranking->groups.items[i];
        html_add(html,
                 "<div class=\"card\"><h3>Group %zu</h3><p class=\"muted\">%zu hand-ins, linked by "
                 "scores of %d%% or more. At most %d of their pairs are listed.</p>"
                 "<ul class=\"people\">",
                 i + 1, group->count, GROUP_PERCENT, MOST_PAIRS_OF_GROUP);
        VEC_EACH (work, group)
            html_add(html, "<li>%s <span class=\"muted\">%s</span>", work_label(arena, *work),
                     (*work)->name);
        html_add(html, "</ul></div>\n");
    }
}

static void add_caveats(Html *html, Arena *arena, const Corpus *corpus) {
    SCOPED(html_dispose) Html list = {0};
    VEC_EACH (work, &corpus->works) {
        const char *caveat = work_caveat(arena, work);
        if (caveat)
            html_add(&list, "<dt>%s<dd>%s\n", work_label(arena, work), caveat);
    }
    if (!list.markup.size)
        return;
    html_add(html, "<div class=\"card\"><dl>");
    html_append(html, &list);
    html_add(html, "</dl></div>");
}

static bool put_index(RankingPages *pages, Arena *arena, Error *error) {
    const Ranking *ranking = pages->ranking;
    const char *task = ranking->corpus->task->name;
    SCOPED(html_dispose) Html body = {0}, pairs = {0}, groups = {0}, caveats = {0};
    SCOPED(contents_dispose) Contents contents = {0};
    if (pages->as_parts)
        html_add(&body, "<p>%s compared. The median pair scores %d%%. " SIMILARITY_CAUTION "</p>",
                 counted(arena, ranking->compared, "hand-in"), ranking->median_percent);
    else
        html_add(&body,
                 "<header class=\"top\"><div><p class=\"kicker\">Similarity · for staff only</p>"
                 "<h1>%s</h1><p class=\"lede\">%s compared. The median pair scores %d%%.</p>"
                 "<p class=\"banner\">" SIMILARITY_CAUTION "</p></div></header>",
                 task, counted(arena, ranking->compared, "hand-in"), ranking->median_percent);
    add_pairs(&pairs, arena, ranking);
    add_groups(&groups, arena, ranking);
    add_caveats(&caveats, arena, ranking->corpus);
    contents_add(&contents, "ranking", "Pairs", &pairs);
    contents_add(&contents, "groups", "Groups", &groups);
    contents_add(&contents, "left-out", "Left out", &caveats);
    (pages->as_parts ? contents_write_within : contents_write)(&body, &contents);
    return put(pages, REPORT_INDEX,
               &(Page){arena_format(arena, "Similarity: %s", task), &body, true}, error);
}

bool ranking_write_pages(const Ranking *ranking, const char *folder, bool as_parts, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    RankingPages pages = {.ranking = ranking, .as_parts = as_parts};
    // Under a name of its own, so that it never replaces the task's report.
    const char *owner = arena_format(&arena, "the similarity of %s", ranking->corpus->task->name);
    if (!theme_load(&pages.theme, &arena, error) ||
        !report_folder_open(&pages.report_folder, &arena, folder, owner, error))
        return false;
    VEC_EACH (pair, &ranking->pairs)
        if (!put_pair(&pages, pair, error))
            return false;
    return put_index(&pages, &arena, error) &&
           report_folder_clear_the_rest(&pages.report_folder, error);
}
