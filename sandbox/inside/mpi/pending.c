// Follows the buffers that MPI is still using, and notices those that overlap or change.
//
// Touching a receive's buffer harms nothing if no message reaches those bytes. So it is a warning
// at first, a "clash", and becomes an error when each receive in it has ended with a message that
// did.
#include "mpi/checks.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PENDING_MAX = 64, CLASHES_MAX = 16, SENDS_HASHED = 256, BYTES_HASHED = 4096 };

static Pending list[PENDING_MAX];
static int count;
static struct {
    Finding finding;
    int unproven;
} clashes[CLASHES_MAX + 1]; // from 1
static int clash_count;

Pending *pending_list(int *length) {
    *length = calls_are_in_order() ? count : 0;
    return list;
}

const char *pending_name(const Pending *pending) {
    return pending->name + (pending->name[0] == '&');
}

// Through a pipe, since the buffer may be unmapped by now, or on a GPU; and past the sanitizers.
static bool hash_start(uint64_t *out, const Region *region) {
    static uint64_t words[BYTES_HASHED / sizeof(uint64_t) + 1];
    int ends[2], saved = errno;
    if (syscall(SYS_pipe2, ends, O_CLOEXEC | O_NONBLOCK) != 0)
        return false;
    size_t size = 0;
    bool copied = true;
    for (int i = 0; copied && i < region->count && size < BYTES_HASHED; i++) {
        size_t part = region->spans[i].end - region->spans[i].start;
        part = part < BYTES_HASHED - size ? part : BYTES_HASHED - size;
        copied = syscall(SYS_write, ends[1], region->spans[i].start, part) == (long)part;
        size += part;
    }
    words[size / sizeof *words] = 0;
    copied = copied && syscall(SYS_read, ends[0], words, size) == (long)size;
    close(ends[0]);
    close(ends[1]);
    errno = saved;
    *out = 0;
    for (size_t i = 0; i * sizeof *words < size; i++)
        *out = hash_mix(*out, words[i]);
    return copied;
}

static bool offset_in(uint64_t *out, const Region *region, uintptr_t address) {
    *out = 0;
    for (const Span *span = region->spans; span < region->spans + region->count; span++) {
        if (address >= span->start && address < span->end) {
            *out += address - span->start;
            return true;
        }
        *out += span->end - span->start;
    }
    return false;
}

Pending *pending_at(uintptr_t address, uint64_t *offset) {
    for (Pending *pending = list; pending < list + count; pending++)
        if (!(pending->flags & USE_LATER) && offset_in(offset, &pending->region, address))
            return pending;
    return NULL;
}

// The first address that both have, or 0.
static uintptr_t common_address(const Region *one, const Region *other) {
    for (const Span *a = one->spans; a < one->spans + one->count; a++)
        for (const Span *b = other->spans; b < other->spans + other->count; b++)
            if (a->start < b->end && b->start < a->end)
                return a->start > b->start ? a->start : b->start;
    return 0;
}

// After news from another rank, the program may know that its send has been received.
static bool may_be_over(const Pending *pending) {
    return !(pending->flags & USE_WRITES) && pending->news != rank_clock.news_before_call;
}

// `sides` are the one or two buffers that the finding is about.
static void report_clash(Finding *finding, Pending *const *sides, const uint64_t *offsets) {
    int unproven = 0;
    for (int i = 0; i < 2 && sides[i]; i++) {
        unproven += (sides[i]->flags & USE_AT_MOST) != 0;
        if (may_be_over(sides[i]) || sides[i]->flags & USE_PARTLY)
            finding->severity = SEVERITY_SUSPECT;
    }
    if (unproven && finding->severity == SEVERITY_ERROR && clash_count < CLASHES_MAX) {
        clashes[++clash_count].finding = *finding;
        clashes[clash_count].unproven = unproven;
        for (int i = 0; i < 2 && sides[i]; i++) {
            if (!(sides[i]->flags & USE_AT_MOST) || sides[i]->clash)
                continue;
            sides[i]->clash = clash_count;
            sides[i]->clash_offset = offsets[i];
        }
    }
    if (unproven)
        finding->severity = SEVERITY_SUSPECT;
    finding_report(finding);
}

void pending_report_touch(Pending *pending, uint64_t offset, Finding *finding) {
    if (finding->severity == SEVERITY_UNPROVEN)
        finding_report(finding);
    else
        report_clash(finding, (Pending *[]){pending, NULL}, (uint64_t[]){offset, 0});
}

static const char *verb_of(const Pending *pending) {
    return pending->flags & USE_WRITES ? "writes to" : "sends";
}

static Finding describe_overlap(const Pending *newer, const Pending *older) {
    uint16_t site = this_thread.call->site;
    if (!older->owner)
        return finding_at(site, newer->flags & USE_IN_PLACE ? SEVERITY_SUSPECT : SEVERITY_ERROR,
                          "the send buffer and the receive buffer of %s overlap; use %s",
                          site_function(site),
                          this_thread.function->flags & FUNCTION_COLLECTIVE
                              ? "MPI_IN_PLACE, or two arrays"
                              : "MPI_Sendrecv_replace, or two arrays");
    Finding finding = finding_at(site, SEVERITY_ERROR,
                                 "this %s %s bytes that an earlier, pending %s %s; complete that "
                                 "one first, or give each its own buffer",
                                 site_function(newer->site), verb_of(newer),
                                 site_function(older->site), verb_of(older));
    finding_add_call(&finding, older->site);
    return finding;
}

