# shellcheck shell=bash
# expect TEXT COMMAND...: the command succeeds and prints the text.
expect() {
    local output
    if ! output=$("${@:2}" 2>&1) || [[ $output != *"$1"* ]]; then
        printf 'FAILED: %s\nexpected "%s" in:\n%s\n' "${*:2}" "$1" "$output"
        exit 1
    fi
    echo "ok: ${*:2}"
}
