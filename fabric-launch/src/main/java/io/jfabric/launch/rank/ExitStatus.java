package io.jfabric.launch.rank;

import java.util.function.ObjIntConsumer;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A shutdown hook that is told the exit status, for a rank that has no supervisor. Hydra and Slurm
 * ignore the status of a rank that has finalized, so the rank must know it first. The only place
 * where Java tells it is the log record that {@link Runtime#exit} documents.
 */
final class ExitStatus extends Thread {
  /** No status, since statuses are 0 to 255. */
  static final int SIGNALLED = -1;

  /** Held here because the log manager keeps loggers weakly. */
  private final Logger runtimeLog = Logger.getLogger(Runtime.class.getName());

  private final ObjIntConsumer<Thread> listener;
  private volatile int status;
  private Thread initiator = this;

  private ExitStatus(ObjIntConsumer<Thread> listener) {
    super("fabric-leave");
    this.listener = listener;
  }

  /** The listener also gets the thread that began the shutdown. */
  static void onShutdown(ObjIntConsumer<Thread> listener) {
    ExitStatus hook = new ExitStatus(listener);
    Runtime.getRuntime().addShutdownHook(hook);
    boolean wanted = hook.runtimeLog.isLoggable(Level.FINE);
    if (!wanted) {
      hook.runtimeLog.setLevel(Level.FINE);
    }
    hook.runtimeLog.setFilter(
        entry -> {
          hook.readStatus(entry);
          return wanted;
        });
  }

  /**
   * Runs on the thread that began the shutdown. That is the JVM's own after the program's last
   * thread has ended, a caller of {@code exit}, or else the daemon thread that handles a signal.
   */
  @Override
  public void start() {
    initiator = Thread.currentThread();
    if (initiator.isDaemon() && !callsExit()) {
      status = SIGNALLED;
    }
    super.start();
  }

  @Override
  public void run() {
    listener.accept(initiator, status);
  }

  private void readStatus(LogRecord entry) {
    Matcher call = Pattern.compile("exit\\((-?\\d+)\\)").matcher(String.valueOf(entry.getThrown()));
    if (call.find() && getState() == State.NEW) {
      status = Integer.parseInt(call.group(1)) & 0xFF;
    }
  }

  private static boolean callsExit() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames.anyMatch(frame -> frame.getClassName().equals(Runtime.class.getName())));
  }
}
