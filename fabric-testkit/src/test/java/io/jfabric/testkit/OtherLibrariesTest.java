package io.jfabric.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.zip.CRC32;
import org.assertj.core.api.Assertions;

/** A test's ranks have the same jars and the same JDK on every provider. */
class OtherLibrariesTest {
  /** A mocking library or an agent works only as the one copy in its JVM. */
  @RankTest(
      seeds = 1,
      providers = {"gni-sim", "local"})
  void ranksInOneJvmShareOtherJars() {
    assertThat(Assertions.class.getClassLoader()).isNotSameAs(getClass().getClassLoader());
  }

  @RankTest(
      seeds = 1,
      isolate = "org.assertj",
      providers = {"gni-sim", "local"})
  void unlessTheyAreIsolated() {
    assertThat(Assertions.class.getClassLoader()).isSameAs(getClass().getClassLoader());
  }

  /** This module's build opens the package. */
  @RankTest(
      seeds = 1,
      providers = {"gni-sim", "shm"})
  void ranksMayUseWhatTheTestsJvmOpens() {
    assertThat(CRC32.class.getModule().isOpen("java.util.zip", getClass().getModule())).isTrue();
  }
}
