pargrade_module(course USES pg_match pg_model PkgConfig::yaml)
