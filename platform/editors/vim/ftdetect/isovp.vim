" Vim takes .uc for UnrealScript, so this overrides it.
autocmd BufRead,BufNewFile *.uc set filetype=isovp
" Other assembly has the same extensions, but not these directives.
autocmd BufRead *.s,*.asm if match(getline(1, 200), '^\s*\.\(entry\|prime\|in\|out\)\>') >= 0
  \ | set filetype=isovpasm | endif
