# shellcheck shell=bash
# pargrade names the candidates itself. Where it has none, the shell offers files.
_pargrade() {
    mapfile -t COMPREPLY < <("$1" complete -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
    ((${#COMPREPLY[@]} == 0)) || compopt -o filenames 2>/dev/null
    return 0
}
complete -o default -F _pargrade pargrade
