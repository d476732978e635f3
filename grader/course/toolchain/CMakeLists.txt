pargrade_module(toolchain USES pg_course)
pargrade_share(toolchains ${PROJECT_SOURCE_DIR}/toolchains)

configure_file(${PROJECT_SOURCE_DIR}/scripts/frameworks ${PROJECT_BINARY_DIR}/bin/pargrade-frameworks
               COPYONLY)
install(PROGRAMS ${PROJECT_SOURCE_DIR}/scripts/frameworks DESTINATION bin RENAME pargrade-frameworks)
