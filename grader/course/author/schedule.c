#include "author/schedule.h"

#include "author/words.h"
#include "base/clock.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "base/units.h"
#include "course/dates.h"

#include <sys/stat.h>
#include <unistd.h>

const char *schedule_entry(Arena *arena, const char *task, const char *opens, const char *due) {
    return arena_format(arena, "%s: {%s%s%s%s%s}", yaml_scalar(arena, task), opens ? "opens: " : "",
                        opens ? opens : "", opens && due ? ", " : "", due ? "due: " : "",
                        due ? due : "");
}

bool schedule_check(int64_t *due, Arena *arena, const Course *course, const char *entry,
                    Error *error) {
    const Node *root;
    int64_t opens = 0;
    *due = 0;
    if (!document_parse(&root, arena, bytes_of(entry), "dates", error))
        return false;
    const Node *dates = root->items.items[0];
    return node_date(&opens, node_get(dates, "opens"), course->timezone, DAY_START, error) &&
           node_date(due, node_get(dates, "due"), course->timezone, DAY_END, error) &&
           (!*due || opens <= *due || fail_input(error, "the end is before the start"));
}

// Whether `new` says what `old` does, and has one more key in the mapping `grown`.
static bool is_same(const Node *old, const Node *new, const Node *grown) {
    if (!new || old->items.count + (new == grown) != new->items.count ||
        !string_equal(old->text, new->text) || (old->kind != new->kind &&new != grown))
        return false;
    for (size_t i = 0; i < old->items.count; i++) {
        const Node *item = old->items.items[i], *partner = item->key ? NULL : new->items.items[i];
        VEC_EACH (other, &new->items)
            partner = item->key && string_equal((*other)->name, item->name) ? *other : partner;
        if (!is_same(item, partner, grown))
            return false;
    }
    return true;
}

static size_t end_of_line(Bytes text, size_t number) {
    Bytes rest = text, line;
    while (number-- && bytes_next_line(&line, &rest))
        continue;
    return text.size - rest.size;
}

bool schedule_insert(Buf *out, Bytes text, const char *task, const char *entry) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(error_dispose) Error ignored = {0};
    const Node *old, *new;
    if (memchr(text.data, '\0', text.size) || !document_parse(&old, &arena, text, "", &ignored))
        return false;
    const Node *tasks = node_get(old, "tasks");
    const Node *first = tasks && tasks->items.count ? tasks->items.items[0]->key : NULL;
    const char *line_end = bytes_contain(text, "\r\n") ? "\r\n" : "\n";
    size_t at = tasks ? end_of_line(text, tasks->key->start.line) : text.size;
    buf_add(out, bytes_slice(text, 0, at));
    if (at && text.data[at - 1] != '\n')
        buf_add_text(out, line_end);
    if (!tasks)
        buf_format(out, "%stasks:%s", at ? line_end : "", line_end);
    buf_format(out, "%*s%s%s", first ? (int)first->start.column - 1 : 2, "", entry, line_end);
    buf_add(out, bytes_slice(text, at, text.size));
    if (!document_parse(&new, &arena, buf_bytes(out), "", &ignored))
        return false;
    const Node *now = node_get(new, "tasks");
    return node_get(now, task) && is_same(old, new, tasks ? now : new);
}

static bool edit_file(Arena *arena, const Course *course, const char *task, const char *entry) {
    SCOPED(error_dispose) Error ignored = {0};
    SCOPED(buf_dispose) Buf before = {0};
    SCOPED(buf_dispose) Buf after = {0};
    const char *named = path_join(arena, course->root, "course.yaml");
    const char *path = path_resolve(arena, named);
    struct stat status = {.st_mode = 0644};
    if (path && (stat(path, &status) != 0 || access(path, W_OK) != 0 ||
                 !fs_read(&before, path, 4 * MIB, &ignored)))
        return false;
    return schedule_insert(&after, (Bytes){buf_text(&before), before.size}, task, entry) &&
           fs_write(path ? path : named, buf_bytes(&after), status.st_mode & 0777, &ignored);
}

void schedule_add(Draft *draft, const Course *course, const char *opens, const char *due) {
    SCOPED(error_dispose) Error error = {0};
    const char *entry = schedule_entry(draft->arena, draft->task, opens, due);
    int64_t end;
    if (!schedule_check(&end, draft->arena, course, entry, &error)) {
        draft_note(draft,
                   "The task has no dates yet. Mend these, and add them to course.yaml:\n"
                   "tasks:\n  %s\n%s",
                   entry, error_text(&error));
        return;
    }
    if (edit_file(draft->arena, course, draft->task, entry))
        draft_note(draft, "course.yaml now has these dates, in the time zone %s:\n%s",
                   course->timezone, entry);
    else
        draft_note(draft,
                   "course.yaml cannot be edited safely, so the task has no dates yet. Add:\n"
                   "tasks:\n  %s",
                   entry);
    if (end && end < clock_unix_time())
        draft_note(draft, "The due date has passed, so all work would be late; set this term's.");
}
