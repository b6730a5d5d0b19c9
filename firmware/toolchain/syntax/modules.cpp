#include "firmware/toolchain/syntax/modules.hpp"

#include <filesystem>
#include <set>
#include <stdexcept>

#include <fmt/format.h>

#include "embedded/microcode_library.hpp"
#include "firmware/toolchain/compiler.hpp"
#include "models/support/error_list.hpp"
#include "models/support/files.hpp"
#include "models/support/text.hpp"

namespace isovp {
namespace {

constexpr std::string_view library_prefix = "<library>/";
constexpr unsigned max_files = 256;

}  // namespace

std::optional<Source> library_source(const std::string& module) {
  for (const EmbeddedFile& file : microcode_library()) {
    if (file.name == module + ".uc")
      return Source(fmt::format("{}{}", library_prefix, file.name), file.text);
  }
  return std::nullopt;
}

Modules::Modules(const Source& main) {
  load(main, main.name().starts_with(library_prefix));
  for (const char* module : {"field", "roots", "numbers"})
    support_files_.push_back(load(library_source(module).value(), true));
  for (File& file : files_) close_imports(file);
}

std::optional<unsigned> Modules::index_of(const std::string& name) const {
  for (unsigned index = 0; index < file_count(); ++index) {
    if (source(index).name() == name) return index;
  }
  return std::nullopt;
}

unsigned Modules::load(const Source& source, bool in_library) {
  if (const std::optional<unsigned> known = index_of(source.name())) return *known;
  const unsigned index = file_count();
  if (index == max_files)
    throw InputError(fmt::format("a program may have {} files at most", max_files));
  File& file = files_.emplace_back(File{source, in_library});
  file.module = syntax::parse(file.source, index);
  tokens_ += file.module.tokens;
  bytes_ += file.source.text().size();
  if (tokens_ > TokenStream::max_tokens || bytes_ > max_file_bytes) {
    throw InputError(fmt::format("with {}, the program has more than {} tokens or {} MiB",
                                 file.source.name(), TokenStream::max_tokens,
                                 max_file_bytes >> 20));
  }
  ErrorList errors;
  for (const syntax::Declaration& declaration : file.module.declarations) {
    const auto [first, is_new] = file.by_name.emplace(declaration.name, &declaration);
    if (is_new) continue;
    errors.add(diagnostic(declaration.at, fmt::format("'{}' is already declared in line {}",
                                                      declaration.name, first->second->at.line)));
  }
  std::set<std::string> imported;
  for (const Token& name : file.module.imports) {
    if (imported.insert(name.text).second)
      errors.attempt([&] { file.imports.push_back(import(name, index)); });
  }
  errors.throw_if_any();
  return index;
}

unsigned Modules::import(const Token& name, unsigned importer) {
  namespace fs = std::filesystem;
  // The library's own imports look beside the main file, so that an edited copy of a module counts.
  const File& anchor = files_[files_[importer].in_library ? 0 : importer];
  const fs::path own = anchor.source.name();
  const fs::path sibling = own.parent_path() / (name.text + ".uc");
  std::error_code ignored;
  if (!anchor.in_library && sibling != own && fs::exists(sibling, ignored)) {
    const std::optional<unsigned> known = index_of(sibling);
    return known ? *known : load(Source::read(sibling), false);
  }
  if (const std::optional<Source> source = library_source(name.text)) return load(*source, true);
  std::vector<std::string> modules;
  for (const EmbeddedFile& file : microcode_library())
    modules.push_back(fs::path(file.name).stem());
  throw InputError(
      diagnostic(name.at, fmt::format("there is no {}.uc beside this file or in the library{}",
                                      name.text, suggestion(name.text, modules))));
}

void Modules::close_imports(File& file) {
  std::vector<bool> is_imported(file_count());
  for (const unsigned direct : file.imports) is_imported[direct] = true;
  for (std::size_t next = 0; next < file.imports.size(); ++next) {
    for (const unsigned indirect : std::vector(files_[file.imports[next]].imports)) {
      if (!is_imported[indirect]) file.imports.push_back(indirect);
      is_imported[indirect] = true;
    }
  }
}

const syntax::Declaration* Modules::find(const std::string& name, unsigned file,
                                         Reach reach) const {
  const auto in = [&](unsigned index) {
    const auto found = files_[index].by_name.find(name);
    return found == files_[index].by_name.end() ? nullptr : found->second;
  };
  if (const auto* own = in(file); own != nullptr || reach == Reach::own_file) return own;
  for (const unsigned imported : files_[file].imports) {
    if (const auto* found = in(imported)) return found;
  }
  for (unsigned other = 0; reach == Reach::everywhere && other < file_count(); ++other) {
    if (const auto* found = in(other)) return found;
  }
  return nullptr;
}

const syntax::Declaration& Modules::support_routine(const std::string& name) const {
  if (const syntax::Declaration* own = find(name, 0, Reach::own_file)) {
    if (own->has_body() && own->inputs.size() == 1 && own->outputs.size() == 1) return *own;
    throw InputError(fmt::format(
        "this calls '{}', so that must be a routine with one input and one result", name));
  }
  return library_routine(name);
}

const syntax::Declaration& Modules::library_routine(const std::string& name) const {
  for (const unsigned file : support_files_) {
    if (const syntax::Declaration* standard = find(name, file, Reach::own_file)) return *standard;
  }
  throw std::logic_error("the library lacks " + name);
}

std::string Modules::unknown(std::string_view what, const std::string& name, unsigned file,
                             std::vector<std::string> known) const {
  if (const syntax::Declaration* other = find(name, file, Reach::imports)) {
    return fmt::format("'{}', declared at {}:{}, is not a {}", name, source(other->at.file).name(),
                       other->at.line, what);
  }
  for (const File& each : files_) {
    for (const auto& [declared, declaration] : each.by_name) known.push_back(declared);
  }
  return fmt::format("unknown {} '{}'{}", what, name, did_you_mean(name, known));
}

Diagnostic Modules::diagnostic(Location at, std::string_view message) const {
  return source(at.file).diagnostic(at.line, at.column, message);
}

}  // namespace isovp