static void activate(Pending *newer) {
    newer->flags &= ~USE_LATER;
    newer->news = rank_clock.news_before_call;
    newer->clash = 0;
    for (Pending *older = list; older < list + count; older++) {
        if (older == newer || older->flags & USE_LATER ||
            !((older->flags | newer->flags) & USE_WRITES))
            continue;
        uintptr_t address = common_address(&older->region, &newer->region);
        uint64_t offsets[2];
        if (!address || !offset_in(&offsets[0], &older->region, address) ||
            !offset_in(&offsets[1], &newer->region, address))
            continue;
        Finding finding = describe_overlap(newer, older);
        report_clash(&finding, (Pending *[]){older, newer}, offsets);
        older->is_hashed = false;
        return;
    }
}

void pending_add(const Region *region, unsigned flags, const char *name) {
    if (!calls_are_in_order() || count == PENDING_MAX || !region->count)
        return;
    list[count++] =
        (Pending){.name = name, .region = *region, .flags = flags, .site = this_thread.call->site};
    if (!(flags & USE_LATER))
        activate(&list[count - 1]);
}

static void hash_send(Pending *pending) {
    static int hashed;
    pending->is_hashed = !(pending->flags & (USE_WRITES | USE_LATER | USE_IN_PLACE | USE_PARTLY)) &&
                         hashed < SENDS_HASHED && hash_start(&pending->hash, &pending->region);
    hashed += pending->is_hashed;
}

bool pending_hand_over(const void *owner, int target) {
    bool writes = false;
    for (Pending *pending = list; calls_are_in_order() && pending < list + count; pending++) {
        if (pending->owner)
            continue;
        pending->owner = owner;
        pending->target = target;
        writes |= pending->flags & USE_WRITES;
        hash_send(pending);
    }
    return writes;
}

void pending_start(const void *owner) {
    for (Pending *pending = list;
         calls_are_in_order() && pending < list + count && call_is_checked(); pending++) {
        if (pending->owner != owner)
            continue;
        activate(pending);
        hash_send(pending);
        pending->flags |= USE_AGAIN;
    }
}

static void check_unchanged(const Pending *pending) {
    uint64_t hash;
    if (!pending->is_hashed || !hash_start(&hash, &pending->region) || hash == pending->hash)
        return;
    Finding finding = finding_at(
        pending->site, may_be_over(pending) ? SEVERITY_SUSPECT : SEVERITY_ERROR,
        "the buffer of this %s was changed before the call that completes it, so the receiver may "
        "get the new values",
        site_function(pending->site));
    finding_add_call(&finding, this_thread.call->site);
    finding_report(&finding);
}

static void settle_clash(const Pending *pending, const MPI_Status *status) {
    MPI_Count bytes = 0;
    int cancelled = 1;
    if (!pending->clash || !status)
        return;
    PMPI_Test_cancelled(status, &cancelled);
    PMPI_Get_elements_x(status, MPI_BYTE, &bytes);
    if (!cancelled && bytes > (MPI_Count)pending->clash_offset &&
        !--clashes[pending->clash].unproven)
        finding_report(&clashes[pending->clash].finding);
}

// Small sends all have one handle, and it is not known which of them a call completes. None has
// been completed until then, so the first such call checks and ends them all.
void pending_end(const void *owner, int target, const MPI_Status *status) {
    for (int i = calls_are_in_order() ? count : 0; i-- > 0;) {
        Pending *pending = &list[i];
        if (pending->owner != owner || pending->flags & USE_LATER ||
            (target != PEER_ANY && pending->target != target))
            continue;
        check_unchanged(pending);
        settle_clash(pending, status);
        if (pending->flags & USE_AGAIN)
            pending->flags |= USE_LATER;
        else
            *pending = list[--count];
    }
}

void pending_forget(const void *owner) {
    for (int i = calls_are_in_order() ? count : 0; i-- > 0;)
        if (list[i].owner == owner)
            list[i] = list[--count];
}

// Whatever lies there next is none of this operation's business, so it is followed no further.
static void report_loss(Pending *pending, Finding finding) {
    pending->is_hashed = false;
    pending_report_touch(pending, 0, &finding);
    pending->region.count = 0;
}

static bool is_active(const Pending *pending) {
    return pending->region.count && !(pending->flags & USE_LATER);
}

// A small send has mostly been copied by then.
static Severity severity_of_loss(const Pending *pending) {
    return pending->flags & USE_WRITES ? SEVERITY_ERROR : SEVERITY_SUSPECT;
}

void pending_check_lifetimes(void) {
    for (Pending *pending = list; calls_are_in_order() && pending < list + count; pending++)
        if (is_active(pending) && stack_has_left(pending->region.spans[0].start))
            report_loss(pending,
                        finding_at(pending->site, severity_of_loss(pending),
                                   "the buffer of this %s is a variable of a function that returns "
                                   "while it is pending; complete it before",
                                   site_function(pending->site)));
}

void pending_check_free(Span block) {
    for (Pending *pending = list; count && calls_are_in_order() && pending < list + count;
         pending++) {
        if (!is_active(pending) || !common_address(&pending->region, &(Region){1, {block}}))
            continue;
        if (scouting)
            scout_stop();
        Finding finding = finding_at(pending->site, SEVERITY_ERROR,
                                     "%s is freed while its %s is pending; complete that first",
                                     pending_name(pending), site_function(pending->site));
        frames_collect(&finding.frames);
        finding_add_call(&finding, pending->site);
        report_loss(pending, finding);
    }
}

void pending_leave_call(void) {
    pending_forget(NULL);
    rank_clock.news_before_call = rank_clock.news;
}
