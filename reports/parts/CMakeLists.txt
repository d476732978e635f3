pargrade_module(parts USES pg_html pg_reports)
