pkg_check_modules(curl REQUIRED IMPORTED_TARGET GLOBAL libcurl>=7.66)
pargrade_module(transfer USES pg_base PkgConfig::curl)
