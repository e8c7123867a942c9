# shellcheck shell=bash
# Completion for wavecc in bash. It asks the command itself, so it has every option and chip of the one that is used.

_wavecc_candidates() {
  local program=$1 word=$2 option=$3 command=${COMP_WORDS[1]}
  if ((COMP_CWORD == 1)); then
    "$program" --help | sed -n '/^Subcommands:/,$s/^  \([a-z]\+\) .*/\1/p'
    echo --help --version
  elif [[ $word == -* ]]; then
    "$program" "$command" --help | sed -n 's/^  \(-[^ {]*\).*/\1/p' | tr , ' '
  else
    case $option in
      --gpu) "$program" gpus | sed -n 's/, /,/g; s/^\(gfx[^ ]*\) \+\([^ ]*\).*/\1 \2/p' | tr , ' ' ;;
      --backend) echo native llvm ;;
      --stage) echo vert tesc tese geom frag comp ;;
      --*) "$program" "$command" --help | sed -n "s/^  $option\\({[^ ]*\\)\\? [^ ]*{\\([^}]*\\)}.*/\\2/p" | tr , ' ' ;;
    esac
  fi
}

_wavecc() {
  local word=$2 option=$3
  # Bash makes three words of --gpu=gfx1100.
  [[ $word == = ]] && word=
  [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}
  mapfile -t COMPREPLY < <(compgen -W "$(_wavecc_candidates "${1/#\~\//$HOME/}" "$word" "$option" 2>/dev/null)" -- "$word")
}

complete -o default -F _wavecc wavecc
