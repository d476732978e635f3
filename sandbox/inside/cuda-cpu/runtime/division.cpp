#include "division.hpp"

#include "block.hpp"

#include <csignal>
#include <ucontext.h>

namespace pargrade_cuda {

#ifdef __x86_64__

namespace {

struct sigaction earlier_handler;

// The length of div or idiv: prefixes, an opcode, and an operand as its ModRM and SIB bytes say.
size_t division_length(const unsigned char *code) {
    size_t at = 0;
    while ((code[at] & 0xfe) != 0xf6)
        at++;
    unsigned mode = code[at + 1] >> 6, operand = code[at + 1] & 7;
    bool indexed = mode != 3 && operand == 4;
    bool absolute = mode == 0 && (indexed ? code[at + 2] & 7 : operand) == 5;
    return at + 2 + indexed + (mode == 1 ? 1 : mode == 2 || absolute ? 4 : 0);
}

void on_division(int, siginfo_t *cause, void *context) {
    if (!in_kernel || cause->si_code != FPE_INTDIV) { // it traps again, for the earlier handler
        sigaction(SIGFPE, &earlier_handler, nullptr);
        if (cause->si_code <= 0)
            raise(SIGFPE);
        return;
    }
    greg_t *registers = static_cast<ucontext_t *>(context)->uc_mcontext.gregs;
    auto *code = static_cast<const unsigned char *>(cause->si_addr);
    size_t length = division_length(code);
    bool wide = (code[0] & 0xf8) == 0x48;
    bool bytes = code[0] == 0xf6 || ((code[0] & 0xf0) == 0x40 && code[1] == 0xf6);
    registers[REG_RAX] = wide ? -1 : UINT32_MAX;
    if (!bytes)
        registers[REG_RDX] = registers[REG_RAX];
    registers[REG_RIP] += static_cast<greg_t>(length);
    if (may_warn(code + length))
        report_warning({format("%s in %s divides an integer by zero; a GPU goes on with a result "
                               "that means nothing",
                               thread_title(block.thread->number).c_str(), block.kernel->name),
                        frames_of(code + length)});
}

bool install_handler() {
    struct sigaction action = {};
    action.sa_sigaction = on_division;
    action.sa_flags = SA_SIGINFO;
    return sigaction(SIGFPE, &action, &earlier_handler) == 0;
}

} // namespace

void catch_division_by_zero() {
    static bool installed = install_handler();
    (void)installed;
}

#else

// AArch64 and POWER do not trap either.
void catch_division_by_zero() {}

#endif

} // namespace pargrade_cuda
