pargrade_module(source USES pg_snapshot PkgConfig::archive PkgConfig::git2)
