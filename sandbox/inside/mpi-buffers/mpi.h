/* Stands before the real mpi.h, and passes each buffer of a call through a function that returns it
   unchanged and tells the probe its type and size. A program that does not compile with these
   macros, or is warned of them, is built again without. */
#pragma GCC system_header
#ifndef PARGRADE_MPI_H
#define PARGRADE_MPI_H

#include_next <mpi.h>

#if __GNUC__ >= 11

#include "pargrade_buffer.h"

#define PARGRADE_MPI_INLINE static __inline__ __attribute__((always_inline, artificial, unused))

/* nvcc has a front end of its own, which lacks the newer built-in functions. */
#if __GNUC__ >= 12 && !defined __NVCC__
#define PARGRADE_ROOM(start) __builtin_dynamic_object_size(start, 0)
#else
#define PARGRADE_ROOM(start) __builtin_object_size(start, 0)
#endif

#define PARGRADE_NOTE(start, name, spelt, pointee, size, padding)                                  \
    if (pargrade_note_buffer)                                                                      \
    pargrade_note_buffer((unsigned long)(start), name, spelt, PARGRADE_ROOM(start), pointee, size, \
                         padding)

/* In brackets these can be told from a plain -1, even after they have passed through a macro. */
#if MPI_ANY_SOURCE == -1 && MPI_ANY_TAG == -1 && MPI_PROC_NULL == -2
#undef MPI_ANY_SOURCE
#undef MPI_ANY_TAG
#undef MPI_PROC_NULL
#define MPI_ANY_SOURCE (-1)
#define MPI_ANY_TAG (-1)
#define MPI_PROC_NULL (-2)
#endif

PARGRADE_MPI_INLINE MPI_Request *pargrade_requests(MPI_Request *start, const char *name) {
    PARGRADE_NOTE(start, name, 0, pargrade_unknown, 1, 0);
    return start;
}

PARGRADE_MPI_INLINE MPI_Status *pargrade_statuses(MPI_Status *start, const char *name) {
    PARGRADE_NOTE(start, name, 0, pargrade_unknown, 1, 0);
    return start;
}

PARGRADE_MPI_INLINE int pargrade_number(int number, const char *text, int role) {
    if (number < 0 && pargrade_note_negative)
        pargrade_note_negative(number, text, role);
    return number;
}

/* For a type of at most 64 bytes. */
#ifdef __NVCC__
#define PARGRADE_PADDING(type) 0
#else
#define PARGRADE_PADDING(type)                                                                     \
    __extension__({                                                                                \
        unsigned char pargrade_bytes[64] __attribute__((aligned(64)));                             \
        unsigned long pargrade_mask = 0, pargrade_at;                                              \
        __builtin_memset(pargrade_bytes, 0xff, 64);                                                \
        __builtin_clear_padding((type *)(void *)pargrade_bytes);                                   \
        for (pargrade_at = 0; pargrade_at < sizeof(type); pargrade_at++)                           \
            pargrade_mask |= (unsigned long)!pargrade_bytes[pargrade_at] << pargrade_at;           \
        pargrade_mask;                                                                             \
    })
#endif

#ifdef __cplusplus
#include "pargrade_cxx.h"
#else
#include "pargrade_c.h"
#endif

