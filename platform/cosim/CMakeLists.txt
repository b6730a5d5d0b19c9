isovp_room(cosim USES isovp::cycle isovp::riscv isovp::traces HIDES isovp::reference isovp::rtl Threads::Threads ${CMAKE_DL_LIBS})

# These are compiled with the Verilated RTL when it is first used, so the build needs no Verilator.
isovp_embed(isovp_cosim plugin_sources ${CMAKE_CURRENT_SOURCE_DIR}/plugin
            fast_operators.hpp rtl_instance.hpp runtime.cc snapshot.hpp verilated_instance.cc)
