# What ./fabric does only in a checkout: building, testing, installing and benchmarking.
# It is sourced, and uses that script's root, jdk, say and fail. Written for bash 3.2.

readonly copy_dependencies=org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies
readonly lock=$root/target/build.lock

maven() {
  command -v mvn > /dev/null ||
    fail "found no mvn to build with. Install Maven 3.8 or later, by 'apt install maven' or 'brew install maven'."
  (cd "$root" && JAVA_HOME=$jdk mvn --batch-mode --no-transfer-progress -Dstyle.color=never "$@" < /dev/null)
}

# One build at a time. The lock is a symbolic link that names its holder: making one is atomic
# everywhere, NFS included, and macOS has no flock.
lock_build() {
  local holder told=
  { mkdir -p "$root/target" 2> /dev/null && [ -w "$root/target" ]; } ||
    fail "cannot build, because $root/target is not writable: have its owner run '$root/fabric build'."
  until ln -sn "$$@$HOSTNAME" "$lock" 2> /dev/null; do
    if ! holder=$(readlink "$lock"); then
      ln -sn "$$@$HOSTNAME" "$lock" && break
      [ -L "$lock" ] || fail "cannot make the lock $lock."
    elif [ "${holder#*@}" = "$HOSTNAME" ] && ! is_alive "${holder%%@*}" && mkdir "$lock.breaking" 2> /dev/null; then
      if [ "$(readlink "$lock")" = "$holder" ]; then rm -f "$lock"; fi
      rmdir "$lock.breaking"
    else
      [ -n "$told" ] || say "waiting for the build in process $holder; if there is none, delete $lock*"
      told=yes
      sleep 0.3
    fi
  done
  trap unlock_build EXIT
}

unlock_build() { trap - EXIT; rm -f "$lock"; }
is_alive() { kill -0 "$1" 2> /dev/null || ps -p "$1" > /dev/null 2>&1; }

# Folders count too, since deleting a source changes nothing else.
is_stale() {
  local stamp=$root/target/$1/built
  [ ! -e "$stamp" ] ||
    [ -n "$(find "$root/pom.xml" "$root"/fabric-*/pom.xml "$root"/fabric-*/src/main -newer "$stamp" -print -quit)" ]
}

# Leaves a module's jar, and all that it needs, in target/MODULE.
build_if_stale() {
  local module=$1 jars=$root/target/$1 staged=$root/target/$1.staged jar
  is_stale "$module" || return 0
  lock_build
  if is_stale "$module"; then
    say "building $module"
    rm -rf "$staged" "$root/$module"/target/quick/*.jar "$root"/fabric-mpj/target/quick/*.jar
    mkdir -p "$staged" "$jars"
    touch "$staged/built" # Before the build, so that an edit during it is not missed.
    # In a folder of its own, or a later "mvn verify" would take these classes for checked ones.
    # JUnit is the testkit's dependency, which the command does not need.
    if ! maven --quiet -Dquick -Dfabric.target=target/quick -Dmaven.test.skip package $copy_dependencies \
      --projects "$module" --also-make -DincludeScope=runtime \
      -DexcludeGroupIds=org.junit,org.opentest4j,org.apiguardian -DoutputDirectory="$staged" > "$staged/log" 2>&1; then
      cat "$staged/log" >&2
      fail "the build failed."
    fi
    cp "$root/$module/target/quick/$module"-*.jar "$staged"
    for jar in "$jars"/*.jar; do
      [ -e "$staged/${jar##*/}" ] || rm -f "$jar"
    done
    if [ "$module" = fabric-cli ]; then # Apart, since it is for --api mpj alone.
      mkdir -p "$jars/mpj"
      rm -f "$jars"/mpj/*.jar
      cp "$root"/fabric-mpj/target/quick/fabric-mpj-*.jar "$jars/mpj"
    fi
    # Renamed, not overwritten: a job that is running keeps the jars that it opened.
    mv -f "$staged"/*.jar "$staged/built" "$jars"
    rm -rf "$staged"
  fi
  unlock_build
}

# Maven reuses classes that were compiled without Error Prone, so only those of a checked build stay.
drop_unchecked_classes() {
  local target
  for target in "$root"/fabric-*/target; do
    if [ ! -e "$target/checked" ] || [ -n "$(find "$target"/*classes -newer "$target/checked" -print -quit 2> /dev/null)" ]; then
      rm -rf "$target"/{checked,classes,test-classes,generated-sources,maven-status}
    fi
  done
}

