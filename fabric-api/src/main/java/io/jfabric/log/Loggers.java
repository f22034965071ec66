package io.jfabric.log;

import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.spi.SLF4JServiceProvider;

/**
 * SLF4J's loggers if the application has a provider for them, and standard error if it has none.
 * SLF4J itself would then complain at start-up and drop every warning, those of a stalled wait too.
 * The application's SLF4J may be 1.7, so the library calls nothing that was added in 2.
 */
public final class Loggers {
  private static final boolean IS_VERSION_2 = isVersion2();
  private static final boolean HAS_PROVIDER = IS_VERSION_2 ? hasProvider() : hasBinding();

  private Loggers() {}

  public static Logger of(Class<?> owner) {
    if (!HAS_PROVIDER) {
      return new StandardErrorLogger(owner.getName(), System.getenv("FABRIC_LOG"));
    }
    return IS_VERSION_2 ? DeferredLogger.named(owner.getName()) : LoggerFactory.getLogger(owner);
  }

  /** Asks the class that was loaded, since both versions may be on the class path. */
  private static boolean isVersion2() {
    try {
      var _ = Logger.class.getMethod("atWarn");
      return true;
    } catch (NoSuchMethodException _) {
      return false;
    }
  }

  /** SLF4J 1.7 finds its provider by this class's name, and ignores those of 2. */
  private static boolean hasBinding() {
    return LoggerFactory.class
            .getClassLoader()
            .getResource("org/slf4j/impl/StaticLoggerBinder.class")
        != null;
  }

  private static boolean hasProvider() {
    try {
      return System.getProperty("slf4j.provider") != null
          || ServiceLoader.load(SLF4JServiceProvider.class, LoggerFactory.class.getClassLoader())
              .stream()
              .findAny()
              .isPresent();
    } catch (ServiceConfigurationError _) {
      return true; // A broken one, which SLF4J explains.
    }
  }
}
