#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <systemc>

#include <fmt/format.h>

#include "models/support/error.hpp"
#include "models/support/pending_file.hpp"
#include "platform/cli/command.hpp"
#include "platform/cli/reports/manual.hpp"

namespace isovp::cli {
namespace {

struct Listing {
  const char* name;
  std::unique_ptr<Command> (*make)();
  const char* summary;
};

const std::vector<Listing> listings = {
    {"kem", make_kem, "SIKE key generation, encapsulation and decapsulation"},
    {"keygen", make_keygen, "SIKE key generation alone"},
    {"encaps", make_encaps, "Encapsulates a secret for a public key"},
    {"decaps", make_decaps, "Recovers the secret of a ciphertext"},
    {"kat", make_kat, "Checks or writes a NIST known-answer file"},
    {"sqisign", make_sqisign, "Verifies a message that is signed with SQIsign"},
    {"cgl", make_cgl, "Hashes a message by a walk of 2-isogenies"},
    {"csidh", make_csidh, "CSIDH-512: a public key, or validation and the shared secret"},
    {"vectors", make_vectors, "Runs a file of `op a b expected` lines on the field units"},
    {"run", make_run, "Runs your own microcode, assembly, image or host program"},
    {"serve", make_serve, "Keeps a program loaded, and runs it for each line of JSON"},
    {"asm", make_asm, "Compiles or assembles a program into an image"},
    {"disasm", make_disasm, "Prints a program as assembly"},
    {"check", make_check, "Finds a program's faults and its cycle count without running it"},
    {"debug", make_debug, "Steps through a program, forwards and backwards"},
    {"profile", make_profile, "Shows where a program's cycles go"},
    {"regress", make_regress, "Runs random programs on the RTL and the cycle model in lockstep"},
    {"mutate", make_mutate,
     "Generates faults in the RTL, and reports which of them regress catches"},
    {"prove", make_prove, "Proves the rules of the RTL's bus slave and control unit"},
    {"sweep", make_sweep, "Runs a workload on every combination of design keys, and compares"},
    {"area", make_area, "Estimates a design's area and clock without synthesizing it"},
    {"papers", make_papers, "Sets every published figure beside the model's"},
    {"synth", make_synth, "Maps the RTL to the Xilinx 7-series with Yosys"},
    {"export", make_export, "Writes the RTL, a ROM image, a testbench and the board's files"},
    {"bitstream", make_bitstream, "Places and routes the RTL for a board with an ECP5"},
    {"designs", make_designs, "Lists the designs, or prints one"},
    {"bench", make_bench, "Measures the simulator's speed and memory"},
};

/// SystemC's reports go to standard error, since standard output may be JSON.
void report_to_stderr(const sc_core::sc_report& report, const sc_core::sc_actions& actions) {
  if ((actions & sc_core::SC_DISPLAY) != 0)
    fmt::print(stderr, "isovp: SystemC: {}\n", report.what());
  sc_core::sc_report_handler::default_handler(report, actions & ~sc_core::SC_DISPLAY);
}

void handle_signals() {
  for (const int signal : {SIGHUP, SIGINT, SIGPIPE, SIGTERM}) {
    // What the caller ignores, as nohup does, stays ignored.
    if (std::signal(signal, SIG_IGN) != SIG_IGN) remove_pending_files_on(signal);
  }
  // A write past `ulimit -f` then fails as one to a full disk does.
  std::signal(SIGXFSZ, SIG_IGN);
}

int finish(const Report& report, bool as_json) {
  const std::string text = as_json ? json_text(report.whole_json(), 2) + "\n" : report.text;
  std::fwrite(text.data(), 1, text.size(), stdout);
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    std::perror("isovp: error: cannot write to standard output");
    return bad_input;
  }
  if (report.failure.empty()) return done;
  fmt::print(stderr, "isovp: error: {}\n", report.failure);
  return report.failure_status;
}

int run(const std::vector<std::string>& words) {
  // A command line that cannot be parsed still gets its error as JSON.
  const bool as_json = std::ranges::count(words, "--json") != 0;
  try {
    SharedOptions options(words);
    std::vector<std::unique_ptr<Command>> commands;
    std::vector<CommandSyntax> syntaxes;
    for (const Listing& listing : listings) {
      Command* command = commands.emplace_back(listing.make()).get();
      syntaxes.push_back(
          {listing.name, listing.summary, [&options, command](Arguments& own, Arguments& shared) {
             command->declare(own);
             options.declare(shared, command->usual_level(), command->usual_design());
           }});
    }
    if (words.size() == 1 && (words[0] == "--manual" || words[0] == "--completion")) {
      const auto print = words[0] == "--manual" ? manual_page : bash_completion;
      return finish({.text = print(describe_commands(syntaxes)), .failure = ""}, false);
    }
    const std::optional<std::size_t> chosen = parse_command_line(words, syntaxes);
    if (!chosen) return finish({}, false);
    options.read_prime();
    return finish(commands[*chosen]->run(options), as_json);
  } catch (const std::exception& error) {
    Report report;
    report.fail(error);
    return finish(report, as_json);
  }
}

}  // namespace
}  // namespace isovp::cli

int sc_main(int argc, char** argv) {
  sc_core::sc_report_handler::set_handler(isovp::cli::report_to_stderr);
  isovp::cli::handle_signals();
  return isovp::cli::run({argv + 1, argv + argc});
}

int main(int argc, char** argv) {
  setenv("SC_COPYRIGHT_MESSAGE", "DISABLE", 1);
  return sc_core::sc_elab_and_sim(argc, argv);
}
