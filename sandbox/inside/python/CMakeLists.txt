pargrade_share(inside/python ${CMAKE_CURRENT_SOURCE_DIR})
