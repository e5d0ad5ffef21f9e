# Finds the libraries for pictures, DXF and checksums. Sets CAROM_FONT, and the flags that link them:
# CAROM_SHARED_LIBRARIES for Python's module, and CAROM_STATIC_LIBRARIES for programs.

find_package(PkgConfig REQUIRED)
pkg_check_modules(CAIRO REQUIRED cairo-ft)
pkg_check_modules(DXF REQUIRED dxflib)
find_package(GIF 5.1 REQUIRED)
find_package(ZLIB REQUIRED)
find_file(CAROM_FONT DejaVuSans.ttf REQUIRED
  PATHS /usr/share/fonts PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts TTF)

set(CAROM_SHARED_LIBRARIES ${CAIRO_LINK_LIBRARIES} ${DXF_LINK_LIBRARIES} ${GIF_LIBRARIES} ${ZLIB_LIBRARIES})

set(names ${CAIRO_STATIC_LIBRARIES} ${DXF_STATIC_LIBRARIES} gif z)
list(REMOVE_DUPLICATES names)
list(REMOVE_ITEM names m pthread dl)
set(flags "")
foreach(name IN LISTS names)
  # Not every distribution has an archive of each.
  find_library(archive_${name} lib${name}.a NO_CACHE)
  if(archive_${name})
    string(APPEND flags ",-l:lib${name}.a")
  else()
    string(APPEND flags ",-l${name}")
  endif()
endforeach()
set(CAROM_STATIC_LIBRARIES "-Wl,--start-group${flags},--end-group")
