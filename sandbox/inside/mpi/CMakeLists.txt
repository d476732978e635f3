# The grader links no MPI: these sources are shipped, and compiled for each Open MPI that is used.
pargrade_share(inside/mpi ${CMAKE_CURRENT_SOURCE_DIR})
pargrade_share(inside/mpi-buffers ${CMAKE_CURRENT_SOURCE_DIR}/../mpi-buffers)

# Compiled here only so that warnings and clang-tidy cover them.
pkg_check_modules(ompi QUIET IMPORTED_TARGET ompi-c)
if(ompi_FOUND)
  file(GLOB sources CONFIGURE_DEPENDS *.c)
  add_library(mpi_probe_check OBJECT ${sources})
  target_link_libraries(mpi_probe_check PRIVATE inside_common PkgConfig::ompi)
  pargrade_warnings(mpi_probe_check)
endif()
