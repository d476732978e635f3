#include "author/solution.h"

#include "author/arguments.h"
#include "author/starter.h"
#include "author/variation.h"
#include "author/words.h"
#include "base/fs.h"
#include "base/lexer.h"
#include "base/path.h"
#include "base/text.h"
#include "base/units.h"

#define MAX_INPUT_SIZE (64 * MIB)
enum { MAX_HEADERS = 200 };

typedef struct {
    Draft *draft;
    Sketch sketch;
    const char *folder; // the solution's
    Variation *variation;
} Study;

static bool study_code(Study *study, const char *code, const char *below, Error *error);

// `below` is the includer's folder, relative to the solution's.
static bool supply_header(Study *study, const char *written, const char *below, Error *error) {
    Arena *arena = study->draft->arena;
    const char *name =
        path_join(arena, below, written + (string_starts_with(written, "./") ? 2 : 0));
    const char *path = path_join(arena, study->folder, name), *text;
    if (!fs_is_file(path) || strings_contain(&study->sketch.supplied, name))
        return true;
    if (!path_stays_inside(name) || language_of_extension(path_extension(name)))
        return fail_input(error,
                          "the solution includes \"%s\"; only headers (.h) in or under its folder "
                          "can be supplied, so move or rename that file",
                          written);
    if (study->sketch.supplied.count == MAX_HEADERS)
        return fail_input(error, "the solution includes more than %d headers", MAX_HEADERS);
    if (!read_typed_file(&text, arena, path, error))
        return false;
    strings_add(arena, &study->sketch.supplied, name);
    draft_put(study->draft, "scaffolds", name, bytes_of(text));
    draft_note(study->draft, "%s is supplied with the task, so students can read it.", name);
    return study_code(study, text, path_folder(arena, name), error) &&
           variation_study(study->variation, text, path, error);
}

static bool study_code(Study *study, const char *code, const char *below, Error *error) {
    Arena *arena = study->draft->arena;
    Lexer lexer = lexer_start(arena, bytes_of(code));
    sketch_study(&study->sketch, code);
    for (Token token; lexer_next(&token, &lexer);) {
        if (token.kind != TOKEN_HEADER || !bytes_start_with(token.text, "\""))
            continue;
        Bytes name = token_inside(&token);
        if (!supply_header(study, arena_copy(arena, name.data, name.size), below, error))
            return false;
    }
    return true;
}

static bool add_input(Buf *tests, Draft *draft, const char *path, Error *error) {
    SCOPED(buf_dispose) Buf input = {0};
    if (!path)
        return true;
    if (!fs_read(&input, path, MAX_INPUT_SIZE, error))
        return fail_input(error, "--stdin: %s", error_text(error));
    draft_put(draft, "testcases", "input.txt", buf_bytes(&input));
    buf_add_text(tests, "  stdin: input.txt\n");
    return true;
}

// What follows the kind of an expectation, within its braces.
static const char *match_options(Draft *draft, const Variation *variation) {
    Buf options = {0};
    if (variation->names_threads) {
        buf_add_text(&options, ", any_order: true");
        draft_note(draft, "Threads print lines of their own, so the lines may come in any order.");
    }
    const Strings *lines = &variation->timed_lines;
    for (size_t i = 0; i < lines->count; i++) {
        const char *pattern = yaml_pattern(draft->arena, lines->items[i]);
        buf_format(&options, ", %s%s%s", i ? "" : "ignore_lines: [", pattern,
                   i + 1 == lines->count ? "]" : "");
        draft_note(draft, "Lines like %s show a time, and are not compared.", pattern);
    }
    return buf_finish(&options, draft->arena);
}

