/* PARGRADE_IN and PARGRADE_OUT for C++. A pointer keeps its type, so overloads resolve as before.
 */
extern "C++" {

template <class T, bool> struct pargrade_padding {
    static unsigned long mask() {
        return 0;
    }
};
template <class T> struct pargrade_padding<T, true> {
    static unsigned long mask() {
        return PARGRADE_PADDING(T);
    }
};

/* A class that names a value_type, as std::array and std::complex do, may well be a row of them. */
template <class T> char (&pargrade_holds_values(typename T::value_type *))[2];
template <class T> char pargrade_holds_values(...);

template <class T> struct pargrade_shape {
    static const bool plain = __is_class(T) && __is_trivially_copyable(T);
    static const bool row = plain && sizeof pargrade_holds_values<T>(0) == 2;
    static const int pointee = __is_enum(T)            ? pargrade_enumeration
                               : __is_class(T) && !row ? pargrade_struct
                                                       : pargrade_unknown;
    static const unsigned long size = sizeof(T);
    static unsigned long padding() {
        return pargrade_padding<T, (plain && size <= 64)>::mask();
    }
};

template <int kind, unsigned long bytes> struct pargrade_scalar {
    static const int pointee = kind;
    static const unsigned long size = bytes;
    static unsigned long padding() {
        return 0;
    }
};

#define PARGRADE_SCALAR(type, kind)                                                                \
    template <> struct pargrade_shape<type> : pargrade_scalar<kind, sizeof(type)> {}
PARGRADE_SCALAR(bool, pargrade_unsigned);
PARGRADE_SCALAR(short, pargrade_signed);
PARGRADE_SCALAR(int, pargrade_signed);
PARGRADE_SCALAR(long, pargrade_signed);
PARGRADE_SCALAR(long long, pargrade_signed);
PARGRADE_SCALAR(unsigned short, pargrade_unsigned);
PARGRADE_SCALAR(unsigned, pargrade_unsigned);
PARGRADE_SCALAR(unsigned long, pargrade_unsigned);
PARGRADE_SCALAR(unsigned long long, pargrade_unsigned);
PARGRADE_SCALAR(float, pargrade_real);
PARGRADE_SCALAR(double, pargrade_real);
PARGRADE_SCALAR(long double, pargrade_real);
template <> struct pargrade_shape<void> : pargrade_scalar<pargrade_unknown, 1> {};
template <class T> struct pargrade_shape<T *> : pargrade_scalar<pargrade_pointer, sizeof(T *)> {};
template <class T> struct pargrade_shape<const T> : pargrade_shape<T> {};
template <class T, unsigned long n> struct pargrade_shape<T[n]> : pargrade_shape<T> {};
template <class T, unsigned long n> struct pargrade_shape<const T[n]> : pargrade_shape<T> {};

template <class T> PARGRADE_MPI_INLINE T *pargrade_buffer(T *start, const char *name, int spelt) {
    typedef pargrade_shape<T> shape;
    PARGRADE_NOTE(start, name, spelt, shape::pointee, shape::size, shape::padding());
    return start;
}

/* For NULL, and for an array of variable length. */
PARGRADE_MPI_INLINE void *pargrade_buffer(void *start, const char *name, int spelt) {
    return pargrade_buffer<void>(start, name, spelt);
}
}

#define PARGRADE_IN(buffer, name, spelt) pargrade_buffer(buffer, name, spelt)
#define PARGRADE_OUT(buffer, name, spelt) pargrade_buffer(buffer, name, spelt)

/* The methods of the MPI:: bindings. A program that declares such a name itself does not compile.
 */
#ifdef MPIPP_H
#define Send(f, ...) PARGRADE_SEND(Send, #f, f, __VA_ARGS__)
#define Ssend(f, ...) PARGRADE_SEND(Ssend, #f, f, __VA_ARGS__)
#define Bsend(f, ...) PARGRADE_SEND(Bsend, #f, f, __VA_ARGS__)
#define Rsend(f, ...) PARGRADE_SEND(Rsend, #f, f, __VA_ARGS__)
#define Isend(f, ...) PARGRADE_SEND(Isend, #f, f, __VA_ARGS__)
#define Issend(f, ...) PARGRADE_SEND(Issend, #f, f, __VA_ARGS__)
#define Recv(f, ...) PARGRADE_SEND(Recv, #f, f, __VA_ARGS__)
#define Irecv(f, ...) PARGRADE_SEND(Irecv, #f, f, __VA_ARGS__)
#define Bcast(f, ...) PARGRADE_SEND(Bcast, #f, f, __VA_ARGS__)
#define Sendrecv_replace(f, ...) PARGRADE_SEND(Sendrecv_replace, #f, f, __VA_ARGS__)
#define Reduce(f, t, ...) PARGRADE_MPI_REDUCE(Reduce, #f, #t, f, t, __VA_ARGS__)
#define Allreduce(f, t, ...) PARGRADE_MPI_REDUCE(Allreduce, #f, #t, f, t, __VA_ARGS__)
#define Gather(f, a, b, t, ...) PARGRADE_MOVE(Gather, #f, #t, f, a, b, t, __VA_ARGS__)
#define Gatherv(f, a, b, t, ...) PARGRADE_MOVE(Gatherv, #f, #t, f, a, b, t, __VA_ARGS__)
#define Scatter(f, a, b, t, ...) PARGRADE_MOVE(Scatter, #f, #t, f, a, b, t, __VA_ARGS__)
#define Allgather(f, a, b, t, ...) PARGRADE_MOVE(Allgather, #f, #t, f, a, b, t, __VA_ARGS__)
#define Allgatherv(f, a, b, t, ...) PARGRADE_MOVE(Allgatherv, #f, #t, f, a, b, t, __VA_ARGS__)
#define Alltoall(f, a, b, t, ...) PARGRADE_MOVE(Alltoall, #f, #t, f, a, b, t, __VA_ARGS__)
#define Scatterv(f, a, b, c, t, ...) PARGRADE_MOVE_V(Scatterv, #f, #t, f, a, b, c, t, __VA_ARGS__)
#define Alltoallv(f, a, b, c, t, ...) PARGRADE_MOVE_V(Alltoallv, #f, #t, f, a, b, c, t, __VA_ARGS__)
#define Sendrecv(f, a, b, c, d, t, ...)                                                            \
    PARGRADE_EXCHANGE(Sendrecv, #f, #t, f, a, b, c, d, t, __VA_ARGS__)
#endif
