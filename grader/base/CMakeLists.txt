pargrade_module(base USES PkgConfig::glib PkgConfig::icu PkgConfig::nettle PkgConfig::jansson m)
