package io.jfabric.launch.remote;

import io.jfabric.Hints;
import io.jfabric.Setting;
import io.jfabric.internal.Quantities;
import io.jfabric.launch.host.Host;
import io.jfabric.launch.host.HostPlan;
import io.jfabric.launch.host.OutputSink;
import io.jfabric.launch.host.Streams;
import io.jfabric.launch.pmi.RankEvents;
import io.jfabric.launch.remote.Frame.Kind;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The ranks on another host, as the launcher sees them through its {@link Agent}. */
public final class RemoteHost implements Host {
  /** For a remote shell whose work is over, which then only has to close its connection. */
  private static final Duration EXIT_PATIENCE = Duration.ofSeconds(3);

  private static final Charset NATIVE = Charset.forName(System.getProperty("native.encoding"));

  private final String name;
  private final RemoteShell shell;
  private final Assignment assignment;
  private final RankEvents events;
  private final Consumer<String> onLoss;
  private final OutputSink err;
  private final RemoteStreams streams;
  private final Duration stallWarning;
  private final CountDownLatch answered = new CountDownLatch(1);
  private final CountDownLatch ranksEnded = new CountDownLatch(1);
  private volatile @Nullable AgentLink link;
  private @Nullable Process process;
  private @Nullable Thread errorPump;
  private boolean ending;

  /**
   * @param compiledJar what was compiled from a source file, to lead the class path; or empty
   * @param onLoss takes a sentence that names the host, if the job cannot go on there
   */
  public RemoteHost(
      String name,
      RemoteShell shell,
      HostPlan plan,
      byte[] compiledJar,
      Streams streams,
      RankEvents events,
      Consumer<String> onLoss) {
    this.name = name;
    this.shell = shell;
    this.events = events;
    this.onLoss = onLoss;
    this.streams = new RemoteStreams(streams, events);
    err = streams.err();
    Hints settings = Hints.builder().build();
    assignment = new Assignment(plan, compiledJar, settings.get(Setting.TCP_HOST_TIMEOUT));
    stallWarning = settings.get(Setting.STALL_WARNING);
  }

  @Override
  public synchronized void start() throws IOException {
    if (ending) {
      return;
    }
    Process started = shell.open(name);
    process = started;
    errorPump =
        Thread.ofPlatform().daemon().name("fabric-shell-errors").start(() -> passOnErrors(started));
    Thread.ofPlatform().daemon().name("fabric-host-" + name).start(() -> serve(started));
    if (!stallWarning.isZero()) {
      Thread.ofPlatform().daemon().name("fabric-shell-watch").start(this::warnIfSilent);
    }
  }

  @Override
  public void reply(int rank, String lines) {
    AgentLink open = link;
    if (open != null) {
      open.send(Frame.of(Kind.REPLY, rank, lines));
    }
  }

  @Override
  public synchronized void terminate(boolean failed) {
    ending = true;
    AgentLink open = link;
    if (open != null) {
      open.send(Frame.of(failed ? Kind.END_FAILED : Kind.END_WELL));
    } else {
      killShell();
      answered.countDown();
      ranksEnded.countDown();
    }
  }

  @Override
  public void awaitEnd() throws InterruptedException {
    ranksEnded.await();
  }

  @Override
  public void awaitOutput() throws InterruptedException {
    if (link != null) {
      streams.awaitOutput();
    }
    awaitShell();
  }

  /** There is no time limit, since the shell may be asking for a password. */
  private void warnIfSilent() {
    try {
      if (!answered.await(Quantities.toNanos(stallWarning), TimeUnit.NANOSECONDS)) {
        err.say(
            "fabric: " + shellName() + " has not reached " + name + " in " + shown(stallWarning));
      }
    } catch (InterruptedException e) {
      throw new AssertionError("nothing interrupts this thread", e);
    }
  }

  private void serve(Process started) {
    try {
      started
          .getOutputStream()
          .write(
              AgentScript.of(shell.library(), assignment.plan().command().classPath())
                  .getBytes(NATIVE));
      started.getOutputStream().flush();
    } catch (IOException _) {
      // The shell has ended, and what it printed says why.
    }
    try {
      String obstacle = awaitGreeting(started.getInputStream());
      if (obstacle != null) {
        onLoss.accept(obstacle);
      } else {
        receiveAll(connect(started));
      }
    } catch (IOException e) {
      reportLoss(started, e);
    } finally {
      finish();
    }
  }

