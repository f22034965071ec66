package io.jfabric.cli.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ranks that share a JVM find around them what ranks that are processes do. */
class SharedJvmTest extends ShellFixture {
  private static final String MAIN =
      """
      package app;
      import java.lang.foreign.SymbolLookup;
      import java.net.*;
      import java.sql.*;
      import java.util.*;
      public class Main {
        public static class Base implements Driver {
          static { try { DriverManager.registerDriver(new Base()); } catch (SQLException e) { throw new Error(e); } }
          public boolean acceptsURL(String url) { return url.equals("jdbc:base"); }
          public Connection connect(String url, Properties info) throws SQLException { throw new SQLException("reached"); }
          public DriverPropertyInfo[] getPropertyInfo(String url, Properties info) { return null; }
          public int getMajorVersion() { return 1; }
          public int getMinorVersion() { return 0; }
          public boolean jdbcCompliant() { return false; }
          public java.util.logging.Logger getParentLogger() { return null; }
        }
        static long symbol() { return SymbolLookup.loaderLookup().findOrThrow("Java_java_util_zip_CRC32_update").address(); }
        public static void main(String[] args) throws Exception {
          IO.println("version " + Main.class.getPackage().getImplementationVersion() + ", " + Main.class.getPackage().getImplementationTitle());
          IO.println("manifest " + new java.util.jar.Manifest(Main.class.getResourceAsStream("/META-INF/MANIFEST.MF")).getMainAttributes().getValue("Main-Class"));
          IO.println("release " + Release.number() + " " + Release.class.getProtectionDomain().getCodeSource().equals(Main.class.getProtectionDomain().getCodeSource()));
          IO.println("class path " + System.getProperty("java.class.path").split(":")[0].endsWith("app.jar"));
          IO.println("parent " + (new URLClassLoader(new URL[0]).loadClass("app.Main") == Main.class)
              + " " + (URLClassLoader.newInstance(new URL[0]).loadClass("app.Main") == Main.class)
              + " " + (new ClassLoader() {}.loadClass("app.Main") == Main.class));
          try { DriverManager.getConnection("jdbc:base"); } catch (SQLException e) { IO.println("driver " + e.getMessage()); }
          System.loadLibrary("own");
          long first = symbol();
          List.of(args[0]).forEach(Runtime.getRuntime()::load);
          IO.println("library once " + (symbol() == first));
          io.jfabric.Job.current().barrier();
        }
      }
      """;

  @ParameterizedTest
  @ValueSource(strings = {"run", "run --threads", "sim"})
  void aJarWorksAsItDoesInAJvmOfItsOwn(String command) throws Exception {
    Path library = folder.resolve(System.mapLibraryName("own"));
    Files.copy(
        Path.of(System.getProperty("sun.boot.library.path"), System.mapLibraryName("zip")),
        library);

    var result =
        fabric(command, "-J-Djava.library.path=" + folder, jar().toString(), library.toString());

    List<String> ofOneRank =
        List.of(
            "version 4.2, of the package",
            "manifest app.Main",
            "release 25 true",
            "class path true",
            "parent true true true",
            "driver reached",
            "library once true");
    assertThat(result.succeeded().lines())
        .containsExactlyInAnyOrderElementsOf(
            ofOneRank.stream().flatMap(line -> Stream.of(line, line)).toList());
    assertThat(shell.leftovers()).noneMatch(file -> file.endsWith(library.getFileName()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"run --threads", "sim"})
  void anExitOfTheWholeJvmIsNoSuccess(String command) throws Exception {
    shell.write(
        "Leaves.java",
        """
        void main() throws Exception {
          if (io.jfabric.Job.current().rank() == 0) System.class.getMethod("exit", int.class).invoke(null, 0);
          io.jfabric.Job.current().barrier();
        }
        """);

    assertThat(fabric(command, "Leaves.java").failed().err())
        .contains("System.exit through reflection");
    assertThat(shell.leftovers()).isEmpty();
  }

  @Test
  void threadsLogAsTheProgramsSettingsSay() throws Exception {
    shell.write(
        "settings/logback.xml",
        """
        <configuration>
          <appender name="out" class="ch.qos.logback.core.ConsoleAppender"><encoder><pattern>own %msg%n</pattern></encoder></appender>
          <logger name="app" level="debug"><appender-ref ref="out"/></logger>
        </configuration>
        """);

    assertThat(logOnThreads()).containsExactlyInAnyOrder("own 0", "own 1");
  }

  @Test
  void threadsLogToTheProgramsProvider() throws Exception {
    compile(
        "settings",
        shell.write(
            "Own.java",
            """
            import org.slf4j.*;
            public class Own extends org.slf4j.helpers.NOP_FallbackServiceProvider {
              public ILoggerFactory getLoggerFactory() {
                return name -> (Logger) java.lang.reflect.Proxy.newProxyInstance(Own.class.getClassLoader(), new Class<?>[] {Logger.class},
                    (_, _, arguments) -> { IO.println("provider " + arguments[0]); return null; });
              }
            }
            """));
    shell.write("settings/META-INF/services/org.slf4j.spi.SLF4JServiceProvider", "Own");

    assertThat(logOnThreads()).containsExactlyInAnyOrder("provider 0", "provider 1");
  }

  @Test
  void aSourceFileMayUseTheModulesThatItsJvmAdds() throws Exception {
    shell.write(
        "Lanes.java",
        "void main() { IO.println(jdk.incubator.vector.DoubleVector.SPECIES_128.length()); }");

    assertThat(
            fabric("run", "-J--add-modules=jdk.incubator.vector", "Lanes.java").succeeded().lines())
        .containsExactly("2", "2");
  }

  private List<String> logOnThreads() throws Exception {
    shell.write(
        "Logs.java",
        "void main() { org.slf4j.LoggerFactory.getLogger(\"app\").debug(\"\" + io.jfabric.Job.current().rank()); }");
    var result = fabric("run --threads", "-cp", "settings", "Logs.java").succeeded();
    assertThat(result.err()).doesNotContain("SLF4J");
    return result.lines();
  }

  private Shell.Result fabric(String command, String... rest) throws Exception {
    return shell.fabric(Shell.concat(List.of((command + " -n 2").split(" ")), rest));
  }

  private Path jar() throws Exception {
    String release = "package app; class Release { static int number() { return %d; } }";
    compile(
        "base", shell.write("Main.java", MAIN), shell.write("Release.java", release.formatted(8)));
    compile("later", shell.write("Release.java", release.formatted(25)));
    shell.write("base/META-INF/services/java.sql.Driver", "app.Main$Base");
    Path manifest =
        shell.write(
            "manifest",
            """
            Main-Class: app.Main
            Implementation-Version: 4.2
            Implementation-Title: of the jar

            Name: app/
            Implementation-Title: of the package
            """);
    Path jar = folder.resolve("app.jar");
    run(
        "jar",
        Stream.of(
            "-cfm",
            jar,
            manifest,
            "-C",
            folder.resolve("base"),
            ".",
            "--release",
            Runtime.version().feature(),
            "-C",
            folder.resolve("later"),
            "."));
    return jar;
  }

  private void compile(String into, Object... arguments) {
    run(
        "javac",
        Stream.concat(
            Stream.of("-nowarn", "-proc:none", "-cp", Shell.CLASS_PATH, "-d", folder.resolve(into)),
            Stream.of(arguments)));
  }

  private static void run(String tool, Stream<Object> arguments) {
    String[] words = arguments.map(Object::toString).toArray(String[]::new);
    assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, words))
        .isZero();
  }
}
