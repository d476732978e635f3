pargrade_module(toolchain USES pg_course)
pargrade_share(toolchains ${PROJECT_SOURCE_DIR}/toolchains)
