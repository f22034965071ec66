package io.jfabric.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

class LoggersTest {
  @Test
  void anApplicationsProviderGetsTheLog() {
    assertThat(Loggers.of(String.class)).isSameAs(LoggerFactory.getLogger(String.class));
  }

  @Test
  void withoutAProviderAWarningIsAllThatStandardErrorGets() throws Exception {
    URL[] noProvider =
        Stream.of(Loggers.class, Logger.class)
            .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
            .toArray(URL[]::new);
    PrintStream original = System.err;
    var printed = new ByteArrayOutputStream();
    System.setErr(new PrintStream(printed, true, UTF_8));
    try (var loader = new URLClassLoader(noProvider, ClassLoader.getPlatformClassLoader())) {
      Object log =
          loader
              .loadClass(Loggers.class.getName())
              .getMethod("of", Class.class)
              .invoke(null, String.class);
      loader
          .loadClass(Logger.class.getName())
          .getMethod("warn", String.class, Object.class)
          .invoke(log, "no progress for {} s", 30);
    } finally {
      System.setErr(original);
    }
    assertThat(printed.toString(UTF_8).lines()).containsExactly("WARN no progress for 30 s");
  }

  @Test
  void theLevelIsInfoUnlessAnotherIsNamed() {
    assertThat(new StandardErrorLogger("a", null).isInfoEnabled()).isTrue();
    assertThat(new StandardErrorLogger("a", null).isDebugEnabled()).isFalse();
    assertThat(new StandardErrorLogger("a", "Debug").isDebugEnabled()).isTrue();
    assertThat(new StandardErrorLogger("a", "off").isErrorEnabled()).isFalse();
  }
}
