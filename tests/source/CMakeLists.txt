add_executable(source_driver driver.c)
target_link_libraries(source_driver PRIVATE pg_source)
set_target_properties(source_driver PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/testbin)
pargrade_checked(source_driver)
pargrade_python_tests(source)