// The second test is for the author to finish; it shows the options that every test needs.
static void put_tests(Draft *draft, const char *run, const Counts *counts, const char *options) {
    Arena *arena = draft->arena;
    SCOPED(buf_dispose) Buf tests = {0};
    const char *table =
        arena_format(arena, "expected%s%s.txt", counts->ranks.count > 1 ? "-{ranks}" : "",
                     counts->threads.count > 1 ? "-{threads}" : "");
    buf_format(&tests, "- name: example\n  points: 10\n%s  expect:\n    - {table: %s%s}\n\n", run,
               yaml_scalar(arena, table), options);
    const char *hidden = arena_format(arena,
                                      "- name: other-input\n  visibility: hidden\n  points: 5\n%s"
                                      "  expect:\n    - {reference: true%s}\n",
                                      run, options);
    text_indent(&tests, bytes_of(hidden), "# ");
    draft_put(draft, "testcases", "tests.yaml", buf_bytes(&tests));
    draft_note(draft, "The only test is visible, so a program that prints its table passes. "
                      "tests.yaml ends with a hidden one: uncomment it, and give it other input.");
}

static bool add_tests(const Study *study, const Solution *solution, Error *error) {
    Draft *draft = study->draft;
    Arena *arena = draft->arena;
    const Sketch *sketch = &study->sketch;
    Counts counts = solution->counts;
    Strings words = {0};
    if (counts.ranks.count && !sketch->mpi)
        return fail_input(error, "%s does not use MPI, so --ranks has no meaning", solution->path);
    if (solution->arguments && !command_line_split(&words, arena, solution->arguments))
        return fail_input(error, "--args has a quote that is not closed");
    if (sketch->mpi && !counts.ranks.count)
        strings_add(arena, &counts.ranks, sketch->nccl ? "2" : "4");
    if (sketch->openmp && !counts.threads.count)
        strings_add(arena, &counts.threads, sketch->mpi ? "2" : "4");
    SCOPED(buf_dispose) Buf run = {0};
    counts_write(&run, "ranks", &counts.ranks);
    counts_write(&run, "threads", &counts.threads);
    command_line_write(&run, &words);
    if (!add_input(&run, draft, solution->input, error))
        return false;
    put_tests(draft, buf_text(&run), &counts, match_options(draft, study->variation));
    return true;
}

bool draft_from_solution(Draft *draft, const Solution *solution, Error *error) {
    Arena *arena = draft->arena;
    const char *text, *language = language_of_extension(path_extension(solution->path));
    Cut cut;
    if (!read_typed_file(&text, arena, solution->path, error))
        return false;
    if (!language)
        return fail_input(error, "%s: the name must end in .c, .cpp or .cu, to tell the language",
                          solution->path);
    // To GCC, .C is C++; on Windows it is just as often C.
    Sketch looks = {0};
    sketch_study(&looks, text);
    if (string_ends_with(solution->path, ".C") && looks.looks_like_cpp)
        language = "c++";
    if (!cut_at_marks(&cut, arena, text, solution->path, error))
        return false;
    SCOPED(variation_dispose) Variation variation = {0};
    Study study = {draft,
                   {.title = draft->task,
                    .language = language,
                    .head = cut.head,
                    .foot = cut.foot,
                    .starter = starter_for(arena, &cut, string_equal(language, "c")),
                    .statement = ""},
                   path_folder(arena, solution->path),
                   &variation};
    if (cut.is_whole)
        draft_note(draft, "The solution has no marks, so students write the whole program. If they "
                          "should write only a part, put `// BEGIN STUDENT` and `// END STUDENT` "
                          "around it, and make the task again.");
    if (!study_code(&study, text, "", error) ||
        !variation_study(&variation, text, solution->path, error))
        return false;
    sketch_write(draft, &study.sketch);
    draft_put(draft, "reference", sketch_file(arena, &study.sketch, "answer"),
              bytes_of(cut.answer));
    draft_note(draft, "Write the statement in scaffolds/%s/README.md.", draft->task);
    return add_tests(&study, solution, error);
}

void draft_allow_passing_starter(Draft *draft) {
    const char *name = arena_format(draft->arena, "scaffolds/%s/task.yaml", draft->task);
    VEC_EACH (file, &draft->files)
        if (string_equal(file->name, name))
            file->content = bytes_of(
                arena_format(draft->arena, "%sstarter_verdict: passed\n", file->content.data));
    draft_note(draft, "The empty starter passes too, and would get full marks. Add input or a rule "
                      "that needs the student's part, then remove starter_verdict from task.yaml.");
}
