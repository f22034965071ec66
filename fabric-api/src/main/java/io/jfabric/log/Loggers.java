package io.jfabric.log;

import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.spi.SLF4JServiceProvider;

/**
 * SLF4J's loggers if the application has a provider for them, and standard error if it has none.
 * SLF4J itself would then complain at start-up and drop every warning, those of a stalled wait too.
 */
public final class Loggers {
  private static final boolean HAS_PROVIDER = hasProvider();

  private Loggers() {}

  public static Logger of(Class<?> owner) {
    return HAS_PROVIDER
        ? LoggerFactory.getLogger(owner)
        : new StandardErrorLogger(owner.getName(), System.getenv("FABRIC_LOG"));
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
