package io.jfabric.log;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.helpers.SubstituteLogger;

/** Starts the logging back end at the first message, which most jobs never have. Needs SLF4J 2. */
final class DeferredLogger extends SubstituteLogger {
  private DeferredLogger(String name) {
    super(name, null, true);
  }

  /** Typed so that the caller can be verified without loading this class. */
  static Logger named(String name) {
    return new DeferredLogger(name);
  }

  @Override
  public Logger delegate() {
    var _ = BackEnd.STARTED;
    return LoggerFactory.getLogger(getName());
  }

  /** Makes a second thread wait for the start, where SLF4J would print a notice about it. */
  private static final class BackEnd {
    static final Object STARTED = LoggerFactory.getILoggerFactory();
  }
}
