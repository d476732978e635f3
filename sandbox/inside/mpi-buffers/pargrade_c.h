/* PARGRADE_IN and PARGRADE_OUT for C. The buffer is evaluated once, outside any block of ours, so
   that a compound literal lives as long as before. */

enum pargrade_some_enumeration { pargrade_some_value };

#define PARGRADE_SAME(a, b) __builtin_types_compatible_p(a, b)
#define PARGRADE_IS_POINTER(value) (__builtin_classify_type(value) == 5)

/* Declares `name` as `outer`, or as a pointer to the elements if `outer` points to an array. */
#define PARGRADE_UNWRAP(name, outer)                                                               \
    __auto_type name =                                                                             \
        __builtin_choose_expr(PARGRADE_IS_POINTER(*outer) &&                                       \
                                  !PARGRADE_SAME(__typeof__(*outer), __typeof__((0, *outer))),     \
                              *outer, outer)

#define PARGRADE_POINTEE(value)                                                                    \
    _Generic(value, short                                                                          \
             : pargrade_signed, int                                                                \
             : pargrade_signed, long                                                               \
             : pargrade_signed, long long                                                          \
             : pargrade_signed, unsigned short                                                     \
             : pargrade_unsigned, _Bool                                                            \
             : pargrade_unsigned, unsigned long                                                    \
             : pargrade_unsigned, unsigned long long                                               \
             : pargrade_unsigned, float                                                            \
             : pargrade_real, double                                                               \
             : pargrade_real, long double                                                          \
             : pargrade_real, unsigned                                                             \
             : PARGRADE_SAME(__typeof__(value), unsigned) &&                                       \
                       PARGRADE_SAME(__typeof__(value), enum pargrade_some_enumeration)            \
                   ? pargrade_unsigned                                                             \
                   : pargrade_enumeration,                                                         \
               default                                                                             \
             : __builtin_classify_type(value) == 12 ? pargrade_struct                              \
               : PARGRADE_IS_POINTER(value) &&                                                     \
                       PARGRADE_SAME(__typeof__(value), __typeof__((0, value)))                    \
                   ? pargrade_pointer                                                              \
                   : pargrade_unknown)

struct pargrade_shape {
    int pointee;
    unsigned long size, padding;
};

#define PARGRADE_SHAPE(buffer)                                                                       \
    __extension__({                                                                                  \
        __typeof__(0 ? (buffer) : 0) pargrade_0 = 0;                                                 \
        __auto_type pargrade_1 = _Generic(pargrade_0, void *: "", const void *: "", int: "",       \
                                          default: pargrade_0); \
        PARGRADE_UNWRAP(pargrade_2, pargrade_1);                                                     \
        PARGRADE_UNWRAP(pargrade_3, pargrade_2);                                                     \
        PARGRADE_UNWRAP(pargrade_4, pargrade_3);                                                     \
        enum { pargrade_kind = PARGRADE_POINTEE(*pargrade_4) };                                      \
        typedef __typeof__((0, *__builtin_choose_expr((int)pargrade_kind == (int)pargrade_struct,    \
                                                      pargrade_4, ""))) pargrade_whole;              \
        typedef __typeof__(__builtin_choose_expr(sizeof(pargrade_whole) <= 64,                       \
                                                 *(pargrade_whole *)0, 0)) pargrade_small;           \
        (struct pargrade_shape){                                                                     \
            pargrade_kind, sizeof *pargrade_4,                                                       \
            (int)pargrade_kind == (int)pargrade_struct ? PARGRADE_PADDING(pargrade_small) : 0};      \
    })

PARGRADE_MPI_INLINE const void *pargrade_in(const void *start, const char *name, int spelt,
                                            struct pargrade_shape shape) {
    PARGRADE_NOTE(start, name, spelt, shape.pointee, shape.size, shape.padding);
    return start;
}

PARGRADE_MPI_INLINE void *pargrade_out(void *start, const char *name, int spelt,
                                       struct pargrade_shape shape) {
    PARGRADE_NOTE(start, name, spelt, shape.pointee, shape.size, shape.padding);
    return start;
}

#define PARGRADE_IN(buffer, name, spelt) pargrade_in(buffer, name, spelt, PARGRADE_SHAPE(buffer))
#define PARGRADE_OUT(buffer, name, spelt) pargrade_out(buffer, name, spelt, PARGRADE_SHAPE(buffer))
