add_library(pargrade-witness SHARED describe.c room.c stacks.c witness.c)
target_link_libraries(pargrade-witness PRIVATE inside_common ${CMAKE_DL_LIBS} pthread)
# Its own unwinder saves each program the loading of one. Nothing is bound late, in a handler.
target_link_options(pargrade-witness PRIVATE -static-libgcc -Wl,-z,now)
pargrade_inside(pargrade-witness)
