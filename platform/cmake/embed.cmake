# Run by isovp_embed: writes FILES below BASE to OUTPUT as C++ string literals.
set(entries "")
foreach(name IN LISTS FILES)
  file(READ "${BASE}/${name}" text)
  string(APPEND entries "      {\"${name}\", R\"isovp_file(${text})isovp_file\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"models/types/embedded_file.hpp\"
namespace isovp {
std::span<const EmbeddedFile> ${FUNCTION}() {
  static constexpr EmbeddedFile files[] = {
${entries}  };
  return files;
}
}
")
