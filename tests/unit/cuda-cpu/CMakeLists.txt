# The driver's own target is never sanitized, so its parts are compiled again here.
file(GLOB parts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/sandbox/inside/cuda-cpu/driver/*.c)
list(FILTER parts EXCLUDE REGEX "/(main|build|headers|judge|unit|tool)\\.c$")
add_library(cuda_cpu_parts STATIC ${parts})
target_include_directories(cuda_cpu_parts PUBLIC ${PROJECT_SOURCE_DIR}/sandbox/inside/cuda-cpu)
target_link_libraries(cuda_cpu_parts PUBLIC pg_base)
pargrade_checked(cuda_cpu_parts)

pargrade_unit_tests(cuda-cpu USES cuda_cpu_parts)
