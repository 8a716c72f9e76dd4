# Script: fails if any of FILES includes a header of the project from outside the folders ALLOWED.
list(JOIN ALLOWED "|" folders)
foreach(path IN LISTS FILES)
  file(STRINGS "${path}" includes REGEX "^#include \"")
  list(FILTER includes EXCLUDE REGEX "\"(${folders})/")
  foreach(line IN LISTS includes)
    message(SEND_ERROR "${path}: ${line} is outside the folders that it may use; see rig/CMakeLists.txt")
  endforeach()
endforeach()
