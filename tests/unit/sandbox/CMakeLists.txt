add_executable(misbehave ${PROJECT_SOURCE_DIR}/tests/data/misbehaving/misbehave.c)
target_link_libraries(misbehave PRIVATE pthread)
set_target_properties(misbehave PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/testbin)

add_library(sandbox_bench STATIC bench.c)
target_link_libraries(sandbox_bench PUBLIC pg_sandbox test_support)
pargrade_checked(sandbox_bench)
add_dependencies(sandbox_bench misbehave)

pargrade_unit_tests(sandbox USES sandbox_bench)
# The watchdog takes a SIGKILL for the machine's doing while another test runs out of memory.
set_tests_properties(sandbox.isolation PROPERTIES RUN_SERIAL ON)
