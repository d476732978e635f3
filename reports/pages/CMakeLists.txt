pkg_check_modules(cmark REQUIRED IMPORTED_TARGET libcmark-gfm)
pargrade_module(pages USES pg_class pg_html pg_reports PkgConfig::cmark)
