pargrade_module(store USES pg_course pg_model PkgConfig::sqlite)
target_compile_definitions(pg_store PRIVATE PARGRADE_VERSION="${PROJECT_VERSION}")
