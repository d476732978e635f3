extends: [shared/gcc, shared/openmpi]
sources: [.cpp, .cc, .cxx, .C, .c++, .c]
programs: [g++]
compiler: [g++]
when:
  mpi:
    compiler: ["{mpicxx}"]
