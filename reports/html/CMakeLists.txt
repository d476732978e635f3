pargrade_module(html USES pg_base)
pargrade_share(html ${CMAKE_CURRENT_SOURCE_DIR}/assets)
