pkg_check_modules(cjose REQUIRED IMPORTED_TARGET cjose>=0.6)
pargrade_module(platform USES pg_course pg_model PRIVATELY PkgConfig::cjose pg_transfer)
