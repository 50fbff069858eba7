# What is installed beside the program: man pages, completion and the manual.
find_package(Python3 REQUIRED)

set(man_pages ${CMAKE_CURRENT_BINARY_DIR}/man1)
add_custom_command(
  OUTPUT ${man_pages}/hotline.1
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/man_pages.py $<TARGET_FILE:hotline>
          ${PROJECT_SOURCE_DIR}/docs/commands.md ${man_pages}
  DEPENDS hotline man_pages.py ${PROJECT_SOURCE_DIR}/docs/commands.md
  COMMENT "Writing the man pages"
  VERBATIM)
add_custom_target(man ALL DEPENDS ${man_pages}/hotline.1)
install(DIRECTORY ${man_pages} DESTINATION share/man)

set(scripts ${PROJECT_SOURCE_DIR}/src/cli/completion)
install(FILES ${scripts}/hotline.bash DESTINATION share/bash-completion/completions RENAME hotline)
install(FILES ${scripts}/hotline.zsh DESTINATION share/zsh/site-functions RENAME _hotline)
install(FILES ${scripts}/hotline.fish DESTINATION share/fish/vendor_completions.d)

install(FILES ../README.md ../CHANGELOG.md ../LICENSE DESTINATION share/doc/hotline)
install(DIRECTORY ../docs DESTINATION share/doc/hotline)
