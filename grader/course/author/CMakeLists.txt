pargrade_module(author USES pg_base pg_course pg_splice PkgConfig::git2)
pargrade_share(templates ${PROJECT_SOURCE_DIR}/templates)
