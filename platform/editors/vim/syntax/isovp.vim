" Syntax of isovp's microcode.
if exists("b:current_syntax")
  finish
endif

syntax keyword isovpDeclaration import routine kernel entry struct const ram parameter option
syntax keyword isovpDeclaration public
syntax keyword isovpStatement if else for in while repeat assert print
syntax keyword isovpOperator and or not
syntax keyword isovpType int uint fp fp2 bit bytes scalar
syntax keyword isovpConstant P FP_BYTES RAM_WORDS ROM_WORDS BUFFER_BYTES
syntax match isovpFunction "\<\(inv\|sqrt\|is_square\|select\|swap\|len\|min\|max\)\ze\s*("
syntax match isovpFunction "\<\(bit_length\|xor\|shake256\|to_bytes\|from_bytes\)\ze\s*("
syntax match isovpFunction "\<\(cycles\|rom_words\|reveal\|bits\|bits_down\|changes\)\ze\s*("
syntax match isovpNumber "\<\(0[xX]\x\+\|\d\+\)\>"
syntax match isovpString '"[^"]*"'
syntax match isovpComment "#.*$" contains=@Spell

highlight default link isovpDeclaration Structure
highlight default link isovpStatement Statement
highlight default link isovpOperator Operator
highlight default link isovpType Type
highlight default link isovpConstant Constant
highlight default link isovpFunction Function
highlight default link isovpNumber Number
highlight default link isovpString String
highlight default link isovpComment Comment

let b:current_syntax = "isovp"
