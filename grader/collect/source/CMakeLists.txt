pargrade_module(source USES pg_model pg_snapshot PkgConfig::archive PkgConfig::git2)
