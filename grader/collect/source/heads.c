#include "source/heads.h"

#include "source/push.h"

// In a clone, a branch that was never checked out is only here.
#define ORIGIN_PREFIX "refs/remotes/origin/"

static const char FEEDBACK[] = BRANCH_PREFIX FEEDBACK_BRANCHES;

// NULL if `text` starts otherwise.
static const char *after(const char *text, const char *prefix) {
    return string_starts_with(text, prefix) ? text + strlen(prefix) : NULL;
}

void heads_add(Arena *arena, Heads *heads, const char *name, const git_oid *commit) {
    Head *last = heads->count ? &heads->items[heads->count - 1] : NULL;
    if (last && string_equal(after(name, last->name), "^{}"))
        last->commit = *commit;
    else if (!git_oid_is_zero(commit))
        *VEC_ADD(arena, heads) = (Head){arena_strdup(arena, name), *commit};
}

const Head *heads_find(const Heads *heads, const char *name) {
    VEC_EACH (head, heads)
        if (string_equal(head->name, name))
            return head;
    return NULL;
}

bool heads_may_hold_work(const Heads *heads, const Head *head) {
    if (!string_equal(head->name, "HEAD"))
        return after(head->name, BRANCH_PREFIX) && !after(head->name, FEEDBACK);
    bool on_feedback = false, on_work = false;
    VEC_EACH (other, heads)
        if (after(other->name, BRANCH_PREFIX) && git_oid_equal(&other->commit, &head->commit))
            *(after(other->name, FEEDBACK) ? &on_feedback : &on_work) = true;
    return on_work || !on_feedback;
}

static const Head *choose_default(const Heads *heads) {
    static const char *const preferred[] = {"HEAD", BRANCH_PREFIX "main", BRANCH_PREFIX "master"};
    const Head *last = NULL;
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(preferred); i++) {
        const Head *head = heads_find(heads, preferred[i]);
        if (head && heads_may_hold_work(heads, head))
            return head;
    }
    VEC_EACH (head, heads)
        if (heads_may_hold_work(heads, head))
            last = head, count++;
    return count == 1 ? last : NULL;
}

const Head *heads_choose(const Heads *heads, const char *name) {
    static const char *const prefixes[] = {BRANCH_PREFIX, TAG_PREFIX, ORIGIN_PREFIX};
    if (!name)
        return choose_default(heads);
    for (size_t i = 0; i < COUNT_OF(prefixes) && !after(name, FEEDBACK_BRANCHES); i++)
        VEC_EACH (head, heads)
            if (string_equal(after(head->name, prefixes[i]), name))
                return head;
    return NULL;
}

// GitHub Classroom makes a branch "feedback" for its pull request.
static bool could_be_work(const char *branch) {
    return branch && !after(branch, FEEDBACK_BRANCHES) && !string_equal(branch, "feedback") &&
           !string_equal(branch, "HEAD");
}

// NULL for one that is not listed.
static const char *listed_name(const Head *head, const char *wanted) {
    if (could_be_work(after(head->name, BRANCH_PREFIX)))
        return after(head->name, BRANCH_PREFIX);
    if (could_be_work(after(head->name, ORIGIN_PREFIX)))
        return after(head->name, "refs/remotes/");
    return wanted && string_equal(after(head->name, TAG_PREFIX), wanted)
               ? after(head->name, "refs/")
               : NULL;
}

Heads heads_beside(Arena *arena, const Heads *heads, const Head *chosen, const char *name) {
    Heads beside = {0};
    VEC_EACH (head, heads) {
        const char *listed = listed_name(head, name);
        if (listed && !(chosen && git_oid_equal(&head->commit, &chosen->commit)))
            *VEC_ADD(arena, &beside) = (Head){listed, head->commit};
    }
    return beside;
}

Digest heads_digest(const Heads *beside, const Head *chosen) {
    SCOPED(buf_dispose) Buf text = {0};
    buf_add_text(&text, chosen ? git_oid_tostr_s(&chosen->commit) : "");
    VEC_EACH (head, beside)
        buf_format(&text, "\n%s %s", git_oid_tostr_s(&head->commit), head->name);
    return digest_of(buf_bytes(&text));
}

Strings heads_ahead(Arena *arena, const Heads *beside, const Head *chosen,
                    git_repository *repository) {
    Strings names = {0};
    // A commit that did not come with the history of `chosen` is an error here, and no ancestor.
    VEC_EACH (head, beside)
        if (!chosen || git_graph_descendant_of(repository, &chosen->commit, &head->commit) != 1)
            strings_add(arena, &names, head->name);
    strings_sort(&names);
    return names;
}
