# Script: writes OUTPUT, a C++ table of the text files FILES, named by their paths below ROOT.
set(table "")
foreach(path IN LISTS FILES)
  file(READ "${path}" text)
  file(RELATIVE_PATH name "${ROOT}" "${path}")
  string(APPEND table "    {\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"resources/resources.h\"
const std::map<std::string, std::string_view>& pinion::resources() {
  static const std::map<std::string, std::string_view> table{\n${table}  };
  return table;
}
")
