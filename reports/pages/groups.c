#include "pages/groups.h"

#include "base/text.h"
#include "pages/student_page.h"

#include <stdlib.h>
#include <string.h>

enum { LISTED_AT_ONCE = 24, EXAMPLE_BYTES = 4000, TITLE_BYTES = 300 };

void groups_dispose(Groups *groups) {
    map_dispose(&groups->places);
}

static const char *kept(Arena *arena, const char *text, size_t limit) {
    Buf copy = {0};
    text_escape(&copy, bytes_of(text ? text : ""), limit);
    return buf_finish(&copy, arena);
}

void groups_join(Groups *groups, const char *key, const Group *words, const Member *member) {
    Arena *arena = groups->arena;
    if (!map_get(&groups->places, key)) {
        size_t order = groups->groups.count;
        map_put(&groups->places, key, order + 1);
        *VEC_ADD(arena, &groups->groups) =
            (Group){.badge = arena_strdup(arena, words->badge),
                    .tone = words->tone,
                    .title = kept(arena, words->title, TITLE_BYTES),
                    .where = kept(arena, words->where, TITLE_BYTES),
                    .example = kept(arena, words->example, EXAMPLE_BYTES),
                    .order = order};
    }
    Group *group = &groups->groups.items[map_get(&groups->places, key) - 1];
    if (!group->members.count || group->members.items[group->members.count - 1] != member)
        *VEC_ADD(arena, &group->members) = member;
}

static int compare_groups(const void *left, const void *right) {
    const Group *a = left, *b = right;
    if (a->members.count != b->members.count)
        return a->members.count > b->members.count ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

void groups_sort(Groups *groups) {
    if (groups->groups.count)
        qsort(groups->groups.items, groups->groups.count, sizeof(Group), compare_groups);
}

void add_member_link(Html *html, Arena *arena, const Member *member, const char *text) {
    html_add(html, "<a href=\"%s\" dir=\"auto\">%s</a>",
             student_page_path(arena, member->id, FOR_STAFF), text);
}

static void add_members(Html *html, Arena *arena, const Group *group, size_t first, size_t end) {
    html_add(html, "<ul class=\"people\">");
    for (size_t i = first; i < end && i < group->members.count; i++) {
        html_add(html, "<li>");
        add_member_link(html, arena, group->members.items[i], group->members.items[i]->id);
        if (group->members.items[i]->name[0])
            html_add(html, " <bdi class=\"muted\">%s</bdi>", group->members.items[i]->name);
    }
    html_add(html, "</ul>");
}

void group_write(Html *html, Arena *arena, const Group *group) {
    size_t count = group->members.count;
    html_add(html,
             "<div class=\"card group\"><p class=\"count\"><b>%zu</b> student%s</p><div>"
             "<h3>%s</h3><div class=\"tags\"><span class=\"badge %s\">%s</span>",
             count, text_plural(count), group->title, group->tone, group->badge);
    if (group->where[0])
        html_add(html, "<span class=\"muted\">%s</span>", group->where);
    add_members(html, arena, group, 0, LISTED_AT_ONCE);
    html_add(html, "</div>");
    if (count > LISTED_AT_ONCE) {
        html_add(html, "<details class=\"more\"><summary>%zu more</summary>",
                 count - LISTED_AT_ONCE);
        add_members(html, arena, group, LISTED_AT_ONCE, count);
        html_add(html, "</details>");
    }
    if (group->example[0] && !string_equal(group->example, group->title))
        html_add(html,
                 "<details class=\"more\"><summary>The whole message of <bdi>%s</bdi></summary>"
                 "<pre>%s</pre></details>",
                 group->members.items[0]->id, group->example);
    html_add(html, "</div></div>\n");
}
