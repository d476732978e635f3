file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(pargrade-count SHARED ${sources})
target_link_libraries(pargrade-count PRIVATE inside_common ${CMAKE_DL_LIBS} pthread)
# The hook runs in every basic block, so it is optimised in every kind of build.
target_compile_options(pargrade-count PRIVATE -O2 -U_FORTIFY_SOURCE -fvisibility=hidden
                       -ftls-model=initial-exec)
target_link_options(pargrade-count PRIVATE -static-libgcc -Wl,-Bsymbolic)
pargrade_inside(pargrade-count)
# For the headers, which count-mpi and the emulator include.
pargrade_share(inside/count ${CMAKE_CURRENT_SOURCE_DIR})
