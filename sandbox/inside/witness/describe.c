#include "witness/witness.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

// How far from the stack pointer a push, a call or a frame's first use may land.
enum { BELOW_STACK = 4096, ABOVE_STACK = 1 << 30 };

// Where glibc leaves its last words (a failed assertion, a damaged heap) for debuggers.
typedef struct {
    unsigned size;
    char text[];
} AbortMessage;

// The start of a std::type_info.
typedef struct {
    const void *methods;
    const char *name;
} TypeInfo;

static AbortMessage **abort_message;
// These are NULL in a C program.
const TypeInfo *__cxa_current_exception_type(void) __attribute__((weak));
char *__cxa_demangle(const char *name, char *out, size_t *size, int *status) __attribute__((weak));

void describe_prepare(void) {
    abort_message = dlsym(RTLD_DEFAULT, "__abort_msg");
}

#if defined(__x86_64__)
static uintptr_t stack_pointer(const ucontext_t *context) {
    return (uintptr_t)context->uc_mcontext.gregs[REG_RSP];
}

static bool is_bad_call(const ucontext_t *context, const siginfo_t *signal) {
    return signal->si_signo == SIGSEGV && signal->si_code > 0 &&
           (uintptr_t)signal->si_addr == (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
}

static const char *access_kind(const ucontext_t *context) {
    enum { PAGE_FAULT_WRITE = 2 };
    return context->uc_mcontext.gregs[REG_ERR] & PAGE_FAULT_WRITE ? "write" : "read";
}

void context_undo_bad_call(ucontext_t *context, const siginfo_t *signal) {
    if (!is_bad_call(context, signal))
        return;
    greg_t *registers = context->uc_mcontext.gregs;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    registers[REG_RIP] = *(const greg_t *)registers[REG_RSP] - 1;
    registers[REG_RSP] += (greg_t)sizeof(greg_t);
}
#else
static uintptr_t stack_pointer(const ucontext_t *context) {
#if defined(__aarch64__)
    return context->uc_mcontext.sp;
#else
    (void)context;
    return 0;
#endif
}

static bool is_bad_call(const ucontext_t *context, const siginfo_t *signal) {
    (void)context, (void)signal;
    return false;
}

static const char *access_kind(const ucontext_t *context) {
    (void)context;
    return "access";
}

void context_undo_bad_call(ucontext_t *context, const siginfo_t *signal) {
    (void)context, (void)signal;
}
#endif

// The kernel reads the new signal mask before it finds that the request makes no sense, and
// answers with an error where we would get a signal.
static bool word_is_readable(uintptr_t address) {
    enum { NO_SUCH_REQUEST = -1 };
    syscall(SYS_rt_sigprocmask, NO_SUCH_REQUEST, address, NULL, sizeof(uint64_t));
    return errno != EFAULT;
}

// The stack has overflowed if its pointer has left it. A fault above a pointer that is still
// inside the stack is an array's overrun instead.
static bool is_stack_overflow(uintptr_t address, uintptr_t stack) {
    if (!stack || address + BELOW_STACK < stack || address > stack + ABOVE_STACK)
        return false;
    return address < stack + sizeof(uintptr_t) || !word_is_readable(stack);
}

static void describe_bad_access(Text *out, const siginfo_t *signal, const ucontext_t *context) {
    uintptr_t address = (uintptr_t)signal->si_addr;
    if (signal->si_code == SI_KERNEL) {
        text_add(out, "invalid memory access through a wild pointer");
    } else if (is_stack_overflow(address, stack_pointer(context))) {
        text_add(out, "stack overflow: endless recursion, or a local array that is too large");
    } else {
        text_add(out, "invalid ");
        text_add(out, is_bad_call(context, signal) ? "jump" : access_kind(context));
        text_add(out, " at address 0x");
        text_add_number(out, address, 16);
    }
}

static void describe_exception(Text *out, const TypeInfo *type) {
    const char *name = type->name + (type->name[0] == '*');
    int status = 0;
    const char *readable = __cxa_demangle ? __cxa_demangle(name, NULL, NULL, &status) : NULL;
    text_add(out, "uncaught C++ exception ");
    text_add(out, readable ? readable : name);
}

static void describe_abort(Text *out) {
    const TypeInfo *exception = __cxa_current_exception_type ? __cxa_current_exception_type() : 0;
    if (abort_message && *abort_message) {
        // An assertion's text starts with the program, the file and the function.
        const char *text = (*abort_message)->text, *assertion = strstr(text, ": Assertion `");
        text_add(out, assertion ? "assertion" : "");
        text_add(out, assertion ? assertion + strlen(": Assertion") : text);
        while (out->size && strchr(".\n", out->data[out->size - 1]))
            out->data[--out->size] = '\0';
    } else if (exception) {
        describe_exception(out, exception);
    } else {
        text_add(out, "abort() was called");
    }
}

void describe_signal(Text *out, const siginfo_t *signal, const ucontext_t *context) {
    if (signal->si_signo == SIGABRT)
        describe_abort(out);
    else if (signal->si_code <= 0)
        text_add(out, "the signal was sent by a program");
    else if (signal->si_signo == SIGSEGV || signal->si_signo == SIGBUS)
        describe_bad_access(out, signal, context);
    else if (signal->si_signo == SIGFPE && signal->si_code == FPE_INTDIV)
        text_add(out, "integer division by zero");
    else if (signal->si_signo == SIGFPE)
        text_add(out, "arithmetic error");
    else
        text_add(out, "illegal instruction, which compilers put where behaviour is undefined");
}
