gmsync_library(sink_kafka PUBLIC gmsync_ports PRIVATE PkgConfig::rdkafka)
