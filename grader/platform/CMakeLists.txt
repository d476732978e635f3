pkg_check_modules(curl REQUIRED IMPORTED_TARGET libcurl>=7.66)
pkg_check_modules(cjose REQUIRED IMPORTED_TARGET cjose>=0.6)
pargrade_module(platform USES pg_course pg_model PRIVATELY PkgConfig::cjose PkgConfig::curl)
