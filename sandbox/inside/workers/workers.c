// A launcher for frameworks that bring none: starts N copies of a command on the loopback.
//
//     pargrade-workers N COMMAND [ARGUMENT...]
//
// Each copy has its number in PARGRADE_WORKER. In the arguments, {port} becomes a free port to meet
// at, {addresses} a further address for each worker, joined by commas, and {addresses_json} the
// same as a JSON list. It ends when all copies have, or as soon as one fails.
#include <arpa/inet.h>
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/wait.h>
#include <unistd.h>

// Below the ports of outgoing connections, so that a worker that dials early takes nobody's.
enum { FIRST_PORT = 10000, PORT_COUNT = 22000, EXIT_OUR_FAULT = 125 };

typedef struct {
    unsigned start, tried;
} Ports;

__attribute__((noreturn)) static void give_up(const char *what) {
    fprintf(stderr, "pargrade-workers: %s: %s\n", what, strerror(errno));
    _exit(EXIT_OUR_FAULT);
}

static bool is_free(unsigned port) {
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)port),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    if (fd < 0)
        give_up("socket");
    bool bound = bind(fd, (struct sockaddr *)&address, sizeof address) == 0;
    close(fd);
    return bound;
}

static unsigned next_port(Ports *ports) {
    while (ports->tried < PORT_COUNT) {
        unsigned port = FIRST_PORT + (ports->start % PORT_COUNT + ports->tried++) % PORT_COUNT;
        if (is_free(port))
            return port;
    }
    give_up("no port is free on the loopback");
}

static char *list_addresses(Ports ports, long count, const char *quote) {
    char *text;
    size_t size;
    FILE *list = open_memstream(&text, &size);
    if (!list)
        give_up("open_memstream");
    fputs(quote[0] ? "[" : "", list);
    for (long i = 0; i < count; i++)
        fprintf(list, "%s%s127.0.0.1:%u%s", i ? "," : "", quote, next_port(&ports), quote);
    fputs(quote[0] ? "]" : "", list);
    fclose(list);
    return text;
}

static void fill(char **words, const char *placeholder, const char *value) {
    for (; *words; words++)
        for (const char *at; (at = strstr(*words, placeholder));)
            if (asprintf(words, "%.*s%s%s", (int)(at - *words), *words, value,
                         at + strlen(placeholder)) < 0)
                give_up("asprintf");
}

static void fill_addresses(char **words, long count) {
    // Without a sandbox, runs share the machine's ports; a random start keeps them apart.
    Ports ports = {0};
    if (getrandom(&ports.start, sizeof ports.start, 0) < 0)
        give_up("getrandom");
    char port[16];
    snprintf(port, sizeof port, "%u", next_port(&ports));
    char *plain = list_addresses(ports, count, ""), *json = list_addresses(ports, count, "\"");
    fill(words, "{port}", port);
    fill(words, "{addresses}", plain);
    fill(words, "{addresses_json}", json);
    free(plain);
    free(json);
}

static void start(char **words, long number) {
    pid_t child = fork();
    if (child < 0)
        give_up("fork");
    if (child > 0)
        return;
    char text[32];
    snprintf(text, sizeof text, "%ld", number);
    setenv("PARGRADE_WORKER", text, 1);
    execvp(words[0], words);
    give_up(words[0]);
}

int main(int argc, char **argv) {
    if (argc < 3) {
        fputs("pargrade-workers is started by pargrade\n", stderr);
        return EXIT_OUR_FAULT;
    }
    long count = strtol(argv[1], NULL, 10);
    fill_addresses(argv + 2, count);
    for (long number = 0; number < count; number++)
        start(argv + 2, number);
    int status = 0;
    for (long ended = 0; ended < count && status == 0; ended++)
        while (wait(&status) < 0)
            if (errno != EINTR)
                give_up("wait");
    return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE;
}
