gmsync_library(sink_clickhouse PUBLIC gmsync_ports PRIVATE PkgConfig::curl)
