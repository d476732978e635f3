#include "execute/locate.h"

#include "base/path.h"
#include "base/text.h"
#include "execute/observe.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_ADDRESSES = 20000 };

typedef VEC(json_t *) Stacks;

static void find_stacks(Stacks *out, Arena *arena, json_t *value) {
    const char *key;
    size_t index;
    json_t *member;
    if (json_object_get(value, "frames"))
        *VEC_ADD(arena, out) = value;
    json_object_foreach (value, key, member)
        find_stacks(out, arena, member);
    json_array_foreach (value, index, member)
        find_stacks(out, arena, member);
}

static const char *address_text(Arena *arena, unsigned long long address) {
    return arena_format(arena, "%llx", address);
}

const char *source_known_name(const Strings *names, const char *path) {
    const char *by_last_step = NULL;
    VEC_EACH (name, names) {
        if (!string_equal(path_name(*name), path_name(path)))
            continue;
        if (string_ends_with(path, *name))
            return *name;
        by_last_step = *name;
    }
    return by_last_step;
}

SourceLine source_line_read(char *text) {
    char *colon = strrchr(text, ':');
    if (!colon || (text[0] == '/' && !strstr(text, "/work/")))
        return (SourceLine){0};
    *colon = '\0';
    return (SourceLine){text, strtol(colon + 1, NULL, 10)};
}

// "/box/work/tree/answer.c:12 (discriminator 2)" gives {"by": "student", "where": "answer.c:12"}.
static void add_place(json_t *places, Arena *arena, const Executable *program, char *text) {
    SourceLine line = source_line_read(text);
    if (!line.path)
        return;
    long number = line.number;
    const char *student = source_known_name(&program->student_names, line.path);
    const char *name = student ? student : source_known_name(&program->scaffold_names, line.path);
    if (!name)
        return;
    json_t *place = json_object();
    name = text_shown(arena, name);
    json_put_text(place, "by", student ? "student" : "scaffold");
    json_put_text(place, "file", name);
    json_put_text(place, "where", number > 0 ? arena_format(arena, "%s:%ld", name, number) : name);
    json_array_append_new(places, place);
}

// addr2line prints each address, then a line for it and for each caller that it was inlined into.
static void read_places(json_t *by_address, Arena *arena, const Executable *program,
                        Bytes listing) {
    json_t *places = NULL;
    for (Bytes raw; bytes_next_line(&raw, &listing);) {
        char *line = arena_copy(arena, raw.data, raw.size);
        if (string_starts_with(line, "0x") && !strchr(line, ':'))
            places = json_object_get(by_address, address_text(arena, strtoull(line, NULL, 16)));
        else if (places)
            add_place(places, arena, program, line);
    }
}

static void describe_stack(json_t *stack, Arena *arena, const json_t *by_address) {
    const json_t *innermost = NULL, *student = NULL, *frame, *place;
    size_t depth, inlined;
    json_array_foreach (json_object_get(stack, "frames"), depth, frame) {
        const char *address = address_text(arena, (unsigned long long)json_integer_value(frame));
        json_array_foreach (json_object_get(by_address, address), inlined, place) {
            innermost = innermost ? innermost : place;
            if (!student && string_equal(json_get_text(place, "by"), "student"))
                student = place;
        }
    }
    json_object_del(stack, "frames");
    if (!innermost)
        return;
    const char *where = json_get_text(innermost, "where");
    if (student && student != innermost)
        where = arena_format(arena, "%s (in %s)", json_get_text(student, "where"), where);
    json_put_text(stack, "by", json_get_text(innermost, "by"));
    json_put_text(stack, "where", where);
    json_put_text(stack, "file", json_get_text(innermost, "file"));
    if (student)
        json_put_text(stack, "students_line", json_get_text(student, "where"));
}

// addr2line reads a binary that the student made, so it runs in the sandbox too.
static bool look_up(json_t *by_address, Box *box, const Executable *program, Error *error) {
    Strings argv = {0};
    strings_add_each(box->arena, &argv, "addr2line", "--addresses", "--inlines", "--exe",
                     path_join(box->arena, sandbox_root(box->sandbox), "lent/program/program"),
                     (char *)NULL);
    const char *address;
    json_t *unused;
    json_object_foreach (by_address, address, unused)
        strings_add(box->arena, &argv, address);
    sandbox_clear(box->sandbox, "work");
    sandbox_clear(box->sandbox, "log");
    sandbox_clear(box->sandbox, "probe");
    SCOPED(buf_dispose) Buf listing = {0};
    if (!box_run_tool(&listing, box, &argv, error))
        return false;
    read_places(by_address, box->arena, program, buf_bytes(&listing));
    return true;
}

bool locate_frames(json_t *facts, Box *box, const Executable *program, Error *error) {
    Stacks stacks = {0};
    find_stacks(&stacks, box->arena, facts);
    SCOPED(json_dispose) json_t *by_address = json_object();
    VEC_EACH (stack, &stacks) {
        size_t depth;
        const json_t *frame;
        json_array_foreach (json_object_get(*stack, "frames"), depth, frame)
            if (json_object_size(by_address) < MAX_ADDRESSES)
                json_put_array(
                    by_address,
                    address_text(box->arena, (unsigned long long)json_integer_value(frame)));
    }
    bool found = !json_object_size(by_address) || look_up(by_address, box, program, error);
    VEC_EACH (stack, &stacks)
        describe_stack(*stack, box->arena, by_address);
    return found;
}
