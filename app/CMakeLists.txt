file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(gmsync ${sources})
set_target_properties(gmsync PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(gmsync PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(gmsync PRIVATE ${product_options})
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_DEFINITIONS GMSYNC_VERSION="${PROJECT_VERSION}")
target_link_libraries(gmsync PRIVATE
    CLI11::CLI11 gmsync_config gmsync_engine gmsync_report
    gmsync_sink_clickhouse gmsync_sink_kafka gmsync_sink_parquet
    gmsync_source_mysql gmsync_source_odbc gmsync_source_postgres gmsync_source_sqlite
    gmsync_warehouse_mysql gmsync_warehouse_postgres gmsync_warehouse_sqlite)
