# Compiled where it is used, against that machine's CUDA Toolkit. This target only checks it.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(inside_gpu OBJECT ${sources})
target_include_directories(inside_gpu PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_include_directories(inside_gpu SYSTEM PRIVATE /usr/local/cuda/include)
pargrade_warnings(inside_gpu)
pargrade_share(inside/gpu ${CMAKE_CURRENT_SOURCE_DIR})
