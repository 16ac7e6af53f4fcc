gmsync_library(policy PUBLIC gmsync_model PRIVATE PkgConfig::utf8proc PkgConfig::xxhash)
