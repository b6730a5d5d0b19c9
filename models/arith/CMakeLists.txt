isovp_room(arith SOURCES keccak.cpp radix_arithmetic.cpp)
