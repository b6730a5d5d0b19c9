" Syntax of isovp's assembly.
if exists("b:current_syntax")
  finish
endif

syntax keyword isovpInstruction read read2 read3 read4 write start abandon return nop illegal call
syntax keyword isovpInstruction wait seek next_bit next_change clear pad permute cursor store
syntax keyword isovpInstruction absorb squeeze copy xor compare pick load jump jump_if jump_unless
syntax keyword isovpInstruction call_times prior_bit reveal number shift_left shift_right bound
syntax keyword isovpInstruction offset get put add subtract mask test_zero read_at write_at
syntax keyword isovpModifier public uint bytes scalar
syntax match isovpDirective
  \ "^\s*\.\(entry\|routine\|in\|out\|decode\|const\|name\|prime\|public\)\>"
syntax match isovpLabel "^\s*\w\+:"
syntax match isovpRamWord "\<r\d\+\>"
syntax match isovpNumber "\<\(0[xX]\x\+\|\d\+\)\>"
syntax match isovpString '"[^"]*"'
syntax match isovpComment "#.*$" contains=@Spell

highlight default link isovpInstruction Statement
highlight default link isovpModifier Type
highlight default link isovpDirective PreProc
highlight default link isovpLabel Label
highlight default link isovpRamWord Identifier
highlight default link isovpNumber Number
highlight default link isovpString String
highlight default link isovpComment Comment

let b:current_syntax = "isovpasm"
