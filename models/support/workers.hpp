#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

namespace isovp {

/// Part `index` of `count`, from 1. Tasks are dealt to the shards in turn.
struct Shard {
  std::uint64_t index = 1;
  std::uint64_t count = 1;
};

/// "K/N". Throws InputError.
Shard parse_shard(std::string_view text);

/// Runs task 0, 1, ... count - 1 in `jobs` processes, and hands the answers to `take` in that
/// order. An InputError, CheckError or MachineError of a task comes out here, in its turn.
///
/// Each process has its own copy of what `task` refers to, so a task can make a Simulation at its
/// first call and keep it. With one job, all runs in this process.
void run_tasks(std::size_t count, unsigned jobs,
               const std::function<std::string(std::size_t)>& task,
               const std::function<void(std::size_t, const std::string&)>& take);

/// Gives each task a process of its own, `jobs` at a time, so that each can make a Simulation.
/// `take` hears of a task as soon as it ends; `answer` returns its text, or throws its error.
void run_apart(
    std::size_t count, unsigned jobs, const std::function<std::string(std::size_t)>& task,
    const std::function<void(std::size_t, const std::function<std::string()>& answer)>& take);

/// Those that this process may use.
unsigned available_cores();
/// Whether there is a second core for this process, and for each worker that runs beside it.
bool has_spare_core();

}  // namespace isovp
