name: Long checks

on:
  schedule:
    - cron: "17 2 * * 0"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    name: ${{ matrix.name }}
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: Soak in the simulator
            run: ./fabric soak --seeds 10000 --operations 1000 --endpoints 4
          - name: Soak on shm
            run: ./fabric soak --provider shm --seeds 200 --operations 500000 --endpoints 4 --threads 1
          - name: Soak on tcp
            run: ./fabric soak --provider tcp --seeds 200 --operations 500000 --endpoints 4 --threads 1
          - name: Soak between cores
            run: ./fabric soak --provider auto --seeds 100
          - name: Planted bugs
            run: ./fabric test cli -Dquick -Dtest=PlantedBugsTest -Dsoak.plant=true
          - name: Long stops and large sizes
            run: ./fabric test transports -Dquick -Dtest=SlowPeerTest,ScaleTest -Dfaults.full=true
          - name: jcstress
            run: fabric-hardening/run stress
          - name: Fuzzers
            run: fabric-hardening/run fuzz 240
          - name: The release
            run: sudo apt-get update -qq && sudo apt-get install -qq -y mpich && .ci/check-release
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 25
      - run: ${{ matrix.run }}
      - name: Keep what reproduces a failure
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: failure-${{ strategy.job-index }}
          if-no-files-found: ignore
          path: |
            fabric-hardening/target/fuzz
            fabric-hardening/target/stress/results
