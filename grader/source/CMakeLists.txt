pargrade_module(source USES pg_base PkgConfig::archive PkgConfig::git2)
