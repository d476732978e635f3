pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

# The distribution's Python comes first: it is the one that scripts/setup gives pytest to.
find_program(PYTEST NAMES pytest-3 pytest HINTS /usr/bin REQUIRED)

# One cmocka program for each test_*.c in this folder.
function(pargrade_unit_tests group)
  cmake_parse_arguments(arg "" "" "USES;SOURCES" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS test_*.c)
  foreach(source IN LISTS sources)
    get_filename_component(name ${source} NAME_WE)
    string(REGEX REPLACE "^test_" "" topic ${name})
    add_executable(${group}_${name} ${source} ${arg_SOURCES})
    target_link_libraries(${group}_${name} PRIVATE test_support ${arg_USES})
    # One folder below the build's root, as bin/ is, so that libexec/ and share/ are found.
    set_target_properties(${group}_${name} PROPERTIES
                          RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/testbin)
    pargrade_checked(${group}_${name})
    add_test(NAME ${group}.${topic} COMMAND ${group}_${name})
    set_tests_properties(${group}.${topic} PROPERTIES TIMEOUT 600)
  endforeach()
endfunction()

# One CTest entry for each test_*.py in this folder.
function(pargrade_python_tests group)
  file(GLOB sources CONFIGURE_DEPENDS test_*.py)
  foreach(source IN LISTS sources)
    get_filename_component(name ${source} NAME_WE)
    string(REGEX REPLACE "^test_" "" topic ${name})
    add_test(NAME ${group}.${topic} COMMAND ${PYTEST} -q -rs -p no:cacheprovider ${source})
    set_tests_properties(${group}.${topic} PROPERTIES TIMEOUT 3600
                         ENVIRONMENT "PARGRADE_BUILD=${PROJECT_BINARY_DIR};PYTHONDONTWRITEBYTECODE=1")
  endforeach()
endfunction()
