#include "count/waits.h"

#include "count/system.h"

static CountGuard guard;
static Waiter *_Atomic first;

bool deadline_has_passed(Deadline deadline) {
    struct timespec now;
    if (!deadline.time || clock_gettime(deadline.clock, &now) != 0)
        return deadline.time != NULL;
    return now.tv_sec > deadline.time->tv_sec ||
           (now.tv_sec == deadline.time->tv_sec && now.tv_nsec >= deadline.time->tv_nsec);
}

void waiter_join(Waiter *waiter, const void *address) {
    self_log_work();
    *waiter = (Waiter){.address = address, .seat = self.piece ? NULL : self.seat};
    pargrade_count_lock(&guard);
    Waiter *last = first;
    while (last && last->next)
        last = last->next;
    if (last)
        last->next = waiter;
    else
        first = waiter;
    pargrade_count_unlock(&guard);
}

void waiter_block(Waiter *waiter, uint64_t key) {
    pargrade_count_lock(&guard);
    if (!waiter->is_woken && !self.piece)
        turn_leave(key);
    pargrade_count_unlock(&guard);
}

bool waiter_nap(Waiter *waiter) {
    if (!waiter->is_woken)
        system_sleep_on(&waiter->is_woken, false);
    return waiter->is_woken;
}

static void unlink_waiter(const Waiter *waiter) {
    Waiter *before = NULL;
    for (Waiter *other = first; other != waiter; other = other->next)
        before = other;
    if (before)
        before->next = waiter->next;
    else
        first = waiter->next;
}

bool waiter_leave(Waiter *waiter) {
    pargrade_count_lock(&guard);
    bool is_woken = waiter->is_woken;
    if (!is_woken)
        unlink_waiter(waiter);
    pargrade_count_unlock(&guard);
    if (!self.piece && (is_woken || self.seat->key >= KEY_AWAY))
        turn_return(waiter->cause, waiter->key);
    return is_woken;
}

void waiters_wake(const void *address, unsigned count, CountStamp cause) {
    if (!first)
        return;
    uint64_t key = self.seat && !self.piece ? self.key + 1 : 0;
    pargrade_count_lock(&guard);
    for (Waiter *waiter = first, *next; waiter && count; waiter = next) {
        next = waiter->next;
        if (waiter->address != address)
            continue;
        count--;
        unlink_waiter(waiter);
        waiter->cause = cause;
        waiter->key = key;
        if (waiter->seat)
            seat_wake(waiter->seat, key);
        waiter->is_woken = true;
        system_wake_all(&waiter->is_woken);
    }
    pargrade_count_unlock(&guard);
}

unsigned waiters_at(const void *address) {
    unsigned count = 0;
    pargrade_count_lock(&guard);
    for (const Waiter *waiter = first; waiter; waiter = waiter->next)
        count += waiter->address == address;
    pargrade_count_unlock(&guard);
    return count;
}
