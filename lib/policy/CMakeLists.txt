gmsync_library(policy PUBLIC gmsync_model PRIVATE PkgConfig::xxhash)
