// How a language is built and launched: toolchains/*.yaml, fitted to this machine.
#ifndef TOOLCHAIN_TOOLCHAIN_H
#define TOOLCHAIN_TOOLCHAIN_H

#include "base/hash.h"
#include "course/course.h"
#include "toolchain/machine.h"

// A name that a Makefile may call, and the command that it stands for.
typedef struct {
    const char *name;
    Strings command;
} Shim;

// Something built once for a machine from pargrade's own sources, and lent to sandboxes.
typedef struct {
    const char *name;
    bool for_build;   // else for runs
    Strings sources;  // folders of share/pargrade/inside
    Strings wrappers; // prints the preprocessed mpi.h, from which wrappers.c is generated
    VEC(Strings) steps;
} Part;

typedef struct {
    Strings signs; // in a compiler's log
    const char *text;
} Advice;

// What a runtime needs by itself, which a run gets on top of the task's limits.
typedef struct {
    double time;
    size_t memory; // for each rank
    int processes; // likewise
} Allowance;

typedef struct {
    const char *name;
    Strings features;    // mpi, openmp, address, emulated, ...
    const char *problem; // why this machine cannot use it, with the way out; else NULL
    const char *runtime; // the folder of the first program that `locate` chose, or NULL
    bool times_gpus;     // the toolkit has what it takes to measure GPU time
    Digest platform;     // of the versions of its programs and of Open MPI
    Digest identity;     // of the platform and all below
    Digest for_builds;   // the same without what only runs use, so that these share a build

    Strings sources; // the extensions of translation units
    Strings programs, search, mounts;
    const char *install;
    const char *empty_program; // its source; NULL where C will do
    Strings compiler, flags, debug_flags, checking_flags, literal_flags, link_flags;
    Strings precompile, prebuilt; // short cuts; see execute/build_shortcuts.h
    Strings environment;          // NAME=value, for builds and launchers
    Strings locate, class_path;
    Strings run; // starts a product that is a folder; empty where it is an executable
    Strings run_flags;
    Allowance allowance;
    Strings lost_peer, out_of_memory; // signs in an exception's text
    Strings launcher;
    const char *rank_variable;
    Strings wrapper, preload, rank_environment; // for each rank
    VEC(Shim) shims;
    VEC(Part) parts;
    VEC(Advice) advice;
} Toolchain;

// False for a bad file. What the machine lacks is the toolchain's `problem`.
bool toolchain_load(const Toolchain **out, Machine *machine, const Course *course,
                    const char *language, const Strings *features, Error *error);

bool toolchain_has(const Toolchain *toolchain, const char *feature);
// Whether its programs run in an interpreter or a virtual machine.
bool toolchain_is_hosted(const Toolchain *toolchain);
bool toolchain_compiles(const Toolchain *toolchain, const char *file);

#endif
