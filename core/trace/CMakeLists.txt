pkg_check_modules(FREETYPE REQUIRED IMPORTED_TARGET GLOBAL freetype2)
set(font_folders /usr/share/fonts /usr/local/share/fonts "$ENV{CONDA_PREFIX}/fonts")
set(font_suffixes truetype/dejavu dejavu dejavu-sans-fonts dejavu-sans-mono-fonts TTF truetype)
find_file(MOTE_CODE_FONT DejaVuSansMono.ttf PATHS ${font_folders} PATH_SUFFIXES ${font_suffixes}
          REQUIRED DOC "The kernel explorer's font for code and numbers")
find_file(MOTE_PROSE_FONT DejaVuSans.ttf PATHS ${font_folders} PATH_SUFFIXES ${font_suffixes}
          REQUIRED DOC "The kernel explorer's font for narration")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
target_sources(mote_core PRIVATE ${sources})
set_property(SOURCE picture/painter.c TARGET_DIRECTORY mote_core PROPERTY COMPILE_DEFINITIONS
             "MOTE_CODE_FONT=\"${MOTE_CODE_FONT}\"" "MOTE_PROSE_FONT=\"${MOTE_PROSE_FONT}\"")
target_link_libraries(mote_core PRIVATE PkgConfig::FREETYPE)
