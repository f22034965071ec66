package io.jfabric.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ContextBase;
import ch.qos.logback.core.read.ListAppender;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

class LoggersTest {
  @Test
  void anApplicationsProviderGetsTheLog() {
    var provided = (ch.qos.logback.classic.Logger) LoggerFactory.getLogger(LoggersTest.class);
    ListAppender<ILoggingEvent> log = new ListAppender<>();
    log.start();
    provided.addAppender(log);

    Loggers.of(LoggersTest.class).warn("no progress for {} s", 30);

    assertThat(log.list)
        .map(ILoggingEvent::getFormattedMessage)
        .containsExactly("no progress for 30 s");
  }

  @Test
  void withoutAProviderAWarningIsAllThatStandardErrorGets() throws Exception {
    assertThat(warnWith(jarOf(Logger.class))).containsExactly("WARN no progress for 30 s");
  }

  @Test
  void anOldApiWithoutABindingLosesNoWarning() throws Exception {
    assertThat(warnWith(old("slf4j-api"))).containsExactly("WARN no progress for 30 s");
  }

  /** The class path of a rank whose program brings the old API. */
  @Test
  void anOldApiBeforeANewProviderLosesNoWarning() throws Exception {
    assertThat(
            warnWith(
                old("slf4j-api"),
                jarOf(Logger.class),
                jarOf(LoggerContext.class),
                jarOf(ContextBase.class)))
        .containsExactly("WARN no progress for 30 s");
  }

  @Test
  void anOldBindingUnderTheNewApiLosesNoWarning() throws Exception {
    assertThat(warnWith(jarOf(Logger.class), old("slf4j-simple")))
        .containsExactly("WARN no progress for 30 s");
  }

  @Test
  void anOldBindingGetsTheLogOfTheOldApi() throws Exception {
    assertThat(warnWith(old("slf4j-api"), old("slf4j-simple")))
        .singleElement()
        .asString()
        .endsWith("WARN java.lang.String - no progress for 30 s");
  }

  @Test
  void threadsThatLogFirstAtOnceGetNoNoticeFromSlf4j() throws Exception {
    assertThat(
            warnWith(8, jarOf(Logger.class), jarOf(LoggerContext.class), jarOf(ContextBase.class)))
        .noneMatch(line -> line.startsWith("SLF4J"));
  }

  @Test
  void theLevelIsInfoUnlessAnotherIsNamed() {
    assertThat(new StandardErrorLogger("a", null).isInfoEnabled()).isTrue();
    assertThat(new StandardErrorLogger("a", null).isDebugEnabled()).isFalse();
    assertThat(new StandardErrorLogger("a", "Debug").isDebugEnabled()).isTrue();
    assertThat(new StandardErrorLogger("a", "off").isErrorEnabled()).isFalse();
  }

  private static URL jarOf(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation();
  }

  private static URL old(String artifact) throws IOException {
    Path jar = Path.of("target", "slf4j-1.7", artifact + ".jar");
    assumeTrue(Files.exists(jar) || System.getenv("CI") != null, "Maven fetches " + jar);
    return jar.toRealPath().toUri().toURL();
  }

  /** What standard error gets for one warning, with these jars on the class path. */
  private static List<String> warnWith(URL... jars) throws Exception {
    return warnWith(1, jars);
  }

  private static List<String> warnWith(int threads, URL... jars) throws Exception {
    URL[] classPath =
        Stream.concat(Stream.of(jars), Stream.of(jarOf(Loggers.class))).toArray(URL[]::new);
    PrintStream original = System.err;
    var printed = new ByteArrayOutputStream();
    System.setErr(new PrintStream(printed, true, UTF_8));
    try (var loader = new URLClassLoader(classPath, ClassLoader.getPlatformClassLoader())) {
      Object log =
          loader
              .loadClass(Loggers.class.getName())
              .getMethod("of", Class.class)
              .invoke(null, String.class);
      var warn =
          loader.loadClass(Logger.class.getName()).getMethod("warn", String.class, Object.class);
      Callable<Object> task = () -> warn.invoke(log, "no progress for {} s", 30);
      try (var pool = Executors.newFixedThreadPool(threads)) {
        for (var done : pool.invokeAll(Collections.nCopies(threads, task))) {
          done.get();
        }
      }
    } finally {
      System.setErr(original);
    }
    return printed.toString(UTF_8).lines().toList();
  }
}
