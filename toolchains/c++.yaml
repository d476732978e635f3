extends: [shared/gcc, shared/openmpi]
sources: [.cpp, .cc, .cxx, .C, .c++, .c]
programs: [g++]
compiler: [g++]
when:
  mpi:
    compiler: ["{mpicxx}"]
  shortcuts:
    precompile: [-c, -x, c++-header]
  mpi4+shortcuts:
    # The MPI:: bindings, of which some 220 functions would be compiled again in every build.
    prebuilt: [/ompi/mpi/cxx/]
