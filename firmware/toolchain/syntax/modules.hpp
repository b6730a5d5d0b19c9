#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "firmware/toolchain/syntax/syntax.hpp"

namespace isovp {

/// A main file and all that it imports, parsed. File 0 is the main one.
class Modules {
 public:
  explicit Modules(const Source& main);

  /// How far a name is looked for.
  enum class Reach : std::uint8_t {
    own_file,
    imports,     ///< And what the file imports, directly or not.
    everywhere,  ///< And then the other files, so that a module may call into its importer.
  };

  [[nodiscard]] const syntax::Declaration* find(const std::string& name, unsigned file,
                                                Reach reach) const;

  /// A routine that a built-in function relies on: the main file's, or else the library's.
  [[nodiscard]] const syntax::Declaration& support_routine(const std::string& name) const;
  /// One that the main file cannot replace.
  [[nodiscard]] const syntax::Declaration& library_routine(const std::string& name) const;

  /// The message for a name in `file` that means no `what`, such as "routine". It suggests one of
  /// the program's names or of `known`.
  [[nodiscard]] std::string unknown(std::string_view what, const std::string& name, unsigned file,
                                    std::vector<std::string> known) const;
  [[nodiscard]] bool is_in_library(unsigned file) const { return files_[file].in_library; }
  [[nodiscard]] const std::vector<syntax::Declaration>& declarations(unsigned file) const {
    return files_[file].module.declarations;
  }
  [[nodiscard]] unsigned file_count() const { return static_cast<unsigned>(files_.size()); }
  [[nodiscard]] const Source& source(unsigned file) const { return files_[file].source; }
  [[nodiscard]] Diagnostic diagnostic(Location at, std::string_view message) const;

 private:
  struct File {
    Source source;
    bool in_library;
    syntax::Module module{};
    std::map<std::string, const syntax::Declaration*> by_name{};
    std::vector<unsigned> imports{};  ///< Direct ones first.
  };

  [[nodiscard]] std::optional<unsigned> index_of(const std::string& name) const;
  unsigned load(const Source& source, bool in_library);
  unsigned import(const Token& name, unsigned importer);
  void close_imports(File& file);

  std::deque<File> files_;
  std::vector<unsigned> support_files_;
  std::size_t tokens_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace isovp
