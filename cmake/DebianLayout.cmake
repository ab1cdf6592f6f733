# Runs in cpack, and moves the staged files to where Debian looks for them.
set(share "${CPACK_TEMPORARY_DIRECTORY}/core/usr/share")
file(RENAME "${share}/zsh/site-functions" "${share}/zsh/vendor-completions")
file(COPY_FILE "${share}/doc/mote/LICENSE" "${share}/doc/mote/copyright")
execute_process(COMMAND gzip -9n "${share}/man/man1/mote.1" COMMAND_ERROR_IS_FATAL ANY)
