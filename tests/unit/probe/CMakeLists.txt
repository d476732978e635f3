add_library(probe_forgery STATIC forgery.c)
target_include_directories(probe_forgery PUBLIC ${PROJECT_SOURCE_DIR}/sandbox/inside)
target_link_libraries(probe_forgery PUBLIC pg_probe)
pargrade_checked(probe_forgery)

pargrade_unit_tests(probe USES probe_forgery)
