pkg_check_modules(cmark REQUIRED IMPORTED_TARGET libcmark-gfm)
pargrade_module(pages USES pg_parts pg_splice PRIVATELY pg_judge pg_store PkgConfig::cmark)
