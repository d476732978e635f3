// Makes the table that tells the counting runtime how much work each block is, and whose.
#include "execute/build_commands.h"

#include "base/map.h"
#include "base/units.h"
#include "count/sites.h"
#include "execute/listing.h"
#include "execute/locate.h"

#include <string.h>

#define MAX_LISTING (256 * MIB)

// An instruction without a line of its own takes that of the one before it, which may be anybody's.
enum { STRAY_INSTRUCTIONS = 2, LONGEST_SPIN = 8 };

// These read a binary that the student made, so they run in the sandbox too. They print more than a
// build may.
static bool run_reader(Buf *out, Box *box, const char *command, const char *program, Error *error) {
    Strings argv = {0};
    strings_add_each(box->arena, &argv, "sh", "-c",
                     arena_format(box->arena, "%s \"$0\" >out/.listing", command),
                     box_path(box, program), (char *)NULL);
    return box_run_tool(NULL, box, &argv, error) &&
           (sandbox_get(out, box->sandbox, "work/out/.listing", MAX_LISTING) == SANDBOX_FILE_READ ||
            fail(error, "the program is too large to be counted"));
}

typedef struct {
    const Spliced *tree;
    Map places; // by "answer.c:12"
} Lines;

// A program of the task's own, such as the serial one, has no names, and all of it counts.
static void add_line(Instruction *instruction, Lines *lines, char *text) {
    const Spliced *tree = lines->tree;
    const Strings *students = tree->student_names.count ? &tree->student_names : &tree->units;
    SourceLine line = source_line_read(text);
    if (!line.path)
        return;
    instruction->is_in_foot |=
        !instruction->place && source_known_name(&tree->foot_names, line.path);
    const char *name = instruction->place ? NULL : source_known_name(students, line.path);
    if (!name)
        return;
    SCOPED(buf_dispose) Buf key = {0};
    buf_format(&key, "%s:%ld", name, line.number);
    if (!map_get(&lines->places, buf_text(&key)))
        map_put(&lines->places, buf_text(&key), instruction->address);
    instruction->place = (uint32_t)map_get(&lines->places, buf_text(&key));
}

// addr2line prints each address, then a line for it and for each caller that it was inlined into.
static void read_lines(const Instructions *code, const Spliced *tree, Bytes listing) {
    Lines lines = {.tree = tree};
    SCOPED(buf_dispose) Buf text = {0};
    size_t count = 0;
    for (Bytes line; bytes_next_line(&line, &listing);) {
        buf_resize(&text, 0);
        buf_add(&text, line);
        if (bytes_start_with(line, "0x") && !bytes_contain(line, ":"))
            count++;
        else if (count && count <= code->count && line.size)
            add_line(&code->items[count - 1], &lines, text.data);
    }
    map_dispose(&lines.places);
}

static bool find_lines(const Instructions *code, Box *box, const BuildOrder *order,
                       const char *program, Error *error) {
    SCOPED(buf_dispose) Buf addresses = {0};
    SCOPED(buf_dispose) Buf listing = {0};
    VEC_EACH (instruction, code)
        buf_format(&addresses, "%x\n", instruction->address);
    if (!sandbox_put(box->sandbox, "work/out/.addresses", buf_bytes(&addresses), false, error) ||
        !run_reader(&listing, box, "addr2line @out/.addresses --addresses --inlines --exe", program,
                    error))
        return false;
    read_lines(code, order->tree, buf_bytes(&listing));
    return true;
}

static uint16_t sum(uint16_t work, uint16_t more) {
    return work > UINT16_MAX - more ? UINT16_MAX : (uint16_t)(work + more);
}

static bool only_looks(const Instruction *hook, const Instruction *end) {
    for (const Instruction *at = hook + 1; at < end && at <= hook + LONGEST_SPIN; at++)
        if (at->kind != INSTRUCTION_LOOK)
            return at->kind == INSTRUCTION_BRANCH && at->target == hook->address;
    return false;
}

static CodeSite describe_block(const Instruction *hook, const Instruction *end) {
    CodeSite site = {.address = hook->next, .place = hook->place};
    site.flags = only_looks(hook, end) ? SITE_SPINS : 0;
    for (const Instruction *at = hook + 1;
         at < end && at->kind != INSTRUCTION_HOOK && !at->starts_function; at++) {
        site.work = sum(site.work, at->work);
        site.students_work = sum(site.students_work, at->place ? at->work : 0);
        site.place = site.place ? site.place : at->place;
        site.flags |= at->is_atomic ? SITE_ATOMIC : 0;
        // An early return runs the foot's closing brace too, so its other instructions prove
        // nothing.
        site.flags |= at->is_in_foot && at->is_output ? SITE_IN_FOOT : 0;
        if (at->kind == INSTRUCTION_END)
            break;
    }
    if (!hook->place && site.students_work <= STRAY_INSTRUCTIONS)
        site.place = site.students_work = 0;
    if (hook->place && site.work - site.students_work <= STRAY_INSTRUCTIONS)
        site.students_work = site.work;
    return site;
}

// False if none of the code has a line.
static bool list_sites(Buf *out, const Instructions *code) {
    bool has_lines = false;
    VEC_EACH (at, code) {
        has_lines = has_lines || at->place || at->is_in_foot;
        if (!at->next || (at->kind != INSTRUCTION_HOOK && at->kind != INSTRUCTION_CALL))
            continue;
        CodeSite site = at->kind == INSTRUCTION_HOOK
                            ? describe_block(at, code->items + code->count)
                            : (CodeSite){.address = at->next, .place = at->place};
        buf_add(out, (Bytes){(const char *)&site, sizeof site});
    }
    return has_lines;
}

static void list_stores(Buf *out, const Instructions *code) {
    VEC_EACH (at, code) {
        CodeStore store = at->store;
        store.address = at->address;
        store.place = at->place;
        if (store.place && (store.base || store.index))
            buf_add(out, (Bytes){(const char *)&store, sizeof store});
    }
}

static bool keep_table(Box *box, const char *name, const Buf *table, Error *error) {
    const char *path = arena_format(box->arena, "work/out/.%s", name);
    return sandbox_put(box->sandbox, path, buf_bytes(table), false, error) &&
           box_keep(box, path, name, error);
}

bool build_keep_sites(Box *box, const BuildOrder *order, const char *program, Error *error) {
    SCOPED(buf_dispose) Buf listing = {0};
    SCOPED(buf_dispose) Buf sites = {0};
    SCOPED(buf_dispose) Buf stores = {0};
    SCOPED(arena_dispose) Arena arena = {0};
    if (!run_reader(&listing, box, "objdump --disassemble --no-show-raw-insn", program, error))
        return false;
    Instructions code = listing_read(&arena, buf_bytes(&listing));
    if (code.count && !find_lines(&code, box, order, program, error))
        return false;
    list_stores(&stores, &code);
    return !list_sites(&sites, &code) || (keep_table(box, SITES_FILE, &sites, error) &&
                                          keep_table(box, STORES_FILE, &stores, error));
}
