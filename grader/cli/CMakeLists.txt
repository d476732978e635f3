pargrade_module(cli USES pg_app pg_web)
target_compile_definitions(pg_cli PRIVATE PARGRADE_VERSION="${PROJECT_VERSION}")

add_executable(pargrade main.c)
target_link_libraries(pargrade PRIVATE pg_cli)
pargrade_checked(pargrade)
set_target_properties(pargrade PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
install(TARGETS pargrade DESTINATION bin)

# The task library, which `test` and `verify` use outside any course.
foreach(folder scaffolds testcases reference)
  pargrade_share(library/${folder} ${PROJECT_SOURCE_DIR}/${folder})
endforeach()
configure_file(${PROJECT_SOURCE_DIR}/course.yaml
               ${PROJECT_BINARY_DIR}/share/pargrade/library/course.yaml COPYONLY)
install(FILES ${PROJECT_SOURCE_DIR}/course.yaml DESTINATION share/pargrade/library)
