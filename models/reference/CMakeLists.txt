isovp_room(reference
  SOURCES checker.cpp integers.cpp nist_random.cpp residues.cpp sike_parameters.cpp
  USES PkgConfig::GMP
  HIDES OpenSSL::Crypto)
