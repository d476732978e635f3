pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.72)
pargrade_module(web FOLDERS pages USES pg_app PRIVATELY PkgConfig::microhttpd)
pargrade_share(web ${CMAKE_CURRENT_SOURCE_DIR}/assets)