/* Whether these arguments name a predefined datatype, as opposed to a variable that holds one. */
#define PARGRADE_SPELT(...)                                                                        \
    (__builtin_strstr(#__VA_ARGS__, "MPI_Datatype") || __builtin_strstr(#__VA_ARGS__, "MPI::"))

/* The names are the text of the arguments before their own macros are expanded. */
#define PARGRADE_TO(rank, name) pargrade_number(rank, name, pargrade_destination)
#define PARGRADE_FROM(rank, name, tag, other)                                                      \
    pargrade_number(rank, name, pargrade_source), pargrade_number(tag, other, pargrade_tag)
#define PARGRADE_SEND(call, name, from, ...)                                                       \
    call(PARGRADE_IN(from, name, PARGRADE_SPELT(__VA_ARGS__)), __VA_ARGS__)
#define PARGRADE_RECEIVE(call, name, into, ...)                                                    \
    call(PARGRADE_OUT(into, name, PARGRADE_SPELT(__VA_ARGS__)), __VA_ARGS__)
#define PARGRADE_MPI_REDUCE(call, name, other, from, into, ...)                                    \
    call(PARGRADE_IN(from, name, 1), PARGRADE_OUT(into, other, 1), __VA_ARGS__)
#define PARGRADE_MOVE(call, name, other, from, a, b, into, ...)                                    \
    call(PARGRADE_IN(from, name, PARGRADE_SPELT(b)), a, b,                                         \
         PARGRADE_OUT(into, other, PARGRADE_SPELT(__VA_ARGS__)), __VA_ARGS__)
#define PARGRADE_MOVE_V(call, name, other, from, a, b, c, into, ...)                               \
    call(PARGRADE_IN(from, name, PARGRADE_SPELT(c)), a, b, c,                                      \
         PARGRADE_OUT(into, other, PARGRADE_SPELT(__VA_ARGS__)), __VA_ARGS__)
#define PARGRADE_EXCHANGE(call, name, other, from, a, b, c, d, into, ...)                          \
    call(PARGRADE_IN(from, name, PARGRADE_SPELT(b)), a, b, c, d,                                   \
         PARGRADE_OUT(into, other, PARGRADE_SPELT(__VA_ARGS__)), __VA_ARGS__)

#define MPI_Send(f, n, d, r, ...)                                                                  \
    PARGRADE_SEND(MPI_Send, #f, f, n, d, PARGRADE_TO(r, #r), __VA_ARGS__)
#define MPI_Isend(f, n, d, r, ...)                                                                 \
    PARGRADE_SEND(MPI_Isend, #f, f, n, d, PARGRADE_TO(r, #r), __VA_ARGS__)
#define MPI_Ssend(f, ...) PARGRADE_SEND(MPI_Ssend, #f, f, __VA_ARGS__)
#define MPI_Issend(f, ...) PARGRADE_SEND(MPI_Issend, #f, f, __VA_ARGS__)
#define MPI_Bsend(f, ...) PARGRADE_SEND(MPI_Bsend, #f, f, __VA_ARGS__)
#define MPI_Ibsend(f, ...) PARGRADE_SEND(MPI_Ibsend, #f, f, __VA_ARGS__)
#define MPI_Rsend(f, ...) PARGRADE_SEND(MPI_Rsend, #f, f, __VA_ARGS__)
#define MPI_Irsend(f, ...) PARGRADE_SEND(MPI_Irsend, #f, f, __VA_ARGS__)
#define MPI_Send_init(f, ...) PARGRADE_SEND(MPI_Send_init, #f, f, __VA_ARGS__)
#define MPI_Ssend_init(f, ...) PARGRADE_SEND(MPI_Ssend_init, #f, f, __VA_ARGS__)
#define MPI_Bsend_init(f, ...) PARGRADE_SEND(MPI_Bsend_init, #f, f, __VA_ARGS__)
#define MPI_Rsend_init(f, ...) PARGRADE_SEND(MPI_Rsend_init, #f, f, __VA_ARGS__)
#define MPI_Put(f, ...) PARGRADE_SEND(MPI_Put, #f, f, __VA_ARGS__)
#define MPI_Accumulate(f, ...) PARGRADE_SEND(MPI_Accumulate, #f, f, __VA_ARGS__)
#define MPI_Recv(t, n, d, r, g, ...)                                                               \
    PARGRADE_RECEIVE(MPI_Recv, #t, t, n, d, PARGRADE_FROM(r, #r, g, #g), __VA_ARGS__)
#define MPI_Irecv(t, n, d, r, g, ...)                                                              \
    PARGRADE_RECEIVE(MPI_Irecv, #t, t, n, d, PARGRADE_FROM(r, #r, g, #g), __VA_ARGS__)
#define MPI_Waitall(n, r, s) MPI_Waitall(n, pargrade_requests(r, #r), pargrade_statuses(s, #s))
#define MPI_Testall(n, r, f, s)                                                                    \
    MPI_Testall(n, pargrade_requests(r, #r), f, pargrade_statuses(s, #s))
#define MPI_Pack(f, ...) PARGRADE_SEND(MPI_Pack, #f, f, __VA_ARGS__)
#define MPI_Unpack(f, n, p, t, ...)                                                                \
    MPI_Unpack(f, n, p, PARGRADE_OUT(t, #t, PARGRADE_SPELT(__VA_ARGS__)), __VA_ARGS__)
#define MPI_Bcast(t, ...) PARGRADE_RECEIVE(MPI_Bcast, #t, t, __VA_ARGS__)
#define MPI_Ibcast(t, ...) PARGRADE_RECEIVE(MPI_Ibcast, #t, t, __VA_ARGS__)
#define MPI_Recv_init(t, ...) PARGRADE_RECEIVE(MPI_Recv_init, #t, t, __VA_ARGS__)
#define MPI_Sendrecv_replace(t, ...) PARGRADE_RECEIVE(MPI_Sendrecv_replace, #t, t, __VA_ARGS__)
#define MPI_Get(t, ...) PARGRADE_RECEIVE(MPI_Get, #t, t, __VA_ARGS__)
#define MPI_Win_create(t, ...) PARGRADE_RECEIVE(MPI_Win_create, #t, t, __VA_ARGS__)
#define MPI_Reduce(f, t, ...) PARGRADE_MPI_REDUCE(MPI_Reduce, #f, #t, f, t, __VA_ARGS__)
#define MPI_Ireduce(f, t, ...) PARGRADE_MPI_REDUCE(MPI_Ireduce, #f, #t, f, t, __VA_ARGS__)
#define MPI_Allreduce(f, t, ...) PARGRADE_MPI_REDUCE(MPI_Allreduce, #f, #t, f, t, __VA_ARGS__)
#define MPI_Iallreduce(f, t, ...) PARGRADE_MPI_REDUCE(MPI_Iallreduce, #f, #t, f, t, __VA_ARGS__)
#define MPI_Scan(f, t, ...) PARGRADE_MPI_REDUCE(MPI_Scan, #f, #t, f, t, __VA_ARGS__)
#define MPI_Iscan(f, t, ...) PARGRADE_MPI_REDUCE(MPI_Iscan, #f, #t, f, t, __VA_ARGS__)
#define MPI_Exscan(f, t, ...) PARGRADE_MPI_REDUCE(MPI_Exscan, #f, #t, f, t, __VA_ARGS__)
#define MPI_Iexscan(f, t, ...) PARGRADE_MPI_REDUCE(MPI_Iexscan, #f, #t, f, t, __VA_ARGS__)
#define MPI_Reduce_scatter(f, t, ...)                                                              \
    PARGRADE_MPI_REDUCE(MPI_Reduce_scatter, #f, #t, f, t, __VA_ARGS__)
#define MPI_Ireduce_scatter(f, t, ...)                                                             \
    PARGRADE_MPI_REDUCE(MPI_Ireduce_scatter, #f, #t, f, t, __VA_ARGS__)
#define MPI_Reduce_scatter_block(f, t, ...)                                                        \
    PARGRADE_MPI_REDUCE(MPI_Reduce_scatter_block, #f, #t, f, t, __VA_ARGS__)
#define MPI_Ireduce_scatter_block(f, t, ...)                                                       \
    PARGRADE_MPI_REDUCE(MPI_Ireduce_scatter_block, #f, #t, f, t, __VA_ARGS__)
#define MPI_Gather(f, a, b, t, ...) PARGRADE_MOVE(MPI_Gather, #f, #t, f, a, b, t, __VA_ARGS__)
#define MPI_Igather(f, a, b, t, ...) PARGRADE_MOVE(MPI_Igather, #f, #t, f, a, b, t, __VA_ARGS__)
#define MPI_Gatherv(f, a, b, t, ...) PARGRADE_MOVE(MPI_Gatherv, #f, #t, f, a, b, t, __VA_ARGS__)
#define MPI_Igatherv(f, a, b, t, ...) PARGRADE_MOVE(MPI_Igatherv, #f, #t, f, a, b, t, __VA_ARGS__)
#define MPI_Scatter(f, a, b, t, ...) PARGRADE_MOVE(MPI_Scatter, #f, #t, f, a, b, t, __VA_ARGS__)
#define MPI_Iscatter(f, a, b, t, ...) PARGRADE_MOVE(MPI_Iscatter, #f, #t, f, a, b, t, __VA_ARGS__)
#define MPI_Allgather(f, a, b, t, ...) PARGRADE_MOVE(MPI_Allgather, #f, #t, f, a, b, t, __VA_ARGS__)
#define MPI_Iallgather(f, a, b, t, ...)                                                            \
    PARGRADE_MOVE(MPI_Iallgather, #f, #t, f, a, b, t, __VA_ARGS__)
#define MPI_Allgatherv(f, a, b, t, ...)                                                            \
    PARGRADE_MOVE(MPI_Allgatherv, #f, #t, f, a, b, t, __VA_ARGS__)
#define MPI_Iallgatherv(f, a, b, t, ...)                                                           \
    PARGRADE_MOVE(MPI_Iallgatherv, #f, #t, f, a, b, t, __VA_ARGS__)
#define MPI_Alltoall(f, a, b, t, ...) PARGRADE_MOVE(MPI_Alltoall, #f, #t, f, a, b, t, __VA_ARGS__)
#define MPI_Ialltoall(f, a, b, t, ...) PARGRADE_MOVE(MPI_Ialltoall, #f, #t, f, a, b, t, __VA_ARGS__)
#define MPI_Scatterv(f, a, b, c, t, ...)                                                           \
    PARGRADE_MOVE_V(MPI_Scatterv, #f, #t, f, a, b, c, t, __VA_ARGS__)
#define MPI_Iscatterv(f, a, b, c, t, ...)                                                          \
    PARGRADE_MOVE_V(MPI_Iscatterv, #f, #t, f, a, b, c, t, __VA_ARGS__)
#define MPI_Alltoallv(f, a, b, c, t, ...)                                                          \
    PARGRADE_MOVE_V(MPI_Alltoallv, #f, #t, f, a, b, c, t, __VA_ARGS__)
#define MPI_Ialltoallv(f, a, b, c, t, ...)                                                         \
    PARGRADE_MOVE_V(MPI_Ialltoallv, #f, #t, f, a, b, c, t, __VA_ARGS__)
#define MPI_Sendrecv(f, a, b, c, d, t, n, e, r, g, ...)                                            \
    PARGRADE_EXCHANGE(MPI_Sendrecv, #f, #t, f, a, b, PARGRADE_TO(c, #c), d, t, n, e,               \
                      PARGRADE_FROM(r, #r, g, #g), __VA_ARGS__)

#endif
#endif
