find_program(THRIFT_COMPILER thrift REQUIRED)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/metastore_types)
add_custom_command(OUTPUT ${generated}.cpp ${generated}.h
    COMMAND ${THRIFT_COMPILER} --gen cpp:no_default_operators,no_skeleton,moveable_types
            -out ${CMAKE_CURRENT_BINARY_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/metastore.thrift
    DEPENDS metastore.thrift)

# Generated code is not ours to mend, so neither the compiler's warnings nor clang-tidy see it.
add_library(gmsync_hive_wire STATIC ${generated}.cpp ${generated}.h)
set_target_properties(gmsync_hive_wire PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(gmsync_hive_wire PRIVATE ${product_options} -w)
target_include_directories(gmsync_hive_wire SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR} ${THRIFT_INCLUDE_DIR})
target_link_libraries(gmsync_hive_wire PUBLIC ${THRIFT_LIBRARY})

gmsync_library(db_hive PUBLIC gmsync_db gmsync_hive_wire PRIVATE gmsync_db_http gmsync_db_service PkgConfig::curl)

# Thrift casts any byte of a reply to its enum of types, and only then refuses those that it does not know.
if(GMSYNC_SANITIZE)
    target_compile_options(gmsync_hive_wire PRIVATE -fno-sanitize=enum)
    target_compile_options(gmsync_db_hive PRIVATE -fno-sanitize=enum)
endif()
