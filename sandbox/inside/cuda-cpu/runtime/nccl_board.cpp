#include "nccl_board.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

namespace pargrade_cuda {
namespace {

// About 1 MiB for all outboxes and channels, since a sandbox's /dev/shm is small.
size_t piece_size_for(size_t ranks) {
    return std::max<size_t>(4096, (1 << 20) / (ranks * (ranks + 1)) / 4096 * 4096);
}

void *map_board(const std::string &name, size_t size) {
    if (name.empty())
        return mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    int file = shm_open(name.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0)
        return MAP_FAILED;
    // Taking the room now turns a later SIGBUS into an error.
    do
        errno = posix_fallocate(file, 0, static_cast<off_t>(size));
    while (errno == EINTR);
    void *mapping =
        errno ? MAP_FAILED : mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    return mapping;
}

} // namespace

void Board::lock() {
    while (locked.exchange(true, std::memory_order_acquire))
        sched_yield();
}

void Board::unlock() {
    locked.store(false, std::memory_order_release);
}

size_t Board::piece_size() const {
    return piece_size_for(ranks);
}

char *Board::outbox(int rank) {
    return reinterpret_cast<char *>(this + 1) + rank * piece_size();
}

char *Board::channel_data(int from, int to) {
    return outbox((from + 1) * ranks + to);
}

std::shared_ptr<Board> board_open(const std::string &name, int ranks) {
    size_t size = sizeof(Board) + piece_size_for(ranks) * ranks * (ranks + 1);
    void *mapping = map_board(name, size);
    if (mapping == MAP_FAILED)
        stop_unsupported(format("NCCL without %zu bytes in /dev/shm (%s)", size, strerror(errno)));
    return {static_cast<Board *>(mapping), [size](Board *board) { munmap(board, size); }};
}

void board_unlink(const std::string &name) {
    if (!name.empty())
        shm_unlink(name.c_str());
}

} // namespace pargrade_cuda
