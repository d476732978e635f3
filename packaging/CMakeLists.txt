# What is installed beside the program, and the .deb that `cpack` makes.

# The program writes its own manual page, from the text of its help.
if(NOT CMAKE_CROSSCOMPILING)
  set(page ${PROJECT_BINARY_DIR}/share/man/man1/pargrade.1)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/man/man1)
  add_custom_command(OUTPUT ${page} COMMAND pargrade manual-page > ${page} DEPENDS pargrade)
  add_custom_target(manual-page ALL DEPENDS ${page})
  install(FILES ${page} DESTINATION share/man/man1 OPTIONAL)
endif()

install(FILES completion/pargrade.bash DESTINATION share/bash-completion/completions RENAME pargrade)
# The first is where zsh looks under /usr/local and ~/.local, the second where Debian's looks.
install(FILES completion/_pargrade DESTINATION share/zsh/site-functions)
install(FILES completion/_pargrade DESTINATION share/zsh/vendor-completions)
install(FILES pargrade@.service DESTINATION lib/systemd/system)
pargrade_share(schemas ${CMAKE_CURRENT_SOURCE_DIR}/schemas)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION share/doc/pargrade)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md
        DESTINATION share/doc/pargrade)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION share/doc/pargrade RENAME copyright)
# So that the manual's links to the tasks' statements and the licence hold where it is installed.
file(CREATE_LINK ../../pargrade/library/scaffolds ${CMAKE_CURRENT_BINARY_DIR}/scaffolds SYMBOLIC)
file(CREATE_LINK copyright ${CMAKE_CURRENT_BINARY_DIR}/LICENSE SYMBOLIC)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/scaffolds ${CMAKE_CURRENT_BINARY_DIR}/LICENSE
        DESTINATION share/doc/pargrade)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The pargrade authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "automated grader for parallel programming courses")
set(CPACK_PACKAGE_DESCRIPTION
    "Collects hand-ins, builds each inside a task's scaffold, runs it in a sandbox\non several rank, thread and GPU counts, and says what went wrong and where.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "bubblewrap, gcc, g++, libc6-dev, binutils, openmpi-bin, libopenmpi-dev, python3, tzdata, \
libjs-codemirror, libjs-katex")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, make, cmake")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "default-jdk-headless, gdb, slurm-client")
include(CPack)
