pkg_check_modules(curl REQUIRED IMPORTED_TARGET libcurl>=7.66)
pargrade_module(client USES pg_model PRIVATELY pg_collect pg_splice PkgConfig::curl)
