#include "models/support/temporary_folder.hpp"

#include <cstdlib>
#include <string>

#include "models/support/error.hpp"

namespace isovp {

TemporaryFolder::TemporaryFolder() {
  std::string folder = std::filesystem::temp_directory_path() / "isovp-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) throw InputError("cannot make the folder " + folder);
  path = folder;
}

}  // namespace isovp
