# Shipped, and compiled for each Open MPI that is used.
pargrade_share(inside/count-mpi ${CMAKE_CURRENT_SOURCE_DIR})

# Compiled here only so that warnings and clang-tidy cover them.
pkg_check_modules(ompi QUIET IMPORTED_TARGET ompi-c)
if(ompi_FOUND)
  file(GLOB sources CONFIGURE_DEPENDS *.c)
  add_library(count_mpi_check OBJECT ${sources})
  target_link_libraries(count_mpi_check PRIVATE inside_common PkgConfig::ompi)
  pargrade_warnings(count_mpi_check)
endif()
