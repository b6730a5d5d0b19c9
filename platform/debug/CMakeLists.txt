isovp_room(debug USES isovp::execution isovp::toolchain HIDES isovp::reference)
