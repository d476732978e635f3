pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.72)
pargrade_module(web FOLDERS pages USES pg_app PRIVATELY pg_parts PkgConfig::microhttpd)
set(PARGRADE_JAVASCRIPT /usr/share/javascript CACHE PATH "Holds the folders codemirror and katex")
set_source_files_properties(assets.c PROPERTIES
                            COMPILE_DEFINITIONS JAVASCRIPT_FOLDER="${PARGRADE_JAVASCRIPT}")
pargrade_share(web ${CMAKE_CURRENT_SOURCE_DIR}/assets)
