# complete.zsh FOLDER LINE: types the line and a tab into an interactive zsh, and prints what the line has become.
zmodload zsh/zpty
export folder=$1 TERM=dumb
zpty shell zsh -f -i
zpty -w shell 'fpath=($folder $fpath); autoload compinit; compinit -u -D
show() { print -r -- "completed: $BUFFER:" END; }; zle -N show; bindkey "^T" show; print $((6 * 7))ready'
zpty -r -m shell line '*42ready*'
zpty -w -n shell "$2"$'\t\C-T'
zpty -r -m shell line '*: END*'
print -r -- $line
zpty -d shell
