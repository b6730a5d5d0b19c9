isovp_room(proofs COLD USES isovp::design HIDES isovp::rtl)

isovp_embed(isovp_proofs proof_files ${CMAKE_CURRENT_SOURCE_DIR}
            axi.ys isovp_axi_proof.sv control.ys isovp_control_proof.sv secrecy.ys)
