# shellcheck shell=bash
# Runs the steps of a long task and times them. `./x` sources this after tools.sh.

# Call this before any step. The times of all steps are printed as the script ends, however it ends.
time_steps() {
  steps=$(mktemp -d)
  touch "$steps/times"
  trap 'print_times; rm -r "$steps"' EXIT
}

print_times() {
  say "The steps took $(minutes $SECONDS) in all"
  printf '%7s %7s\n' Wall CPU | cat - "$steps/times"
}

minutes() { printf '%d:%02d' $(($1 / 60)) $(($1 % 60)); }

# step NAME COMMAND [ARGUMENT...]
# The output is held back until the step ends, so that steps which run together do not mix theirs.
step() {
  local log status wall user system verdict=passed TIMEFORMAT='%0R %0U %0S'
  log=$(mktemp "$steps/XXXXXX")
  say "$1"
  # In a condition, such as before `||`, bash would ignore every failure within the command but the last.
  set +e
  { time { (set -e && "${@:2}") >"$log" 2>&1; }; } 2>"$log.time"
  status=$?
  set -e
  ((status == 0)) || verdict=FAILED
  read -r wall user system <"$log.time"
  cat "$log"
  say "$1: $verdict in $(minutes "$wall")"
  printf '%7s %7s  %s  %s\n' "$(minutes "$wall")" "$(minutes $((user + system)))" $verdict "$1" >>"$steps/times"
  return "$status"
}

# together FUNCTION FUNCTION
# Both run to their ends, and it fails if either does. Unlike a background job, a pipeline hears Ctrl-C.
together() { { "$1" >&3 | "$2"; } 3>&1; }
