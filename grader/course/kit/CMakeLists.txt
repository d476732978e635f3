pargrade_module(kit USES pg_author pg_trial PkgConfig::archive PkgConfig::yaml)

# What pargrade is built from, for machines that must build it themselves: an autograder's, and CI's.
# It goes to students, so it has none of the tasks.
foreach(part CMakeLists.txt LICENSE cmake grader reports sandbox scripts toolchains)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/pargrade/source)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${part} ${PROJECT_BINARY_DIR}/share/pargrade/source/${part}
       SYMBOLIC)
  if(IS_DIRECTORY ${PROJECT_SOURCE_DIR}/${part})
    install(DIRECTORY ${PROJECT_SOURCE_DIR}/${part} DESTINATION share/pargrade/source
            USE_SOURCE_PERMISSIONS)
  else()
    install(FILES ${PROJECT_SOURCE_DIR}/${part} DESTINATION share/pargrade/source)
  endif()
endforeach()
