#include "tests/support/program.hpp"

#include <cstdlib>
#include <filesystem>

#include <catch2/catch.hpp>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "models/isa/files.hpp"

namespace isovp::test {

Finished run_program(std::vector<std::string> words, std::string_view input) {
  const Scratch streams;
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, streams.write("in", input).c_str(),
                                   O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, streams.write("out", "").c_str(),
                                   O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, streams.write("err", "").c_str(),
                                   O_WRONLY, 0);
  pid_t child = 0;
  const int error = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) FAIL("cannot start " << words[0]);
  int status = 0;
  waitpid(child, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          read_file(streams.path("out")), read_file(streams.path("err"))};
}

Finished isovp(std::vector<std::string> arguments, std::string_view input) {
  arguments.insert(arguments.begin(), ISOVP_PROGRAM);
  return run_program(std::move(arguments), input);
}

nlohmann::json isovp_json(std::vector<std::string> arguments) {
  arguments.emplace_back("--json");
  const Finished run = isovp(arguments);
  CAPTURE(arguments, run.err);
  REQUIRE(run.status == 0);
  return run.json();
}

Scratch::Scratch() : folder_(std::filesystem::temp_directory_path() / "isovp test XXXXXX") {
  if (mkdtemp(folder_.data()) == nullptr) FAIL("cannot make " << folder_);
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string Scratch::write(const std::string& name, std::string_view content) const {
  write_file(path(name), content);
  return path(name);
}

}  // namespace isovp::test
