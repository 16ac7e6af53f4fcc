gmsync_library(report PUBLIC gmsync_model PRIVATE nlohmann_json::nlohmann_json PkgConfig::utf8proc)
