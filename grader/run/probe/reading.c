#include "probe/reading.h"

#include <stddef.h>
#include <sys/stat.h>
#include <unistd.h>

// For each of a record's large tables, over all ranks. Sites take ten times that as JSON.
enum { TABLE_BUDGET = 16 << 20, SITE_BUDGET = 4 << 20 };

static bool read_at(void *out, int fd, size_t offset, size_t size) {
    return pread(fd, out, size, (off_t)offset) == (ssize_t)size;
}

static bool read_header(RecordHeader *out, int fd) {
    return read_at(out, fd, 0, sizeof *out) && out->magic == RECORD_MAGIC;
}

bool header_read(RecordHeader *out, const ProbeSource *source, int rank) {
    SCOPED(fd_dispose) int fd = source->open_record(source->context, rank);
    return fd >= 0 && read_header(out, fd);
}

int traffic_count(int ranks) {
    return ranks < RECORD_RANKS ? ranks : RECORD_RANKS;
}

typedef struct {
    Arena *arena;
    int fd, ranks;
    bool failed;
} Reader;

static const void *read_table(Reader *reader, size_t offset, size_t count, size_t item_size) {
    void *items = arena_alloc(reader->arena, count * item_size + 1);
    reader->failed |= !read_at(items, reader->fd, offset, count * item_size);
    return items;
}

#define READ_TABLE(reader, table, count)                                                           \
    read_table(reader, offsetof(Record, table), count, sizeof *((Record *)0)->table)

static bool is_function_name(const RecordName *name) {
    static const char LETTERS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";
    return name->text[RECORD_NAME_SIZE - 1] == '\0' && string_starts_with(name->text, "MPI_") &&
           name->text[strspn(name->text, LETTERS)] == '\0';
}

static const char **read_names(Reader *reader) {
    RecordName written[RECORD_FUNCTIONS];
    reader->failed |= !read_at(written, reader->fd, offsetof(Record, names), sizeof written);
    const char **names = arena_alloc(reader->arena, RECORD_FUNCTIONS * sizeof *names);
    for (size_t i = 0; !reader->failed && i < RECORD_FUNCTIONS; i++)
        if (is_function_name(&written[i]))
            names[i] = arena_strdup(reader->arena, written[i].text);
    return names;
}

static bool cut_to(uint32_t *count, size_t limit) {
    bool too_long = *count > limit;
    if (too_long)
        *count = (uint32_t)limit;
    return too_long;
}

static void cut_to_budget(RecordHeader *header, size_t ranks) {
    if (cut_to(&header->site_count, SITE_BUDGET / ranks / sizeof(RecordSite)))
        header->gaps |= GAP_SITES;
    if (cut_to(&header->channel_count, TABLE_BUDGET / ranks / sizeof(RecordChannel)))
        header->gaps |= GAP_MESSAGES;
    if (cut_to(&header->request_count, TABLE_BUDGET / ranks / sizeof(Operation)))
        header->gaps |= GAP_MESSAGES;
}

static bool counts_are_sound(const RecordHeader *header) {
    return header->site_count <= RECORD_SITES && header->size_count <= RECORD_SIZES &&
           header->communicator_count <= RECORD_COMMUNICATORS &&
           header->channel_count <= RECORD_CHANNELS && header->request_count <= RECORD_REQUESTS &&
           header->type_count <= RECORD_TYPES && header->polled_count <= RECORD_POLLED + 1;
}

static void read_logs(RankRecord *out, Reader *reader) {
    out->log_limit = RECORD_LOG;
    cut_to(&out->log_limit, SITE_BUDGET / (size_t)reader->ranks / sizeof(LogEntry));
    out->types = READ_TABLE(reader, types, out->header.type_count);
    for (size_t kind = 0; kind < LOG_KINDS; kind++) {
        cut_to(&out->header.log_counts[kind], out->log_limit);
        out->logs[kind] =
            read_table(reader, offsetof(Record, logs) + kind * RECORD_LOG * sizeof(LogEntry),
                       out->header.log_counts[kind], sizeof(LogEntry));
    }
}

static bool read_tables(RankRecord *out, Reader *reader) {
    RecordHeader *header = &out->header;
    if (!read_header(header, reader->fd) || !counts_are_sound(header))
        return false;
    cut_to_budget(header, (size_t)reader->ranks);
    out->names = read_names(reader);
    out->sites = READ_TABLE(reader, sites, header->site_count);
    out->communicators = READ_TABLE(reader, communicators, header->communicator_count);
    out->channels = READ_TABLE(reader, channels, header->channel_count);
    out->requests = READ_TABLE(reader, requests, header->request_count);
    out->sizes = READ_TABLE(reader, sizes, header->size_count);
    out->sent_to = READ_TABLE(reader, sent_to, (size_t)traffic_count(reader->ranks));
    out->parts_to = READ_TABLE(reader, parts_to, (size_t)traffic_count(reader->ranks));
    read_logs(out, reader);
    return !reader->failed;
}

