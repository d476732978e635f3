# Linked into each preloaded library, and shipped for those that are compiled on the user's machine.
add_library(inside_common STATIC events.c frames.c refusals.c)
target_include_directories(inside_common PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
set_target_properties(inside_common PROPERTIES POSITION_INDEPENDENT_CODE ON)
pargrade_warnings(inside_common)
pargrade_share(inside/common ${CMAKE_CURRENT_SOURCE_DIR})
