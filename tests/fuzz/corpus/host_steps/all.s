# host: seed 7
# host: load
# host: back_pressure
# host: overlap
# host: write 0x24 1
# host: write_some 4 5 0x3
# host: write_low_half 4 5
# host: read 0x8
# host: start
# host: wait 20
# host: finish
# host: reset
# host: memory 16 0xffffffff
# host: rocc 3 1 0xffffffffffffffff
# host: read64 8
# host: write64 8 1
return
