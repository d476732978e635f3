// Students gathered under a common key, such as a mistake or a reason for attention.
#ifndef PAGES_GROUPS_H
#define PAGES_GROUPS_H

#include "base/map.h"
#include "html/html.h"
#include "model/class.h"

typedef struct {
    const char *badge, *tone;
    const char *title, *where;
    const char *example; // the first member's whole message, or ""
    size_t order;
    VEC(const Member *) members;
} Group;

// Starts with only its arena.
typedef struct {
    Arena *arena;
    Map places; // by key, from 1
    VEC(Group) groups;
} Groups;

void groups_dispose(Groups *groups);
// The first member's words, which are copied, stand for the group. Joining twice counts once.
void groups_join(Groups *groups, const char *key, const Group *words, const Member *member);
// Largest first. No one may join after that.
void groups_sort(Groups *groups);
void group_write(Html *html, Arena *arena, const Group *group);

// A link to the student's page for staff.
void add_member_link(Html *html, Arena *arena, const Member *member, const char *text);

#endif
