pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.72)
pargrade_module(web FOLDERS pages USES pg_app PRIVATELY pg_parts PkgConfig::microhttpd)
pargrade_share(web ${CMAKE_CURRENT_SOURCE_DIR}/assets)

# Links to the system's scripts, for which the tarball has copies.
set(PARGRADE_JAVASCRIPT /usr/share/javascript CACHE PATH "Holds the folders codemirror and katex")
file(CREATE_LINK ${PARGRADE_JAVASCRIPT} ${PROJECT_BINARY_DIR}/share/pargrade/javascript SYMBOLIC)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/pargrade/javascript DESTINATION share/pargrade)