run_tests() {
  local module modules tests target
  case ${1:--} in
    -h | --help) echo "Usage: fabric test [MODULE] [MAVEN OPTION...]"; return ;;
    -*) ;;
    *)
      module=$(printf '%s' "${1%/}" | LC_ALL=C tr '[:upper:]' '[:lower:]')
      module=fabric-${module#fabric-}
      modules=$(cd "$root" && echo fabric-*)
      [ -f "$root/$module/pom.xml" ] || fail "there is no module \"$1\": choose one of ${modules// /, }." 2
      shift
      # A test of the core that needs a provider cannot be in the core's own module.
      if [ "$module" = fabric-core ]; then module=$module,fabric-test-support; fi
      # The modules below it must be built too, so its own tests are picked by name.
      tests=$(for target in ${module//,/ }; do
        cd "$root/$target/src/test/java" 2> /dev/null && find . -name '*Test.java' | cut -c3- | tr '\n' ,
      done) || true
      case " $* " in *" -Dtest="*) ;; *) set -- "-Dtest=${tests:-None}" "$@" ;; esac
      set -- --projects "$module" --also-make "$@" ;;
  esac
  lock_build
  drop_unchecked_classes
  maven verify "$@"
  case " $* " in *" -Dquick"*) return ;; esac
  for target in "$root"/fabric-*/target; do
    if [ -d "$target" ]; then touch "$target/checked"; fi
  done
}

# Puts the jars, their sources and Javadoc into the local Maven repository, and the archive into target.
install_release() {
  lock_build
  rm -rf "$root"/fabric-*/target/release "$root"/target/jfabric-*.tar.gz
  say "building and installing the release"
  maven --quiet -Prelease -Dquick -Dfabric.target=target/release -Dmaven.test.skip install \
    --projects fabric-bom,fabric-mpj,fabric-cli --also-make "$@" >&2 || fail "the build failed."
  printf '%s\n' "$root"/target/jfabric-*.tar.gz
}

# Runs one of the checkout's own commands.
checkout_command() {
  case $1 in
    [Tt][Ee][Ss][Tt])
      shift
      run_tests "$@" ;;
    [Bb][Uu][Ii][Ll][Dd])
      [ $# = 1 ] || fail "build takes no arguments." 2
      build_if_stale fabric-cli
      jvm_options=(-XX:+PerfDisableSharedMem)
      add_aot_options -launcher
      "$jdk/bin/java" "${jvm_options[@]}" -cp "$class_path" io.jfabric.cli.launch.AotBuild > /dev/null ;;
    [Ii][Nn][Ss][Tt][Aa][Ll][Ll])
      shift
      install_release "$@" ;;
    [Bb][Ee][Nn][Cc][Hh])
      shift
      build_if_stale fabric-bench
      # JMH itself uses Unsafe. The benchmarks' JVMs inherit the flag that silences the warning.
      exec "$jdk/bin/java" --sun-misc-unsafe-memory-access=allow -cp "$root/target/fabric-bench/*" \
        org.openjdk.jmh.Main -prof gc "$@" ;;
  esac
}

# For exec, which many ranks run at once. Fails if there are no jars.
check_jars() {
  if [ ! -e "$root/target/fabric-cli/built" ]; then
    say "exec never builds, and there are no jars yet: run '$root/fabric build' first."
    return 1
  elif [ "${PMI_RANK:-${PMI_ID:-${PMIX_RANK:-0}}}" = 0 ] && is_stale fabric-cli; then
    say "the jars are older than the sources, and exec never builds: run '$root/fabric build'."
  fi
}
