# shellcheck shell=bash
# `scripts/test` and `scripts/hosts` source this file.

# Runs the API tests in many short processes of one thread each. In one process, Debian 12's lavapipe
# leaks over 20 GB, and NVIDIA's driver can deadlock. The arguments are cargo's.
run_api_tests() {
    local api batch
    cargo test "$@" --test api --no-run
    api=$(cargo test "$@" --test api --no-run --color never 2>&1 | sed -n 's/.*Executable.*(\(.*\))/\1/p')
    # Each report is printed whole, so that those of two processes do not mix.
    # shellcheck disable=SC2016
    batch='report=$("$@" 2>&1); status=$?; printf "%s\n" "$report"; exit $status'
    "$api" --list | sed -n 's/: test$//p' | xargs -n 8 -P "$(getconf _NPROCESSORS_ONLN)" \
        sh -c "$batch" batch "$api" --test-threads=1 --exact ${FERROFX_MODELS:+--include-ignored} ||
        { echo "Some tests failed: look for FAILED above." >&2 && return 1; }
}
