# The driver runs inside the sandbox, where only libc is certain, so it takes the few files of
# base/ that it uses instead of the library. include/ and runtime/ are compiled where they are used.
set(base_files buf.c clock.c error.c fs.c lexer.c memory.c path.c process.c units.c vec.c)
list(TRANSFORM base_files PREPEND ${PROJECT_SOURCE_DIR}/grader/base/)
file(GLOB driver_files CONFIGURE_DEPENDS driver/*.c)

add_executable(pargrade-cuda-cpu ${driver_files} ${base_files})
target_include_directories(pargrade-cuda-cpu PRIVATE ${PROJECT_SOURCE_DIR}/grader)
target_compile_options(pargrade-cuda-cpu PRIVATE -ffunction-sections
                       -include ${PROJECT_SOURCE_DIR}/grader/base/banned.h)
target_link_options(pargrade-cuda-cpu PRIVATE -Wl,--gc-sections,--as-needed)
target_link_libraries(pargrade-cuda-cpu PRIVATE m)
include(CheckLinkerFlag)
check_linker_flag(C -static PARGRADE_CAN_LINK_STATICALLY)
if(PARGRADE_CAN_LINK_STATICALLY)
  target_link_options(pargrade-cuda-cpu PRIVATE -static)
endif()
pargrade_inside(pargrade-cuda-cpu)
pargrade_share(inside/cuda-cpu ${CMAKE_CURRENT_SOURCE_DIR})

# Never part of the build: it tells linters and editors how the runtime is compiled.
include(CheckLanguage)
check_language(CXX)
if(CMAKE_CXX_COMPILER)
  enable_language(CXX)
  file(GLOB runtime_files CONFIGURE_DEPENDS runtime/*.cpp)
  add_library(cuda_cpu_runtime OBJECT EXCLUDE_FROM_ALL ${runtime_files})
  target_compile_options(cuda_cpu_runtime PRIVATE -std=gnu++14 -Wall -Wextra)
endif()
