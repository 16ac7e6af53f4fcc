include(GNUInstallDirs)

file(GLOB sources CONFIGURE_DEPENDS describe/*.cpp)
add_executable(gmsync_describe ${sources})
target_link_libraries(gmsync_describe PRIVATE gmsync_commands)

set(generated ${CMAKE_CURRENT_BINARY_DIR})
foreach(file gmsync.1 gmsync.bash gmsync.zsh)
    add_custom_command(OUTPUT ${file} DEPENDS gmsync_describe ${file}.in
        COMMAND gmsync_describe ${CMAKE_CURRENT_SOURCE_DIR}/${file}.in ${file} ${PROJECT_VERSION})
endforeach()
add_custom_target(manual DEPENDS gmsync.1 gmsync.bash gmsync.zsh)
# Whoever has built the program alone, as the demo does, can then install it.
add_dependencies(gmsync manual)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
install(TARGETS gmsync COMPONENT program)
install(FILES ${generated}/gmsync.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${generated}/gmsync.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME gmsync)
install(FILES ${generated}/gmsync.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions RENAME _gmsync)
install(FILES ../README.md ../README.zh-CN.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES ../LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(DIRECTORY ../docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR})

# Only the DuckDB that scripts/setup fetched is ours to pass on: it has its licence beside it.
cmake_path(GET DUCKDB_LIBRARY PARENT_PATH duckdb_folder)
if(DUCKDB_LIBRARY AND EXISTS ${duckdb_folder}/LICENSE)
    install(FILES ${DUCKDB_LIBRARY} DESTINATION lib/gmsync COMPONENT parquet)
    install(FILES ${duckdb_folder}/LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR}-parquet RENAME copyright COMPONENT parquet)
endif()

# The sanitizers cannot be linked statically.
if(NOT GMSYNC_SANITIZE)
    add_executable(gmsync_launcher portable/launcher.cpp)
    target_link_options(gmsync_launcher PRIVATE -static -s -Wl,--gc-sections)
endif()
set(CPACK_GMSYNC_LAUNCHER ${CMAKE_CURRENT_BINARY_DIR}/gmsync_launcher)
set(CPACK_GMSYNC_LIBRDKAFKA ${cache_folder}/librdkafka)

set(CPACK_GENERATOR DEB RPM TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_FILE_NAME gmsync-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The gmsync developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "archive database tables before they change or are purged")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/Layout.cmake)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME gmsync)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_DEPENDS "libsqlite3-0 (>= 3.39), tzdata")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SUGGESTS "gmsync-parquet, sqlite3")
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION
    "Copies the metadata database of Guandata BI, or any other database's tables,
into SQLite, PostgreSQL or MySQL, and keeps every purged row and past version.")
set(CPACK_DEBIAN_PARQUET_PACKAGE_DEPENDS gmsync)
set(CPACK_DEBIAN_PARQUET_DESCRIPTION "DuckDB's library, with which gmsync exports to Parquet.")
set(CPACK_RPM_FILE_NAME RPM-DEFAULT)
set(CPACK_RPM_PACKAGE_LICENSE "MIT, and those in /usr/share/doc/gmsync/licences")
set(CPACK_RPM_PACKAGE_GROUP Applications/Databases)
set(CPACK_RPM_PACKAGE_DESCRIPTION "${CPACK_DEBIAN_PROGRAM_DESCRIPTION}")
set(CPACK_RPM_PACKAGE_AUTOREQPROV no)
set(CPACK_RPM_PACKAGE_RELOCATABLE OFF)
set(CPACK_RPM_EXCLUDE_FROM_AUTO_FILELIST_ADDITION /usr/share/man /usr/share/man/man1 /usr/share/bash-completion
    /usr/share/bash-completion/completions /usr/share/zsh /usr/share/zsh/site-functions)
# CentOS 7's rpm unpacks no zstd, and the bundled libraries have to stay as they are.
set(CPACK_RPM_COMPRESSION_TYPE gzip)
set(CPACK_RPM_SPEC_MORE_DEFINE "%define __os_install_post %{nil}\n%define _build_id_links none")
include(CPack)
