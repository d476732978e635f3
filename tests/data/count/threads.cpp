#include "common.h"

#include <atomic>
#include <condition_variable>
#include <future>
#include <mutex>
#include <pthread.h>
#include <semaphore.h>
#include <sys/wait.h>
#include <thread>
#include <vector>

enum { THREADS = 8, SIZE = 1000, JOBS = 40 * THREADS };

template <class Function> static void on_all(Function function) {
    std::vector<std::thread> threads;
    for (int id = 0; id < THREADS; id++) threads.emplace_back(function, id);
    for (auto &thread : threads) thread.join();
}

static std::mutex lock;
static std::condition_variable changed;
static std::atomic<int> ticket;
static int turn, queued;

int main(int, char **argv) {
    MODE("even") for (int round = 0; round < 3; round++) on_all([](int) { work(SIZE); });
    MODE("joined-at-once") for (int id = 0; id < THREADS; id++) std::thread(work, SIZE).join();
    MODE("mutex") on_all([](int) {
        std::lock_guard<std::mutex> guard(lock);
        work(SIZE);
    });
    MODE("condition-turns") on_all([](int id) {
        std::unique_lock<std::mutex> guard(lock);
        changed.wait(guard, [&] { return turn == id; });
        guard.unlock();
        work(SIZE);
        guard.lock();
        turn++;
        changed.notify_all();
    });
    MODE("spin-turns") on_all([](int id) {
        while (ticket != id) continue;
        work(5 * SIZE);
        ticket++;
    });
    MODE("semaphore-turns") {
        static sem_t turns[THREADS + 1];
        for (int id = 0; id <= THREADS; id++) sem_init(&turns[id], 0, id == 0);
        on_all([](int id) {
            sem_wait(&turns[id]);
            work(SIZE);
            sem_post(&turns[id + 1]);
        });
    }
    MODE("future-turns") {
        static std::promise<void> turns[THREADS];
        on_all([](int id) {
            if (id) turns[id - 1].get_future().wait();
            work(SIZE);
            turns[id].set_value();
        });
    }
    MODE("barrier-turns") {
        static pthread_barrier_t barrier;
        pthread_barrier_init(&barrier, nullptr, THREADS);
        on_all([](int id) {
            for (int round = 0; round < THREADS; round++) {
                if (round == id) work(SIZE);
                pthread_barrier_wait(&barrier);
            }
        });
    }
    MODE("atomic-queue") on_all([](int) {
        while (ticket++ < JOBS) work(20);
    });
    MODE("pool") {
        std::thread producer([] {
            for (int job = 0; job < JOBS + THREADS; job++) {
                std::lock_guard<std::mutex> guard(lock);
                queued++;
                changed.notify_one();
            }
        });
        on_all([](int) {
            for (;; work(50)) {
                std::unique_lock<std::mutex> guard(lock);
                changed.wait(guard, [] { return queued > 0; });
                queued--;
                if (turn++ >= JOBS) return;
            }
        });
        producer.join();
    }
    MODE("async") {
        std::vector<std::future<long>> parts;
        for (int id = 0; id < THREADS; id++) parts.push_back(std::async(std::launch::async, work, SIZE));
        for (auto &part : parts) assert(part.get() == SIZE);
    }
    MODE("cancelled") {
        static sem_t never;
        sem_init(&never, 0, 0);
        pthread_t idlers[2];
        pthread_create(&idlers[0], nullptr, [](void *) { return sem_wait(&never), (void *)0; }, nullptr);
        pthread_create(&idlers[1], nullptr, [](void *) -> void * {
            for (std::unique_lock<std::mutex> guard(lock);;)
                pthread_cond_wait(changed.native_handle(), lock.native_handle());
        }, nullptr);
        on_all([](int) { work(SIZE); });
        for (pthread_t idler : idlers) pthread_cancel(idler), pthread_join(idler, nullptr);
    }
    // Nothing tells the runtime that this thread waits.
    MODE("pipe") {
        int ends[2];
        char byte;
        assert(pipe(ends) == 0);
        std::thread reader([&] { assert(read(ends[0], &byte, 1) == 1); });
        on_all([](int) { work(SIZE); });
        assert(write(ends[1], "", 1) == 1);
        reader.join();
    }
    MODE("fork") {
        if (fork() == 0) _exit(work(SIZE) != SIZE);
        wait(nullptr);
    }
    puts("done");
    fflush(stdout);
    MODE("_exit") _exit(0);
}
