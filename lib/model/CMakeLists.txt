gmsync_library(model PUBLIC fmt::fmt PRIVATE date::date-tz PkgConfig::utf8proc PkgConfig::xxhash)
