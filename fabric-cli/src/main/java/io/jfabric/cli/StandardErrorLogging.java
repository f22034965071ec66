package io.jfabric.cli;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ConfiguratorRank;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.LayoutBase;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.spi.ContextAwareBase;
import org.slf4j.Logger;

/**
 * Sends the log to standard error, at the level in {@code FABRIC_LOG}, unless the user's program
 * brings a Logback configuration of its own.
 */
@ConfiguratorRank(ConfiguratorRank.NOMINAL)
public final class StandardErrorLogging extends ContextAwareBase implements Configurator {
  public StandardErrorLogging() {}

  @Override
  public ExecutionStatus configure(LoggerContext context) {
    if (userConfigures()) {
      return ExecutionStatus.INVOKE_NEXT_IF_ANY;
    }
    var encoder = new LayoutWrappingEncoder<ILoggingEvent>();
    encoder.setLayout(new OneLine());
    var appender = new ConsoleAppender<ILoggingEvent>();
    appender.setContext(context);
    appender.setTarget("System.err");
    appender.setEncoder(encoder);
    appender.start();
    var root = context.getLogger(Logger.ROOT_LOGGER_NAME);
    root.setLevel(Level.toLevel(System.getenv("FABRIC_LOG"), Level.INFO));
    root.addAppender(appender);
    return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
  }

  private static boolean userConfigures() {
    return System.getProperty("logback.configurationFile") != null
        || ClassLoader.getSystemResource("logback.xml") != null
        || ClassLoader.getSystemResource("logback-test.xml") != null;
  }

  /** Starts much sooner than a pattern, which every rank would pay for. */
  private static final class OneLine extends LayoutBase<ILoggingEvent> {
    @Override
    public String doLayout(ILoggingEvent event) {
      var thrown = event.getThrowableProxy();
      return event.getLevel()
          + " "
          + event.getFormattedMessage()
          + System.lineSeparator()
          + (thrown == null ? "" : ThrowableProxyUtil.asString(thrown));
    }
  }
}
