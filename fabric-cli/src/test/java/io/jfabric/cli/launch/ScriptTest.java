package io.jfabric.cli.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.launch.CompilerOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The fabric script in a checkout of its own, with stand-ins for Maven and the JDK. */
class ScriptTest extends ShellFixture {
  private Path script;

  @BeforeEach
  void layOutCheckout() throws IOException {
    shell.write("a checkout/pom.xml", "");
    shell.write("a checkout/fabric-cli/pom.xml", "");
    shell.write("a checkout/fabric-cli/src/main/Main.java", "");
    script = executable("a checkout/fabric", Files.readString(Path.of(Shell.FABRIC)));
    shell.write(
        "a checkout/scripts/checkout.bash",
        Files.readString(Shell.ROOT.resolve("scripts/checkout.bash")));
    shell.write("jdk/release", "JAVA_VERSION=\"25.0.1\"\n");
    executable("jdk/bin/javac", "");
    executable("jdk/bin/java", "#!/bin/sh\nprintf '%s|' \"$@\"\n");
    executable(
        "bin/mvn",
        """
        #!/bin/sh
        echo "$*" >> ../builds
        echo "Maven speaks"
        [ ! -e ../broken ] || exit 1
        sleep 0.3
        mkdir -p fabric-cli/target/quick fabric-mpj/target/quick
        touch fabric-cli/target/quick/fabric-cli-1.jar fabric-mpj/target/quick/fabric-mpj-1.jar
        """);
    shell.environment.remove("FABRIC_CLI_CLASS_PATH");
    shell.environment.put("FABRIC_JAVA_HOME", folder.resolve("jdk").toString());
    shell.environment.merge(
        "PATH", folder.resolve("bin").toString(), (path, bin) -> bin + ":" + path);
  }

  @Test
  void inTheArchiveItRunsTheJarsInLibAndBuildsNothing() throws Exception {
    shell.write("an archive/lib/fabric-cli-1.jar", "");
    String packed = executable("an archive/bin/fabric", Files.readString(script)).toString();
    assertThat(shell.run(packed, "info").succeeded().out())
        .endsWith("an archive/lib/*|io.jfabric.cli.Main|info|");
    assertThat(shell.run(packed, "test").err()).contains("test needs a checkout");
    assertThat(folder.resolve("builds")).doesNotExist();
  }

  @Test
  void aCacheIsPassedOverOnceAJarHasChangedWhateverItsDate() throws Exception {
    Path jar = shell.write("an archive/lib/fabric-cli-1.jar", "old");
    String packed = executable("an archive/bin/fabric", Files.readString(script)).toString();
    shell.environment.put("XDG_CACHE_HOME", folder.resolve("caches").toString());
    shell.environment.remove("FABRIC_AOT");
    String named = shell.run(packed, "run").succeeded().out();
    Path cache = Path.of(named.replaceAll(".*-Dfabric.aot.cache=([^|]*).*", "$1-launcher"));
    Files.setPosixFilePermissions(
        Files.createDirectories(cache.getParent()), PosixFilePermissions.fromString("rwx------"));
    Files.createFile(cache);
    assertThat(shell.run(packed, "run").succeeded().out())
        .contains("-XX:AOTCache=" + cache + "|-XX:+VerifySharedSpaces|");

    Files.setLastModifiedTime(Files.writeString(jar, "new"), FileTime.fromMillis(0));

    assertThat(shell.run(packed, "run").succeeded().out()).doesNotContain("-XX:AOTCache");
  }

  @Test
  void ranksThatAreThreadsGetTheCompilerOptionsOfThoseThatAreProcesses() throws Exception {
    assertThat(shell.run(script.toString(), "run", "--threads").succeeded().out().split("\\|"))
        .containsAll(CompilerOptions.ofRank());
  }

  @Test
  void twoAtOnceBuildOnceAndOnlyAChangeBuildsAgain() throws Exception {
    String link =
        Files.createSymbolicLink(folder.resolve("link"), folder.relativize(script)).toString();
    var first = shell.start("", link, "info", "a b");
    var second = shell.start("", script.toString(), "info");
    assertThat(first.finish().succeeded().out())
        .endsWith("a checkout/target/fabric-cli/*|io.jfabric.cli.Main|info|a b|")
        .doesNotContain("Maven");
    second.finish().succeeded();
    assertThat(shell.run(link, "info").succeeded().err()).isEmpty();
    assertThat(builds()).hasSize(1);

    Files.delete(script.resolveSibling("fabric-cli/src/main/Main.java"));
    shell.run(link, "info").succeeded();
    assertThat(builds()).hasSize(2);
  }

  @Test
  void aFailedBuildIsShownAndAKilledOneBlocksNobody() throws Exception {
    shell
        .run(
            "bash",
            "-c",
            "mkdir 'a checkout/target' && ln -s $$@$HOSTNAME 'a checkout/target/build.lock'")
        .succeeded();
    shell.write("broken", "");
    var result = shell.run(script.toString(), "info").failed();
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).contains("Maven speaks", "the build failed");
  }

  @Test
  void execNeverBuilds() throws Exception {
    assertThat(shell.run(script.toString(), "exec", "App.java").failed().err())
        .contains("fabric build");
    assertThat(folder.resolve("builds")).doesNotExist();
  }

  @Test
  void testDropsUncheckedClassesAndPicksAModulesTests() throws Exception {
    Path unchecked = shell.write("a checkout/fabric-cli/target/classes/Main.class", "");
    shell.write("a checkout/fabric-cli/src/test/java/p/OneTest.java", "");
    shell.run(script.toString(), "test", "CLI").succeeded();
    assertThat(unchecked).doesNotExist();
    assertThat(builds().getFirst())
        .contains("verify --projects fabric-cli", "-Dtest=p/OneTest.java");
    assertThat(shell.run(script.toString(), "test", "nope").exitCode()).isEqualTo(2);
  }

  @Test
  void theCoresTestsIncludeTheContractSuite() throws Exception {
    shell.write("a checkout/fabric-core/pom.xml", "");
    shell.write("a checkout/fabric-core/src/test/java/p/OneTest.java", "");
    shell.write("a checkout/fabric-test-support/src/test/java/q/TwoTest.java", "");
    shell.run(script.toString(), "test", "core").succeeded();
    assertThat(builds().getFirst())
        .contains(
            "--projects fabric-core,fabric-test-support", "-Dtest=p/OneTest.java,q/TwoTest.java");
  }

  @Test
  void anOldJdkIsRefused() throws Exception {
    shell.write("jdk/release", "JAVA_VERSION=\"17.0.15\"\n");
    assertThat(shell.run(script.toString(), "info").failed().err()).contains("no JDK 25");
  }

  private List<String> builds() throws IOException {
    return Files.readAllLines(folder.resolve("builds"));
  }

  private Path executable(String name, String text) throws IOException {
    return Files.setPosixFilePermissions(
        shell.write(name, text), PosixFilePermissions.fromString("rwx------"));
  }
}
