# Under the `fuzz` preset these are one libFuzzer program. Otherwise they are only compiled, to keep them from rotting.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
if(GMSYNC_SANITIZE MATCHES fuzzer)
    add_executable(fuzzer ${sources})
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
else()
    add_library(fuzzer OBJECT ${sources})
endif()
target_compile_options(fuzzer PRIVATE ${sanitizer_options})
target_link_libraries(fuzzer PRIVATE gmsync_config gmsync_policy gmsync_report gmsync_source_mysql gmsync_warehouse_sql
                      gmsync_sink_parquet gmsync_catalog_elasticsearch gmsync_catalog_hive gmsync_catalog_kafka
                      gmsync_catalog_s3 gmsync_db_hive gmsync_notifiers)