static bool operation_is_sound(const Operation *operation, int ranks) {
    return operation->kind <= OPERATION_LOCK && operation->peer >= PEER_NONE &&
           operation->peer < ranks &&
           (operation->kind != OPERATION_SEND || operation->peer != PEER_ANY);
}

static bool call_is_sound(const RecordCall *call, int ranks) {
    return call->waiting <= WAITS_FOR_FINALIZE && call->operation_count <= 2 &&
           operation_is_sound(&call->operations[0], ranks) &&
           operation_is_sound(&call->operations[1], ranks);
}

static bool header_is_sound(const RecordHeader *header, int ranks) {
    for (int i = 0; i < RECORD_THREADS; i++)
        if (!call_is_sound(&header->calls[i], ranks))
            return false;
    for (int i = 0; i < RECORD_POLLED; i++)
        if (!operation_is_sound(&header->polled[i], ranks))
            return false;
    return header->phase <= PHASE_FINALIZED && call_is_sound(&header->last, ranks) &&
           header->failure.kind <= FAILURE_SECOND_INIT &&
           header->failure.frames.count <= FRAMES_MAX;
}

static bool tables_are_sound(const RankRecord *record, int ranks) {
    const RecordHeader *header = &record->header;
    for (const RecordSite *site = record->sites; site < record->sites + header->site_count; site++)
        if (site->frames.count > FRAMES_MAX || site->function >= RECORD_FUNCTIONS ||
            !record->names[site->function])
            return false;
    for (uint32_t i = 0; i < header->channel_count; i++)
        if (record->channels[i].peer < 0 || record->channels[i].peer >= ranks)
            return false;
    for (uint32_t i = 0; i < header->request_count; i++)
        if (!operation_is_sound(&record->requests[i], ranks))
            return false;
    return true;
}

static bool type_is_sound(const RecordType *type) {
    for (uint64_t i = 0; i < type->run_count; i++)
        if (i == TYPE_RUNS || type->runs[i].element >= ELEMENT_UNKNOWN || !type->runs[i].count)
            return false;
    return true;
}

static bool logs_are_sound(const RankRecord *record, int ranks) {
    const RecordHeader *header = &record->header;
    for (uint32_t i = 0; i < header->type_count; i++)
        if (!type_is_sound(&record->types[i]))
            return false;
    for (size_t kind = 0; kind < LOG_KINDS; kind++)
        for (const LogEntry *entry = record->logs[kind];
             entry < record->logs[kind] + header->log_counts[kind]; entry++)
            if (entry->type > header->type_count || entry->peer < PEER_NONE || entry->peer >= ranks)
                return false;
    return true;
}

static RankRecord read_rank(Arena *arena, const ProbeSource *source, int rank) {
    SCOPED(fd_dispose) int fd = source->open_record(source->context, rank);
    struct stat status;
    // A rank that is killed as it makes the file leaves no more than the magic.
    if (fd < 0 || fstat(fd, &status) != 0 || status.st_size <= (off_t)sizeof(uint64_t))
        return (RankRecord){.state = RECORD_ABSENT};
    RankRecord record = {.state = RECORD_SOUND};
    Reader reader = {.arena = arena, .fd = fd, .ranks = source->ranks};
    bool sound = read_tables(&record, &reader) && header_is_sound(&record.header, source->ranks) &&
                 tables_are_sound(&record, source->ranks) && logs_are_sound(&record, source->ranks);
    return sound ? record : (RankRecord){.state = RECORD_DAMAGED};
}

Records records_read(Arena *arena, const ProbeSource *source) {
    Records records = {.count = source->ranks > 0 ? source->ranks : 0};
    records.ranks = arena_alloc(arena, ((size_t)records.count + 1) * sizeof *records.ranks);
    for (int rank = 0; rank < records.count; rank++)
        records.ranks[rank] = read_rank(arena, source, rank);
    return records;
}

const char *function_name(const RankRecord *record, uint32_t function) {
    if (function == FUNCTION_READ || function == FUNCTION_WRITE)
        return function == FUNCTION_READ ? "own read" : "own write";
    bool known = record->names && function < RECORD_FUNCTIONS && record->names[function];
    return known ? record->names[function] : "an MPI call";
}

const Frames *frames_at(const RankRecord *record, uint32_t site) {
    return site < record->header.site_count ? &record->sites[site].frames : NULL;
}

const RecordCall *current_call(const RecordHeader *header) {
    const RecordCall *found = NULL;
    for (const RecordCall *call = header->calls; call < header->calls + RECORD_THREADS; call++)
        if (call->used && (!found || (!found->waiting && call->waiting)))
            found = call;
    return found;
}
