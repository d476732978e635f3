pargrade_module(course USES pg_base PkgConfig::yaml)
