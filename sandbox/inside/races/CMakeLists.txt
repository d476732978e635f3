add_library(pargrade-races SHARED atomics.c hooks.c threads.c watches.c)
target_link_libraries(pargrade-races PRIVATE inside_common atomic pthread)
pargrade_inside(pargrade-races)
