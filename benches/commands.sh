#!/usr/bin/env bash
# Times every command on generated posts whose vocabulary keeps growing. Needs GNU time.
#
#     benches/commands.sh POSTS [TOPICS]
set -euo pipefail
posts=${1:?usage: commands.sh POSTS [TOPICS]}
topics=${2:-100}
cd "$(dirname "${BASH_SOURCE[0]}")/.."
cargo build --quiet --release -p tm-cli -p tm-benches --bin microtopic --bin generate
bin=$(realpath "${CARGO_TARGET_DIR:-target}/release")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"$bin/generate" "$posts" >posts.csv
"$bin/generate" $((posts / 10)) >new.csv
printf 'lemma,text1,text2\nmatch,a late goal won the match,the referee stopped the match\n' >pairs.csv

printf '| command | seconds | peak MB |\n|---|---|---|\n'
while read -r -a command; do
    if ! env time --format '%e %M' --output used "$bin/microtopic" "${command[@]}" >/dev/null 2>notes; then
        cat notes >&2
        exit 1
    fi
    read -r seconds kibibytes <used
    echo "| ${command[*]} | $seconds | $((kibibytes * 1024 / 1000000)) |"
done <<COMMANDS
tokenize posts.csv
train posts.csv --out model --topics $topics --sweeps 6
topics model
hashtag model coffee
suggest model espresso
infer model posts.csv
update model new.csv --out updated --sweeps 6
eval model new.csv --label-column sentiment
compare posts.csv --topics $topics --seeds 0 --sweeps 3
report model posts.csv --group-column theme --out page.html
describe model posts.csv
trends model posts.csv
bursts model posts.csv
groups model posts.csv --group-column theme
author model user001 posts.csv
spam model posts.csv
usim pairs.csv --background posts.csv
COMMANDS
