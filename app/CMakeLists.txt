file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp)
add_library(gmsync_commands STATIC ${sources})
target_include_directories(gmsync_commands PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_options(gmsync_commands PUBLIC ${product_options})
target_compile_definitions(gmsync_commands PRIVATE GMSYNC_VERSION="${PROJECT_VERSION}")
# The parser's header is large, and would slow every file that it was compiled with.
set_source_files_properties(command_line.cpp hint_listener.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(gmsync_commands
    PUBLIC gmsync_config gmsync_engine gmsync_report
    PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json PkgConfig::httplib PkgConfig::openssl PkgConfig::rdkafka
            gmsync_catalogs gmsync_db gmsync_db_odbc gmsync_notifiers
            gmsync_sink_clickhouse gmsync_sink_kafka gmsync_sink_parquet
            gmsync_source_mysql gmsync_source_odbc gmsync_source_postgres gmsync_source_sqlite
            gmsync_warehouse_mysql gmsync_warehouse_postgres gmsync_warehouse_sqlite)

add_executable(gmsync main.cpp)
set_target_properties(gmsync PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(gmsync PRIVATE gmsync_commands)