  /** Returns why there is no agent to work with, or null. */
  private @Nullable String awaitGreeting(InputStream in) throws IOException {
    while (true) {
      String line = readLine(in);
      if (line.equals(AgentLink.GREETING + AgentLink.VERSION)) {
        return null;
      } else if (line.startsWith(AgentLink.GREETING)) {
        return "the host "
            + name
            + " has another version of jfabric: install the same on every host";
      } else if (line.startsWith(AgentScript.MISSING)) {
        return line.substring(AgentScript.MISSING.length())
            + " is missing on the host "
            + name
            + ": every host needs it at the same path";
      } else if (!line.isEmpty()) {
        err.say(line);
      }
    }
  }

  private synchronized AgentLink connect(Process started) throws IOException {
    if (ending) {
      throw new EOFException();
    }
    AgentLink open = new AgentLink(started.getInputStream(), started.getOutputStream());
    open.send(new Frame(Kind.PLAN, 0, assignment.toBytes()));
    open.watch(assignment.timeout(), this::giveUp);
    streams.start(open, assignment.plan().ranks().contains(0));
    link = open;
    answered.countDown();
    return open;
  }

  private void receiveAll(AgentLink open) throws IOException {
    for (Frame frame = open.receive(); frame.kind() != Kind.OUTPUT_ENDED; frame = open.receive()) {
      switch (frame.kind()) {
        case REQUESTED -> events.requested(frame.rank(), frame.text());
        case DISCONNECTED -> events.disconnected(frame.rank());
        case EXITED -> events.exited(frame.rank(), Integer.parseInt(frame.text()));
        case FAILED -> events.failed(frame.rank(), frame.text());
        case RANKS_ENDED -> ranksEnded.countDown();
        default -> streams.received(frame);
      }
    }
  }

  private void reportLoss(Process started, IOException cause) {
    String how = cause.getMessage();
    try {
      if (cause instanceof EOFException) {
        boolean exited = started.waitFor(EXIT_PATIENCE);
        how =
            shellName()
                + (exited ? " exited with code " + started.exitValue() : " closed its output");
      }
    } catch (InterruptedException e) {
      throw new AssertionError("nothing interrupts this thread", e);
    }
    synchronized (this) {
      if (ending && link == null) {
        return; // We have killed the shell.
      }
    }
    onLoss.accept(
        (link == null ? "cannot start ranks on the host " : "lost the host ") + name + ": " + how);
  }

  private void giveUp() {
    onLoss.accept(
        "lost the host "
            + name
            + ": the host has not answered for "
            + shown(assignment.timeout())
            + " ("
            + Setting.TCP_HOST_TIMEOUT.environmentVariable()
            + ")");
    killShell();
    finish();
  }

  private void finish() {
    AgentLink open = link;
    if (open != null) {
      open.close();
    }
    streams.received(Frame.of(Kind.OUTPUT_ENDED));
    answered.countDown();
    ranksEnded.countDown();
  }

  private void awaitShell() throws InterruptedException {
    Thread pump;
    synchronized (this) {
      pump = errorPump;
    }
    if (pump != null) {
      var _ = pump.join(EXIT_PATIENCE);
    }
    killShell();
  }

  /**
   * Through the handle, since {@link Process#destroy} would close the pipes under their readers.
   */
  private synchronized void killShell() {
    if (process != null) {
      process.toHandle().destroy();
    }
  }

  private void passOnErrors(Process started) {
    try (BufferedReader lines = started.errorReader()) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        err.say(line);
      }
    } catch (IOException _) {
      // The shell has ended.
    }
  }

  private String shellName() {
    return shell.command().getFirst();
  }

  private static String shown(Duration time) {
    return Quantities.formatNanos(Quantities.toNanos(time));
  }

  /** Byte by byte, since frames follow the greeting. */
  private static String readLine(InputStream in) throws IOException {
    var line = new ByteArrayOutputStream();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0) {
        throw new EOFException();
      }
      line.write(next);
    }
    return line.toString(NATIVE);
  }
}
