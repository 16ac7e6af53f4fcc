# CPack runs this on the staged files.
if(CPACK_GENERATOR STREQUAL DEB)
    # Debian wants man pages compressed, and its zsh looks in a folder of its own.
    set(share ${CPACK_TEMPORARY_DIRECTORY}/program/usr/share)
    execute_process(COMMAND gzip -9n ${share}/man/man1/gmsync.1 COMMAND_ERROR_IS_FATAL ANY)
    file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
else()
    execute_process(COMMAND ${CMAKE_CURRENT_LIST_DIR}/portable/bundle.sh
                            ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX} ${CPACK_GMSYNC_LAUNCHER}
                            ${CPACK_GMSYNC_LIBRDKAFKA}
                    COMMAND_ERROR_IS_FATAL ANY)
endif()
