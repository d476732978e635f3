// Ends in the way that its argument names. The comment on a line marks it for the tests.
#include <cassert>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <pthread.h>
#include <stdexcept>
#include <sys/wait.h>
#include <unistd.h>

int *volatile nowhere;
volatile int zero;
void (*volatile no_function)();

int recurse(int depth) { volatile char pad[200]; pad[0] = depth; return recurse(depth + 1) + pad[0]; } // recursion, thread-recursion
void *recurse_in_thread(void *) { return (void *)(long)recurse(0); }
void *write_in_thread(void *) {
    *nowhere = 1; // thread
    return nullptr;
}
__attribute__((noinline)) void large_array() { volatile char cells[64 << 20]; cells[5000] = 1; cells[zero] = cells[5000]; } // array
__attribute__((noinline)) void overrun() { volatile char cells[8]; for (long i = zero;; i++) cells[i] = 'x'; } // overrun

void in_thread(void *(*work)(void *)) {
    pthread_t thread;
    pthread_create(&thread, nullptr, work, nullptr);
    pthread_join(thread, nullptr);
}

int main(int, char **argv) {
    auto is = [&](const char *name) { return !strcmp(argv[1], name); };
    printf("before\n");
    if (is("write")) *nowhere = 1; // write
    if (is("read")) return *nowhere; // read
    if (is("library")) return strlen((char *)nowhere); // library
    if (is("call")) no_function(); // call
    if (is("divide")) return 7 / zero; // divide
    if (is("assert")) assert(zero == '"'); // assert
    if (is("abort")) abort(); // abort
    if (is("throw")) throw std::out_of_range("sample"); // throw
    if (is("free")) { void *volatile block = malloc(8); free(block); free(block); } // free
    if (is("recursion")) return recurse(0);
    if (is("array")) large_array();
    if (is("overrun")) overrun();
    if (is("thread")) in_thread(write_in_thread);
    if (is("thread-recursion")) in_thread(recurse_in_thread);
    if (is("exit")) exit(3); // exit
    if (is("return")) return 4;
    if (is("spin")) while (!zero) {} // spin
    if (is("children")) {
        if (!fork()) *nowhere = 1;
        wait(nullptr);
        return system("/bin/false") == 0;
    }
    return 0;
}
