gmsync_library(model PUBLIC fmt::fmt PRIVATE date::date-tz nlohmann_json::nlohmann_json PkgConfig::utf8proc PkgConfig::xxhash)
