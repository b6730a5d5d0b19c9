#include "models/support/workers.hpp"

#include <array>
#include <csignal>
#include <cstdio>
#include <list>
#include <map>
#include <optional>
#include <system_error>
#include <vector>

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "models/support/error.hpp"
#include "models/support/pending_file.hpp"
#include "models/support/text.hpp"

namespace isovp {
namespace {

using Task = std::function<std::string(std::size_t)>;

/// How many workers run side by side with this process, itself included.
std::size_t fellow_workers = 1;

/// What comes before each answer in a worker's pipe.
struct Header {
  std::size_t length;
  std::optional<ErrorKind> failure;  ///< If there is one, the text is its message.
};

std::pair<std::optional<ErrorKind>, std::string> attempt(const Task& task, std::size_t index) try {
  return {std::nullopt, task(index)};
} catch (const std::exception& error) {
  return {kind_of(error), error.what()};
}

/// A child process that answers every `stride`th task, and never outlives its parent.
class Worker {
 public:
  Worker(const Task& task, std::size_t first, std::size_t stride, std::size_t count,
         std::size_t fellows) {
    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
    // Answers are taken in turn, so a small pipe would keep a quick worker waiting for a slow one.
    fcntl(ends[1], F_SETPIPE_SZ, 1 << 20);
    const pid_t parent = getpid();
    process_ = fork();
    if (process_ < 0) throw std::system_error(errno, std::generic_category(), "fork");
    const bool is_child = process_ == 0;
    close(ends[is_child ? 0 : 1]);
    pipe_ = is_child ? fdopen(ends[1], "w") : fdopen(ends[0], "r");
    if (!is_child) return;
    fellow_workers *= fellows;
    remove_pending_files_on(SIGTERM);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != parent) _exit(0);
    for (std::size_t index = first; index < count; index += stride) {
      const auto [failure, text] = attempt(task, index);
      const Header header{text.size(), failure};
      std::fwrite(&header, sizeof header, 1, pipe_);
      std::fwrite(text.data(), 1, text.size(), pipe_);
      if (std::fflush(pipe_) != 0 || failure) break;
    }
    _exit(0);
  }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  ~Worker() {
    std::fclose(pipe_);
    kill(process_, SIGTERM);
    waitpid(process_, nullptr, 0);
  }

  [[nodiscard]] int descriptor() const { return fileno(pipe_); }

  std::string next_answer() {
    Header header{};
    const bool has_header = std::fread(&header, sizeof header, 1, pipe_) == 1;
    std::string text(has_header ? header.length : 0, '\0');
    if (!has_header || std::fread(text.data(), 1, text.size(), pipe_) != text.size()) {
      throw std::runtime_error("a worker process died");
    }
    if (header.failure) throw_error(*header.failure, text);
    return text;
  }

 private:
  pid_t process_;
  std::FILE* pipe_;
};

}  // namespace

Shard parse_shard(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, '/');
  const std::optional<mpz_class> index = parse_integer(parts.front());
  const std::optional<mpz_class> count = parse_integer(parts.back());
  if (parts.size() != 2 || !index || !count || *index < 1 || *index > *count ||
      !count->fits_uint_p()) {
    throw InputError("--shard must be K/N with K from 1 to N, not '" + std::string(text) + "'");
  }
  return {index->get_ui(), count->get_ui()};
}

void run_tasks(std::size_t count, unsigned jobs, const Task& task,
               const std::function<void(std::size_t, const std::string&)>& take) {
  const std::size_t processes = std::min<std::size_t>(jobs, count);
  if (processes <= 1) {
    for (std::size_t index = 0; index < count; ++index) take(index, task(index));
    return;
  }
  std::list<Worker> workers;
  while (workers.size() < processes)
    workers.emplace_back(task, workers.size(), processes, count, processes);
  for (std::size_t index = 0; index < count; ++index) {
    take(index, workers.front().next_answer());
    workers.splice(workers.end(), workers, workers.begin());
  }
}

void run_apart(std::size_t count, unsigned jobs, const Task& task,
               const std::function<void(std::size_t, const std::function<std::string()>&)>& take) {
  std::map<std::size_t, Worker> running;
  for (std::size_t next = 0; next < count || !running.empty();) {
    for (; next < count && running.size() < jobs; ++next)
      running.try_emplace(next, task, next, count, count, std::min<std::size_t>(jobs, count));
    std::vector<pollfd> pipes;
    pipes.reserve(running.size());
    for (const auto& [index, worker] : running) pipes.push_back({worker.descriptor(), POLLIN, 0});
    if (poll(pipes.data(), pipes.size(), -1) < 0 && errno != EINTR)
      throw std::system_error(errno, std::generic_category(), "poll");
    auto worker = running.begin();
    for (const pollfd& each : pipes) {
      if (each.revents != 0) take(worker->first, [&] { return worker->second.next_answer(); });
      worker = each.revents != 0 ? running.erase(worker) : std::next(worker);
    }
  }
}

bool has_spare_core() { return 2 * fellow_workers <= available_cores(); }

unsigned available_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace isovp
