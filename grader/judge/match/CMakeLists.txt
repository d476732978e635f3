pargrade_module(match USES pg_base PkgConfig::pcre2 m)
