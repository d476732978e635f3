pargrade_module(probe USES pg_base)
# The record's layout is stated once, beside the code that writes it.
target_include_directories(pg_probe PRIVATE ${PROJECT_SOURCE_DIR}/sandbox/inside)
