#!/usr/bin/env bash
# usage: java/constants.sh CLASS FILE
# Prints a Java class with the integer constants of the C header, less their prefix, or with those of a Rust file.
set -euo pipefail

echo "// Generated from $2 by java/constants.sh.
package schedmetrics;

final class $1 {"
sed -n -E 's/^(#define SCHEDM_|pub const )([A-Z0-9_]+)(: u8 =)? ([0-9]+);?$/  static final int \2 = \4;/p' "$2"
echo "
  private $1() {}
}"
