#include "author/sauce.h"

#include "author/listing.h"
#include "author/sauce_date.h"
#include "author/sauce_tests.h"
#include "author/words.h"
#include "base/text.h"

static bool read_code(const char **out, Sketch *sketch, Arena *arena, const SaucePage *page,
                      SauceLabel label, Error *error) {
    const SauceField *field = &page->general.fields[label];
    if (!listing_clean(out, arena, &field->lines, error))
        return fail_within(error, "%s:%zu", page->name, field->line);
    sketch_study(sketch, *out);
    return true;
}

static bool choose_language(Sketch *sketch, Draft *draft, const SauceOrder *order, Error *error) {
    sketch->language = order->language;
    if (order->language)
        return sketch_file(draft->arena, sketch, "") ||
               fail_input(error, "--language takes c, c++ or cuda, not \"%s\"",
                          text_shown(draft->arena, order->language));
    if (is_blank(sketch->head) && is_blank(sketch->foot))
        return fail_input(error, "%s shows no scaffold to tell the language by; give --language",
                          order->path);
    sketch->language = sketch->looks_like_cuda ? "cuda" : sketch->looks_like_cpp ? "c++" : "c";
    draft_note(draft, "The scaffold looks like %s; the page does not name a language or flags.",
               sketch->language);
    return true;
}

static void guess_count(Strings *counts, Draft *draft, bool needed, const char *what) {
    if (!needed || counts->count)
        return;
    strings_add(draft->arena, counts, "4");
    draft_note(draft,
               "The page does not say how many %s run: 4 is a guess. Set it in tests.yaml "
               "(or import with --%s).",
               what, what);
}

static const char *read_time(Draft *draft, const SaucePage *page, SauceLabel label,
                             const char *key) {
    const SauceField *field = &page->general.fields[label];
    const char *text = sauce_value(draft->arena, field), *date = sauce_date(draft->arena, text);
    if (!field->line)
        draft_note(draft, "The page has no time for `%s`; set it in course.yaml.", key);
    else if (!date)
        draft_note(draft,
                   "%s:%zu: \"%s\" is not plainly a date and a time; set `%s` in course.yaml.",
                   page->name, field->line, text_shown(draft->arena, text), key);
    return date;
}

bool draft_from_sauce(Draft *draft, SauceTimes *times, const SauceOrder *order, Error *error) {
    Arena *arena = draft->arena;
    const char *text;
    SaucePage page;
    if (!read_typed_file(&text, arena, order->path, error) ||
        !sauce_page_parse(&page, arena, text, order->path, error))
        return false;
    Counts counts = order->counts;
    Sketch sketch = {.title = page.title ? page.title : draft->task,
                     .starter = "// Your code here.\n",
                     .statement = listing_trim(arena, &page.description),
                     .mpi = counts.ranks.count,
                     .openmp = counts.threads.count};
    if (!read_code(&sketch.head, &sketch, arena, &page, SAUCE_HEAD, error) ||
        !read_code(&sketch.foot, &sketch, arena, &page, SAUCE_FOOT, error) ||
        !sauce_timeout(&sketch.timeout, arena, &page, &page.general.fields[SAUCE_GENERAL_TIMEOUT],
                       error) ||
        !choose_language(&sketch, draft, order, error))
        return false;
    draft_note(draft, "The page has no solution. Put one in reference/%s/%s.", draft->task,
               sketch_file(arena, &sketch, "answer"));
    guess_count(&counts.ranks, draft, sketch.mpi, "ranks");
    guess_count(&counts.threads, draft, sketch.openmp, "threads");
    sketch_write(draft, &sketch);
    if (!sauce_add_tests(draft, &page, &counts, error))
        return false;
    times->start = read_time(draft, &page, SAUCE_START, "opens");
    times->end = read_time(draft, &page, SAUCE_END, "due");
    return true;
}
