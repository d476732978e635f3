/* What the compiler knows of a buffer, as it is told to the MPI probe just before the call. */
#ifndef PARGRADE_BUFFER_H
#define PARGRADE_BUFFER_H

enum pargrade_pointee {
    pargrade_unknown,
    pargrade_signed,
    pargrade_unsigned,
    pargrade_enumeration,
    pargrade_real,
    pargrade_pointer,
    pargrade_struct
};

enum pargrade_role { pargrade_source, pargrade_destination, pargrade_tag };

#ifdef __cplusplus
#define PARGRADE_HOOK extern "C" __attribute__((weak, nothrow, leaf)) void
#else
#define PARGRADE_HOOK __attribute__((weak, nothrow, leaf)) void
#endif

/* `spelt` says that the call names its datatype.
   `room` is the bytes from `start` to the end of its object, or all ones. `size` is that of the
   pointee, and `padding` has a bit for each byte of padding among a struct's first 64. */
PARGRADE_HOOK pargrade_note_buffer(unsigned long start, const char *name, int spelt,
                                   unsigned long room, int pointee, unsigned long size,
                                   unsigned long padding);
PARGRADE_HOOK pargrade_note_negative(int number, const char *text, int role);

#endif
