# Run by CPack on the staged files. Debian wants man pages compressed, and its zsh looks in a folder of its own.
if(CPACK_GENERATOR STREQUAL DEB)
    set(share ${CPACK_TEMPORARY_DIRECTORY}/program/usr/share)
    execute_process(COMMAND gzip -9n ${share}/man/man1/gmsync.1 COMMAND_ERROR_IS_FATAL ANY)
    file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
endif()
