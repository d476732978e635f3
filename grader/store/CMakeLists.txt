pargrade_module(store USES pg_evidence PkgConfig::sqlite)
