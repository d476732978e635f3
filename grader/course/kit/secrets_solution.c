// Finds the solution among files that are meant for students.
#include "kit/secrets.h"

#include "base/fs.h"
#include "base/lexer.h"
#include "base/path.h"
#include "base/text.h"
#include "kit/packed_files.h"
#include "kit/packing.h"
#include "splice/content.h"

#include <ctype.h>

// Shorter code turns up inside other code by chance, so it counts only as a whole file.
enum { SHORTEST_TELLING_CODE = 20 };

// One file of the solution.
typedef struct {
    bool has_hash_comments;
    Bytes code;
} Sought;

typedef VEC(Sought) Soughts;

typedef struct {
    Arena arena;
    const char *where;
    Soughts sought;
} Search;

static void search_dispose(Search *search) {
    arena_dispose(&search->arena);
}

static void add_without_space(Buf *out, Bytes text) {
    for (size_t i = 0; i < text.size; i++)
        if (!isspace((unsigned char)text.data[i]))
            buf_add_char(out, text.data[i]);
}

static void add_without_hash_comment(Buf *out, Bytes line) {
    size_t end = 0;
    for (char quote = 0; end < line.size && (quote || line.data[end] != '#'); end++) {
        char sign = line.data[end];
        if (sign == '\\')
            end++;
        else if (sign == quote)
            quote = 0;
        else if (!quote && (sign == '"' || sign == '\''))
            quote = sign;
    }
    add_without_space(out, bytes_slice(line, 0, end));
}

// Without comments and white space.
static Bytes code_of(Arena *arena, Bytes text, bool has_hash_comments) {
    Buf code = {0};
    Lexer lexer = lexer_start(arena, text);
    for (Bytes line; has_hash_comments && bytes_next_line(&line, &text);)
        add_without_hash_comment(&code, line);
    for (Token token; !has_hash_comments && lexer_next(&token, &lexer);)
        add_without_space(&code, token.text);
    size_t size = code.size;
    return (Bytes){buf_finish(&code, arena), size};
}

static bool holds(Bytes text, Bytes code) {
    return code.size < SHORTEST_TELLING_CODE
               ? bytes_equal(text, code)
               : text.size && memmem(text.data, text.size, code.data, code.size);
}

static bool check_content(const char *place, Bytes content, void *context, Error *error) {
    const Search *search = context;
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(buf_dispose) Buf with_comments = {0};
    Bytes text = binary_kind(content) ? bytes_of("") : source_text(&arena, content);
    add_without_space(&with_comments, text);
    VEC_EACH (sought, &search->sought)
        if (holds(code_of(&arena, text, sought->has_hash_comments), sought->code) ||
            holds(buf_bytes(&with_comments), sought->code))
            return fail_input(error,
                              "%s would give the solution away: %s is a copy of it, or holds one; "
                              "take that file out, and try again",
                              search->where, place);
    return true;
}

// It lies under its name, or at the top of the folder. Nothing if there is none.
static bool read_code(Bytes *out, Arena *arena, const char *hand_in, const char *name,
                      bool has_hash_comments, Error *error) {
    const char *places[] = {path_join(arena, hand_in, name),
                            path_join(arena, hand_in, path_name(name)), hand_in};
    *out = bytes_of("");
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        if (!fs_is_file(places[i]))
            continue;
        if (!source_text_read(out, arena, places[i], error))
            return false;
        *out = code_of(arena, *out, has_hash_comments);
        break;
    }
    return true;
}

static bool has_hash_comments(const char *name) {
    const char *extension = path_extension(name);
    return !extension[0] || word_is_among(bytes_of(extension), ".py .sh .mk .txt .cmake");
}

// One of several files may well be the starter's too, as a header often is; but not all of them.
static bool find_sought(Search *search, const Task *task, Error *error) {
    Arena *arena = &search->arena;
    Soughts given = {0};
    VEC_EACH (file, &task->submit) {
        Sought sought = {has_hash_comments(file->name), {0}};
        Bytes starter = bytes_of("");
        if (!read_code(&sought.code, arena, task->reference, file->name, sought.has_hash_comments,
                       error) ||
            (task->starter && !read_code(&starter, arena, task->starter->path, file->name,
                                         sought.has_hash_comments, error)))
            return false;
        Soughts *list = holds(starter, sought.code) ? &given : &search->sought;
        if (sought.code.size)
            *VEC_ADD(arena, list) = sought;
    }
    if (!search->sought.count)
        search->sought = given;
    return true;
}

bool secrets_check_files(const Task *task, const Draft *files, const char *where, Error *error) {
    SCOPED(search_dispose) Search search = {.where = where};
    if (!task->reference || (task->starter && string_equal(task->starter->verdict, "passed")))
        return true;
    if (!find_sought(&search, task, error))
        return false;
    VEC_EACH (file, &files->files)
        if (!packed_files_walk(text_shown(&search.arena, file->name), file->content, check_content,
                               &search, error))
            return false;
    return true;
}

bool secrets_check_sandbox(const Task *task, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Draft supplied = {.arena = &arena};
    return secrets_check_tests(task, error) &&
           draft_copy_all(&supplied, path_join(&arena, "scaffolds", task->name), &task->supplied,
                          error) &&
           secrets_check_files(task, &supplied, "each student's build", error);
}
