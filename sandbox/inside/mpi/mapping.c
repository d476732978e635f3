#include "mpi/state.h"

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

Record *record;

static Record unseen;
static atomic_flag lock = ATOMIC_FLAG_INIT;

static Record *map_record_file(void) {
    const char *folder = getenv("PARGRADE_PROBE"), *rank = getenv("PARGRADE_RANK");
    if (!folder || !rank)
        return NULL;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/rank-%s", folder, rank);
    int fd = open(path, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
    if (fd < 0)
        return NULL;
    // The magic comes first, so that a rank that is killed here leaves no record of zeros.
    const uint64_t magic = RECORD_MAGIC;
    void *memory = MAP_FAILED;
    if (write(fd, &magic, sizeof magic) == sizeof magic && ftruncate(fd, sizeof(Record)) == 0)
        memory = mmap(NULL, sizeof(Record), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    close(fd);
    return memory == MAP_FAILED ? NULL : memory;
}

// At the first MPI call, so that other programs which inherit the preload leave the file alone.
static void open_record(void) {
    Record *mapped = map_record_file();
    record = mapped ? mapped : &unseen;
    settings_read();
}

void record_detach(void) {
    record = &unseen;
}

static void advance_version(void) {
    atomic_thread_fence(memory_order_release);
    __atomic_store_n(&record->header.version, record->header.version + 1, __ATOMIC_RELAXED);
    atomic_thread_fence(memory_order_release);
}

void record_lock(void) {
    this_thread.locking = true;
    while (atomic_flag_test_and_set_explicit(&lock, memory_order_acquire))
        sched_yield();
    if (!record)
        open_record();
    advance_version();
}

void record_unlock(void) {
    advance_version();
    atomic_flag_clear_explicit(&lock, memory_order_release);
    this_thread.locking = false;
}

void record_note_gap(Gap gap) {
    record_lock();
    record->header.gaps |= gap;
    record_unlock();
}

void note_choice(void) {
    if (!(record->header.gaps & GAP_CHOICES))
        record_note_gap(GAP_CHOICES);
}

uint64_t hash_mix(uint64_t hash, uint64_t value) {
    hash = (hash + value + 1) * UINT64_C(0x9e3779b97f4a7c15);
    hash = (hash ^ hash >> 32) * UINT64_C(0xd6e8feb86659fd93);
    return hash ^ hash >> 32;
}

static uint64_t hash_key(const char *key, size_t size) {
    uint64_t hash = 0;
    for (size_t at = 0; at < size; at += sizeof hash) {
        uint64_t word;
        memcpy(&word, key + at, sizeof word);
        hash = hash_mix(hash, word);
    }
    return hash;
}

int table_find(const TableIndex *index, void *items, uint32_t *count, const void *key,
               uint32_t limit) {
    size_t mask = 2 * (size_t)index->capacity - 1;
    size_t bucket = hash_key(key, index->key_size) & mask;
    for (; index->buckets[bucket]; bucket = (bucket + 1) & mask) {
        int position = index->buckets[bucket] - 1;
        if (!memcmp((char *)items + position * index->item_size, key, index->key_size))
            return position;
    }
    uint32_t position = *count;
    if (position >= limit)
        return -1;
    memcpy((char *)items + position * index->item_size, key, index->key_size);
    index->buckets[bucket] = (uint16_t)(position + 1);
    __atomic_store_n(count, position + 1, __ATOMIC_RELEASE); // a kill leaves no half item
    return (int)position;
}
