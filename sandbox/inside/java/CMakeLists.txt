pargrade_share(inside/java ${CMAKE_CURRENT_SOURCE_DIR})
