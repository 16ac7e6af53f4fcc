# Each folder of tests is one executable, and each *_test.cpp in it is one ctest test, named by its path. New files and
# folders are found without an edit here. docs/internals/testing.md describes the levels of scripts/test.
find_package(Catch2 2.13 REQUIRED)
find_package(rapidcheck REQUIRED)

# Tests spend their time in servers and in the compiler, so optimising them only slows the build.
add_compile_options(-O0)
add_compile_definitions(CATCH_CONFIG_ENABLE_OPTIONAL_STRINGMAKER CATCH_CONFIG_ENABLE_PAIR_STRINGMAKER)

add_subdirectory(support)
add_subdirectory(fuzz)

# These lists hold regular expressions, which are searched for in a test's name.
# `scripts/test --quick` runs these.
set(quick ^unit/ ^contract/ "/cli/(init|output|settings)" /follow_test /events_test /lake_test
          "/sync/(concurrency|crashes|cursors|gaps|guandata|history|identity|mass_deletes|modes|schema_changes|values)_test"
          /masks_test /alerts/day /catalog/collect "/audit/(inspect|status|verify)" "/archive/(backfill|life|released_formats|removal)" "/zipper(_merge)?_test")
# These depend on the source's server, so `scripts/test --all` repeats them on each version of MySQL.
set(on_each_server /binlog/log /sync/ /follow/follow /follow/binlog_gaps /harness/ /warehouses/ /zipper_test
                   "/audit/(inspect|retention_report|verify)" "/sources/(access|tls)" /mysql/server_habits)
# These need one kind of warehouse, or do not depend on it, so each takes just one.
set(only_on_sqlite /bad_input_test /binlog_blind_spots_test /output_test)
set(only_on_postgres /choosing_tables_test /settings_test)
set(only_on_mysql /mass_deletes_test /status_test /mysql_warehouse_test /transaction_limit_test /workers_test)

include(support/AddTests.cmake)

gmsync_tests(unit LIBRARIES rapidcheck PRODUCT model policy engine config report)
gmsync_tests(contract LIBRARIES test_support rapidcheck
             PRODUCT engine config source_mysql source_odbc source_postgres source_sqlite
                     warehouse_mysql warehouse_postgres warehouse_sqlite)
gmsync_tests(soak LIBRARIES test_support)
# Each adapter of the catalog has a folder here, of the name that it has in lib/catalogs.
file(GLOB adapters CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/catalogs catalogs/*)
list(FILTER adapters EXCLUDE REGEX "\\.")
foreach(adapter IN LISTS adapters)
    gmsync_tests(catalogs/${adapter} LIBRARIES test_support PRODUCT config catalog_${adapter})
endforeach()
foreach(adapter elasticsearch kafka s3)
    target_link_libraries(catalogs_${adapter}_tests PRIVATE PkgConfig::httplib nlohmann_json::nlohmann_json)
endforeach()
target_link_libraries(catalogs_kafka_tests PRIVATE PkgConfig::rdkafka)
if(DUCKDB_LIBRARY AND DUCKDB_INCLUDE_DIR)
    target_link_libraries(catalogs_s3_tests PRIVATE ${DUCKDB_LIBRARY})
    target_include_directories(catalogs_s3_tests SYSTEM PRIVATE ${DUCKDB_INCLUDE_DIR})
    gmsync_tests(scenario LIBRARIES test_support)
    target_link_libraries(scenario_export_tests PRIVATE PkgConfig::curl PkgConfig::httplib ${DUCKDB_LIBRARY})
    target_include_directories(scenario_export_tests SYSTEM PRIVATE ${DUCKDB_INCLUDE_DIR})
else()
    gmsync_tests(scenario LIBRARIES test_support WITHOUT scenario/export)
endif()
target_link_libraries(scenario_events_tests PRIVATE PkgConfig::rdkafka)
target_link_libraries(scenario_catalog_tests PRIVATE PkgConfig::httplib PkgConfig::rdkafka)
target_compile_definitions(scenario_alerts_tests PRIVATE
                           GMSYNC_SERVICES="${CMAKE_CURRENT_SOURCE_DIR}/scenario/alerts/services.py")
# The longest tests start first, so that the others run beside them.
set_tests_properties(contract/engine_test contract/archive_jobs_test scenario/follow/follow_test PROPERTIES COST 500)

# What is shipped is tested from a shell, as it is used.
if(NOT GMSYNC_SANITIZE)
    add_executable(as_on_linux_3_10 tools/as_on_linux_3_10.cpp)
    file(GLOB scripts CONFIGURE_DEPENDS release/*_test.sh)
    foreach(script IN LISTS scripts)
        cmake_path(GET script STEM stem)
        # A root of its own takes user namespaces, which a container may not allow.
        set(only)
        if(stem MATCHES bare_root)
            set(only CONFIGURATIONS all)
        endif()
        add_test(NAME release/${stem} COMMAND ${script} ${PROJECT_BINARY_DIR} ${only})
        set_tests_properties(release/${stem} PROPERTIES LABELS release TIMEOUT 900)
    endforeach()
endif()
