# A little of everything that a trace shows. The files beside it come from
#
#   isovp run sample.s --prime p434 --in a=3 --in b=-4 --trace sample.log --trace sample.json

.routine multiply_add
product: read r1, r2
         wait 16
         write r3, mul product
sum:     read r3, r1
less:    read r2, r1
         wait 2
         write r1, add sum
         write r2, sub less | return

.entry main
.in  a r1
.in  b r2
.out r r4
.out digest bytes 8 4
         call multiply_add, 2
binary:  read r1 | start convert
move:    read r2, r2
         nop
         write r4, select move
         wait 30
         write r5, convert binary
         cursor 0
         store r5, 2
         absorb 0, 2
         pad
         permute
         squeeze 8, 4
         return
