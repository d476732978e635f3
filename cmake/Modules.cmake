# The build tree has the layout of an installed one (bin/, libexec/, share/), so that the program
# finds its parts in the same way in both.

function(pargrade_warnings target)
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes
                         -Wmissing-prototypes -Wvla -Wwrite-strings)
  if(PARGRADE_WERROR)
    target_compile_options(${target} PRIVATE -Werror)
  endif()
endfunction()

# For code that runs outside the sandbox.
function(pargrade_checked target)
  pargrade_warnings(${target})
  # What is cached depends on it; see base/build_id.h.
  target_link_options(${target} PRIVATE LINKER:--build-id)
  # Or every worker would look up the same functions again.
  target_link_options(${target} PRIVATE LINKER:-z,now)
  if(PARGRADE_SANITIZE)
    # Reports need only lines. Relocating the sanitizers' tables would slow down every start.
    target_compile_options(${target} PRIVATE -fsanitize=address,undefined -fno-sanitize-recover=all
                           -g1)
    target_link_options(${target} PRIVATE -fsanitize=address,undefined -no-pie)
    target_compile_definitions(${target} PRIVATE PARGRADE_SANITIZED)
  endif()
endfunction()

# pargrade_module(NAME [USES target...] [PRIVATELY target...] [FOLDERS subfolder...]) makes the
# library pg_NAME from the sources of this folder and of those subfolders.
# Its headers are reachable as "NAME/x.h" only by targets that link it, so an include against the
# direction of the dependencies does not compile. What it uses PRIVATELY, its own users cannot reach.
function(pargrade_module name)
  cmake_parse_arguments(arg "" "" "USES;PRIVATELY;FOLDERS" ${ARGN})
  list(TRANSFORM arg_FOLDERS APPEND /*.c)
  file(GLOB sources CONFIGURE_DEPENDS *.c ${arg_FOLDERS})
  list(FILTER sources EXCLUDE REGEX "/main\\.c$")
  set(include_folder ${PROJECT_BINARY_DIR}/modules/${name})
  file(MAKE_DIRECTORY ${include_folder})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_folder}/${name} SYMBOLIC)
  add_library(pg_${name} STATIC ${sources})
  target_include_directories(pg_${name} PUBLIC ${include_folder})
  target_link_libraries(pg_${name} PUBLIC ${arg_USES} PRIVATE ${arg_PRIVATELY})
  target_compile_options(pg_${name} PRIVATE -include ${PROJECT_SOURCE_DIR}/grader/base/banned.h)
  pargrade_checked(pg_${name})
endfunction()

# A program or library that runs inside the sandbox: libexec/pargrade/NAME. Never sanitized.
function(pargrade_inside target)
  pargrade_warnings(${target})
  set_target_properties(${target} PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/pargrade
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/pargrade)
  install(TARGETS ${target} DESTINATION libexec/pargrade)
endfunction()

# Ships a source folder as share/pargrade/NAME.
function(pargrade_share name folder)
  set(link ${PROJECT_BINARY_DIR}/share/pargrade/${name})
  get_filename_component(parent ${link} DIRECTORY)
  file(MAKE_DIRECTORY ${parent})
  file(CREATE_LINK ${folder} ${link} SYMBOLIC)
  install(DIRECTORY ${folder}/ DESTINATION share/pargrade/${name} USE_SOURCE_PERMISSIONS
          PATTERN CMakeLists.txt EXCLUDE)
endfunction()
