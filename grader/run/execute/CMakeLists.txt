pargrade_module(execute USES pg_model pg_probe pg_sandbox pg_splice pg_toolchain)
target_include_directories(pg_execute PRIVATE ${PROJECT_SOURCE_DIR}/sandbox/inside)
