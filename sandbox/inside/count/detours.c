#include "count/detours.h"

#ifdef __x86_64__

#include "count/program.h"
#include "count/self.h"

#include <sys/mman.h>
#include <unistd.h>

enum { CALL = 0xe8, IF_NOT_EQUAL = 0x75, IF_NEGATIVE = 0x78, CALL_SIZE = 5, DETOUR_SIZE = 128 };

// Beyond where the heap begins, and within the reach of a jump.
#define DISTANCE ((uintptr_t)3 << 29)
#define REACH ((uintptr_t)7 << 28)

static uint8_t *detours, *detours_end;

static void put_number(uint8_t **at, uint64_t number, int size) {
    for (int i = 0; i < size; i++)
        *(*at)++ = (uint8_t)(number >> 8 * i);
}

static void put_code(uint8_t **at, const char *code) {
    while (*code)
        *(*at)++ = (uint8_t)*code++;
}

// An instruction whose operand is a field of the thread's `self`.
static void put_on_self(uint8_t **at, const char *code, const void *field) {
    uintptr_t thread;
    __asm__("mov %%fs:0, %0" : "=r"(thread));
    put_code(at, code);
    put_number(at, (uintptr_t)field - thread, 4);
}

static void put_jump(uint8_t **at, const char *code, const uint8_t *target) {
    put_code(at, code);
    put_number(at, (uint64_t)(target - (*at + 4)), 4);
}

// A short jump. Gives the place of its distance, which `land` fills in.
static uint8_t *put_skip(uint8_t **at, uint8_t condition) {
    put_number(at, condition, 2);
    return *at - 1;
}

static void land(uint8_t *distance, const uint8_t *target) {
    *distance = (uint8_t)(target - distance - 1);
}

static void put_spending(uint8_t **at, const uint8_t *back) {
    put_on_self(at, "\x64\x48\x8b\x0c\x25", &self.budget); // mov budget, %rcx
    put_code(at, "\x48\x29\xc1");                          // sub %rax, %rcx
    uint8_t *used_up = put_skip(at, IF_NEGATIVE);
    put_on_self(at, "\x64\x48\x89\x0c\x25", &self.budget); // mov %rcx, budget
    put_jump(at, "\xe9", back);
    land(used_up, *at);
}

// The block may use what a call may: the flags, %rax, %rdi and others.
static void put_detour(uint8_t *at, const CodeSite *site, const uint8_t *back) {
    bool is_students = site->students_work == site->work;
    uint8_t *misses[2] = {0};
    if (!is_students) {
        put_on_self(&at, "\x64\x48\x3b\x2c\x25", &self.seen.frame); // cmp frame, %rbp
        misses[0] = put_skip(&at, IF_NOT_EQUAL);
        put_code(&at, "\x48\x8b\x45\x08");                                   // mov 8(%rbp), %rax
        put_on_self(&at, "\x64\x48\x3b\x04\x25", &self.seen.return_address); // cmp ..., %rax
        misses[1] = put_skip(&at, IF_NOT_EQUAL);
    }
    put_code(&at, "\xb8"); // mov $work, %eax
    put_number(&at, site->work, 4);
    if (!is_students)
        put_on_self(&at, "\x64\x23\x04\x25", &self.seen.mask); // and mask, %eax
    put_spending(&at, back);
    for (int i = 0; i < 2 && !is_students; i++)
        land(misses[i], at);
    put_code(&at, "\x48\xbf"); // mov $site, %rdi
    put_number(&at, (uintptr_t)site, 8);
    put_code(&at, "\x48\xb8"); // mov $self_count_block, %rax
    put_number(&at, (uintptr_t)self_count_block, 8);
    put_jump(&at, "\xff\xd0\xe9", back); // call *%rax, and jmp
}

static uint8_t *code_at(uintptr_t address) {
    return (uint8_t *)address; // NOLINT(performance-no-int-to-ptr)
}

static bool is_simple(const CodeSite *site) {
    return site->work && !site->flags &&
           (site->students_work == site->work || !site->students_work) &&
           *code_at(program.bias + site->address - CALL_SIZE) == CALL;
}

static void lead_aside(const CodeSite *sites, size_t count) {
    for (const CodeSite *site = sites; site < sites + count; site++) {
        if (!is_simple(site))
            continue;
        uint8_t *back = code_at(program.bias + site->address), *call = back - CALL_SIZE;
        put_detour(detours_end, site, back);
        put_jump(&call, "\xe9", detours_end);
        detours_end += DETOUR_SIZE;
    }
}

void detours_make(const CodeSite *sites, size_t count) {
    const int all = PROT_READ | PROT_WRITE | PROT_EXEC;
    uintptr_t start = (program.start - CALL_SIZE) & ~((uintptr_t)getpagesize() - 1);
    size_t size = program.bias + sites[count - 1].address - start, room = count * DETOUR_SIZE;
    uint8_t *memory =
        mmap(code_at(start + DISTANCE), room, all, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED || (uintptr_t)memory + room - start > REACH ||
        (uintptr_t)memory < start || mprotect(code_at(start), size, all) != 0)
        return;
    detours = detours_end = memory;
    lead_aside(sites, count);
    mprotect(code_at(start), size, PROT_READ | PROT_EXEC);
    mprotect(memory, room, PROT_READ | PROT_EXEC);
}

bool detours_contain(const void *code) {
    return (const uint8_t *)code >= detours && (const uint8_t *)code < detours_end;
}

#else

void detours_make(const CodeSite *sites, size_t count) {
    (void)sites, (void)count;
}

#endif
