name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    # The cluster tests need root, network namespaces and mounts, and Debian's packages.
    container:
      image: debian:12
      options: --privileged --init
    steps:
      - name: Install git, without which the checkout has no history
        run: apt-get update -qq && apt-get install -qq -y --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The API check builds its baseline commit.
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 25
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
