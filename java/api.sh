#!/usr/bin/env bash
# usage: java/api.sh JAR...
# Lists what users of the jars can write against: a line for each public type and for each of its members.
set -euo pipefail

for jar in "$@"; do
    jar --list --file "$jar" | sed -n '/^META-INF/!s/\.class$//p' | xargs javap -protected -constants -classpath "$jar"
done | awk '
    /\{$/ {
        shown = /^public /
        match($0, /(class|interface) [^ <]+/)
        type = substr($0, RSTART, RLENGTH)
        sub(/.* /, "", type)
        # A base class that users cannot name is no part of the API.
        sub(/ extends schedmetrics\.(Owner|Series)/, "")
        if (shown) print type ": " substr($0, 1, length($0) - 2)
    }
    shown && /^  / { print type ":" substr($0, 2) }
' | LC_ALL=C sort
