.public r5, r6
.public bytes 32 4, 40 2
.entry f
.in a public r1
.in i uint 0
.out r public r2
   get 0, 4
   bound 2
   read_at r5
i: read a, a
   nop
   write r, select i
   test_zero r2
   reveal
   jump_if end
   seek 9
   prior_bit
end: return
