extends: [shared/gcc, shared/openmpi]
sources: [.c]
programs: [gcc]
compiler: [gcc]
when:
  mpi:
    compiler: ["{mpicc}"]
  # Without mpi.h, C's headers are read as quickly as a precompiled one.
  mpi+shortcuts:
    precompile: [-c, -x, c-header]
