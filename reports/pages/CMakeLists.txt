pkg_check_modules(cmark REQUIRED IMPORTED_TARGET libcmark-gfm)
pargrade_module(pages USES pg_html pg_reports pg_splice PRIVATELY pg_judge pg_store PkgConfig::cmark)
