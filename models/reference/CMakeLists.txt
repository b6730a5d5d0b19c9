isovp_room(reference
  SOURCES checker.cpp curves.cpp integers.cpp nist_random.cpp residues.cpp sike.cpp
          sike_parameters.cpp
  USES PkgConfig::GMP
  HIDES OpenSSL::Crypto)
