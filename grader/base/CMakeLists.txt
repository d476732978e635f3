pargrade_module(base USES PkgConfig::glib PkgConfig::nettle PkgConfig::jansson m)
