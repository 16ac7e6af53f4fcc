gmsync_library(model PUBLIC fmt::fmt PRIVATE ${CCTZ_LIBRARY} nlohmann_json::nlohmann_json PkgConfig::utf8proc PkgConfig::xxhash)
