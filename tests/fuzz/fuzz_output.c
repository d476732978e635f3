// Text from compilers, sanitizers, runtimes and people, given to each reader of such text.
#include "input.h"

#include "author/marks.h"
#include "author/sauce_page.h"
#include "base/text.h"
#include "execute/observe.h"
#include "judge/log.h"
#include "probe/prototypes.h"
#include "snapshot/manifest.h"

static void read_as_standard_error(Arena *arena, Bytes text) {
    Executable program = {0};
    SCOPED(json_dispose) json_t *rank = json_pack("{si}", "status", 1);
    strings_add_each(arena, &program.student_names, "a.py", "A.java", "a.cu", (char *)NULL);
    observe_sanitizer(json_put_array(rank, "events"), arena, text);
    observe_gpu_sanitizer(rank, arena, &program, text);
    observe_trace(rank, arena,
                  &(RunOrder){.toolchain = &(Toolchain){0}, .program = &program, .ranks = 2}, text);
}

void fuzz(Input *input) {
    Arena *arena = &input->arena;
    Bytes text = input->rest;
    SCOPED(buf_dispose) Buf decoded = {0};
    SCOPED(buf_dispose) Buf escaped = {0};
    Prototypes prototypes = {0};
    SaucePage page;
    Cut cut;
    read_as_standard_error(arena, text);
    for (Diagnostic found; log_next_error(&found, &input->rest);)
        insist_safe_to_show(log_shown(arena, found.line));
    prototypes_read(&prototypes, arena, text);
    manifest_parse(&(Snapshot){0}, arena,
                   (Bytes){arena_copy(arena, text.data, text.size), text.size});
    text_escape(&escaped, text, 500);
    insist_safe_to_show(buf_text(&escaped));
    text_decode(&decoded, text, CODE_PAGE_WINDOWS);
    text_normalize_line_ends(&decoded);
    insist(utf8_is_valid(buf_bytes(&decoded)), "decoded text is UTF-8");
    sauce_page_parse(&page, arena, buf_text(&decoded), "page.txt", &input->error);
    cut_at_marks(&cut, arena, buf_text(&decoded), "a.c", &input->error);
}
