#compdef hotline
# Completion of hotline for zsh.

_hotline() {
  local -a lines choices
  local program=${(Q)words[1]} line
  lines=(${(f)"$(${program/#\~\//$HOME/} completion --suggest -- \
    "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)"})
  local kind=${lines[1]%%$'\t'*} lead=${lines[1]#*$'\t'}

  if [[ $kind == workload ]]; then
    shift $((lead + 1)) words
    ((CURRENT -= lead + 1))
    _normal
    return
  fi

  compset -p ${#lead}
  case $kind in
    files) _files ;;
    folders) _files -/ ;;
    pids) _pids ;;
    *)
      for line in ${lines[2,-1]}; do
        choices+=("${${${line//:/\\:}%$'\t'}/$'\t'/:}")
      done
      _describe hotline choices
      ;;
  esac
}

# This file is either the body of the function, found on fpath, or is sourced.
if [[ $funcstack[1] == _hotline ]]; then
  _hotline "$@"
else
  compdef _hotline hotline
fi
