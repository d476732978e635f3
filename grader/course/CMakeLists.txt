pargrade_module(course USES pg_base pg_match PkgConfig::yaml)
