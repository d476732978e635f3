#include "cli/authoring.h"

#include "base/path.h"
#include "base/text.h"
#include "cli/arguments.h"

bool open_draft(Draft *draft, const Course **course, Call *call, Error *error) {
    if (!call_value(call, &option_course) && !course_is_at_hand())
        return fail_input(error, "no course here or above; make one with `pargrade init FOLDER`, "
                                 "or name one with -C FOLDER");
    return open_course(course, call, false, error) &&
           draft_start_task(draft, &call->arena, *course, call->operands.items[0], error);
}

bool read_counts(Strings *out, Call *call, const Option *option, Error *error) {
    Strings values = call_values(call, option);
    VEC_EACH (value, &values)
        if (!counts_parse(out, &call->arena, option->name, *value, error))
            return false;
    return true;
}

void report_draft(const Draft *draft, const char *root, const char *next) {
    Terminal terminal = terminal_of(stdout);
    Strings names = {0};
    VEC_EACH (file, &draft->files)
        *VEC_ADD(draft->arena, &names) =
            string_ends_with(file->name, "/.gitkeep")
                ? arena_format(draft->arena, "%s/", path_folder(draft->arena, file->name))
                : file->name;
    strings_sort(&names);
    SCOPED(buf_dispose) Buf text = {0};
    buf_format(&text, "Made in %s:\n", root);
    VEC_EACH (name, &names)
        buf_format(&text, "  %s\n", *name);
    buf_add_text(&text, draft->notes.count ? "\nNotes:\n" : "");
    VEC_EACH (note, &draft->notes) {
        size_t start = text.size;
        text_indent(&text, bytes_of(*note), "    ");
        text.data[start + 2] = '-';
    }
    buf_add_text(&text, "\nNext:\n");
    text_indent(&text, bytes_of(next), "  ");
    terminal_write_block(&terminal, "", buf_text(&text));
}

const char *invocation(Call *call) {
    const char *folder = call_value(call, &option_course);
    return folder ? arena_format(&call->arena, "pargrade -C %s", shell_word(&call->arena, folder))
                  : "pargrade";
}
