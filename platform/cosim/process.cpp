#include "platform/cosim/process.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <string_view>
#include <system_error>

#include <boost/process/search_path.hpp>
#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "models/types/error.hpp"

namespace isovp {
namespace {

std::vector<char*> null_ended(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

std::vector<std::string> environment_with(std::vector<std::string> settings) {
  for (char** inherited = environ; *inherited != nullptr; ++inherited) {
    const std::string_view name(*inherited, std::strcspn(*inherited, "=") + 1);
    const auto sets_it = [&](const std::string& setting) { return setting.starts_with(name); };
    if (std::ranges::none_of(settings, sets_it)) settings.emplace_back(*inherited);
  }
  return settings;
}

/// Starts the leader of a new process group, which inherits the descriptor `kept`.
pid_t spawn_group(std::vector<std::string> words, std::vector<std::string> environment,
                  const Streams& streams, int kept, const std::filesystem::path& directory) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, streams.in, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, streams.out, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, streams.err, STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&actions, kept, kept);
  posix_spawn_file_actions_addchdir_np(&actions, directory.c_str());

  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);

  pid_t id = 0;
  const int error = posix_spawnp(&id, words[0].c_str(), &actions, &attributes,
                                 null_ended(words).data(), null_ended(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0)
    throw InputError(fmt::format("cannot run {}: {}", words[0], std::strerror(error)));
  return id;
}

}  // namespace

Descriptor::Descriptor(const std::filesystem::path& path, int flags)
    : number_(open(path.c_str(), flags | O_CLOEXEC, 0666)) {
  if (number_ >= 0) return;
  const std::error_code cause(errno, std::generic_category());
  throw std::filesystem::filesystem_error("open", path, cause);
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category(), "pipe");
  reader = Descriptor(ends[0]);
  writer = Descriptor(ends[1]);
}

ChildProcess::ChildProcess(std::vector<std::string> words, const Streams& streams,
                           const std::filesystem::path& directory,
                           std::vector<std::string> settings) {
  // When the pipe's only writer goes, the kernel signals the reader's owner: the child's group.
  // PR_SET_PDEATHSIG would reach a compiler's driver, but not the passes that it has started.
  Pipe lifeline;
  const int reader = lifeline.reader.number();
  id_ = spawn_group(std::move(words), environment_with(std::move(settings)), streams, reader,
                    directory);
  fcntl(reader, F_SETOWN, -id_);
  fcntl(reader, F_SETSIG, SIGTERM);
  fcntl(reader, F_SETFL, O_ASYNC);
  lifeline_ = std::move(lifeline.writer);
}

ChildProcess::~ChildProcess() {
  if (id_ == 0) return;
  kill(-id_, SIGKILL);
  wait();
}

ChildProcess::End ChildProcess::wait() {
  int state = 0;
  rusage usage{};
  while (wait4(id_, &state, 0, &usage) < 0 && errno == EINTR) {
  }
  id_ = 0;
  return {.status = WIFEXITED(state) ? WEXITSTATUS(state) : 128 + WTERMSIG(state),
          .peak_mb = static_cast<double>(usage.ru_maxrss) / 1024};
}

std::filesystem::path find_program(const std::string& name, const std::string& package) {
  const std::string path = boost::process::search_path(name).string();
  if (path.empty()) {
    throw InputError(
        fmt::format("this needs {}, which is not on PATH; install the package {}", name, package));
  }
  return std::filesystem::absolute(path);
}

ProcessResult run_process(const std::filesystem::path& program,
                          const std::vector<std::string>& arguments,
                          const std::filesystem::path& directory,
                          const std::function<void(const std::string&)>& on_line,
                          std::vector<std::string> settings) {
  std::vector<std::string> words = {program};
  words.insert(words.end(), arguments.begin(), arguments.end());
  const Descriptor nothing("/dev/null", O_RDONLY);
  Pipe output;
  ChildProcess child(std::move(words),
                     {nothing.number(), output.writer.number(), output.writer.number()}, directory,
                     std::move(settings));
  output.writer = Descriptor();

  std::string text;
  std::size_t told = 0;
  std::array<char, 4096> chunk{};
  for (ssize_t count = 0; (count = read(output.reader.number(), chunk.data(), chunk.size())) > 0;) {
    text.append(chunk.data(), count);
    for (std::size_t end = 0; on_line && (end = text.find('\n', told)) != std::string::npos;
         told = end + 1) {
      on_line(text.substr(told, end - told));
    }
  }
  if (on_line && told < text.size()) on_line(text.substr(told));
  return {child.wait().status, std::move(text)};
}

}  // namespace isovp
