cmake_minimum_required(VERSION 3.18)
project(pargrade VERSION 0.4.0 LANGUAGES C)

option(PARGRADE_WERROR "Treat compiler warnings as errors" OFF)
option(PARGRADE_SANITIZE "Build the grader with ASan and UBSan" OFF)
option(PARGRADE_FUZZ "Link tests/fuzz with libFuzzer; see scripts/fuzz" OFF)
option(BUILD_TESTING "Build the tests" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Libraries.cmake)
include(cmake/Modules.cmake)

# Every folder with a CMakeLists.txt is a module; pargrade_module() states what it may include.
file(GLOB_RECURSE module_lists CONFIGURE_DEPENDS grader/CMakeLists.txt reports/CMakeLists.txt
     sandbox/CMakeLists.txt)
file(GLOB packaging_list packaging/CMakeLists.txt)
if(BUILD_TESTING)
  enable_testing()
  include(cmake/Testing.cmake)
  file(GLOB test_lists CONFIGURE_DEPENDS tests/*/CMakeLists.txt tests/unit/*/CMakeLists.txt)
endif()
foreach(list IN LISTS module_lists packaging_list test_lists)
  get_filename_component(folder ${list} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
