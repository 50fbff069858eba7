# Completion of hotline for bash. It needs the package bash-completion.
# shellcheck shell=bash

_hotline() {
  # shellcheck disable=SC2034  # _init_completion sets prev
  local cur prev words cword kind lead text
  _init_completion -n =: || return
  # Outside quotes, bash replaces only what follows the last = or :.
  local kept='' breaks=${COMP_WORDBREAKS//[^=:]/}
  [[ $cur == [\'\"]* || -z $breaks ]] || kept=${cur%"${cur##*["$breaks"]}"}
  cur=${cur#[\'\"]}
  local -a lines
  mapfile -t lines < <("${1/#\~\//$HOME/}" completion --suggest -- "${words[@]:1:cword-1}" "$cur" 2>/dev/null)
  IFS=$'\t' read -r kind lead <<<"${lines[0]-}"

  if [[ $kind == workload ]]; then
    # COMP_WORDS is also split at = and :, so the workload's first word has another index there.
    local before index=0
    printf -v before %s "${words[@]:0:lead+1}"
    while [[ -n $before ]] && ((index < COMP_CWORD)); do
      before=${before#"${COMP_WORDS[index++]}"}
    done
    _command_offset "$index"
    return
  fi

  cur=${cur#"$lead"}
  case $kind in
    files) _filedir ;;
    folders) _filedir -d ;;
    pids) _pids ;;
    *) for text in "${lines[@]:1}"; do COMPREPLY+=("${text%%$'\t'*}"); done ;;
  esac
  COMPREPLY=("${COMPREPLY[@]/#/"$lead"}")
  COMPREPLY=("${COMPREPLY[@]#"$kept"}")
}

complete -F _hotline hotline
