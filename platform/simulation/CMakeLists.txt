isovp_room(simulation
  SOURCES bus_host.cpp loading.cpp monitors.cpp probe_runner.cpp random_inputs.cpp rocc_bench.cpp
          run_counter.cpp shard.cpp sike_primes.cpp simulation.cpp simulation_host.cpp testbench.cpp
          firmware_cache.cpp job_thread.cpp model_level.cpp packed_image.cpp workers.cpp
          hosts/cortex_m4.cpp hosts/host_program.cpp hosts/hosted_kem.cpp hosts/multiplier_soc.cpp
          hosts/multiplier_traces.cpp hosts/rocc_linking.cpp hosts/rocc_simulation.cpp
          workloads/cgl.cpp workloads/kem.cpp workloads/kem_engine.cpp workloads/key_input.cpp
          workloads/known_answers.cpp workloads/vectors.cpp
  USES isovp::soc isovp::cosim isovp::fpga isovp::reference isovp::designs
  HIDES isovp::toolchain nlohmann_json::nlohmann_json)
# The firmware cache tells builds apart by it.
target_link_options(isovp_simulation INTERFACE LINKER:--build-id=sha1)

isovp_embed_riscv(isovp_simulation rocc_programs cgrha_sike)
isovp_embed_riscv(isovp_simulation multiplier_programs ${ISOVP_MULTIPLIER_PROGRAMS})
