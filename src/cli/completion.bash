# Bash completion for clreport. It learns commands, options and formats from --help.
# shellcheck shell=bash

_clreport_offer() {
    mapfile -t COMPREPLY < <(compgen -W "$1" -- "${COMP_WORDS[COMP_CWORD]}")
}

_clreport_properties() {
    "$1" explain | awk '/^  / { print $1 }'
}

_clreport() {
    local program=$1 current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    local command=collect
    COMPREPLY=()
    if ((COMP_CWORD > 1)) && [[ ${COMP_WORDS[1]} != -* ]]; then
        command=${COMP_WORDS[1]}
    fi

    if ((COMP_CWORD == 1)) && [[ $current != -* ]]; then
        _clreport_offer "$("$program" --help | awk '/^Without/ { exit } /^  / { print $1 }')"
    elif [[ $previous == -f || $previous == --format ]]; then
        _clreport_offer "$("$program" "$command" --help 2>/dev/null |
            sed -n 's/ (default)//; s/,//g; s/.*--format FORMAT//p')"
    elif [[ $previous == --fail-on ]]; then
        _clreport_offer "regression warning change never"
    elif [[ $previous == --count ]]; then
        _clreport_offer all
    elif [[ $current == -* ]]; then
        _clreport_offer "$("$program" "$command" --help 2>/dev/null |
            sed -n '/^Options:/,/^$/s/^ *\(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p')"
    elif [[ $previous == --require || $previous == explain ]]; then
        _clreport_offer "$(_clreport_properties "$program")"
    elif [[ $previous == schema ]]; then
        _clreport_offer "report diff check doctor fleet history compare policy"
    fi
}

complete -o default -F _clreport clreport
