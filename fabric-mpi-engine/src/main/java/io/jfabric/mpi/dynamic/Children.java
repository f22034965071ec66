package io.jfabric.mpi.dynamic;

import static java.util.Objects.requireNonNullElse;

import io.jfabric.mpi.call.Bridges.Meeting;
import io.jfabric.mpi.comm.Communicator;
import io.jfabric.mpi.comm.ErrorClass;
import io.jfabric.mpi.engine.Engine;
import io.jfabric.spawn.Command;
import io.jfabric.spawn.Spawner;
import io.jfabric.spawn.Universe;
import java.io.IOException;
import java.util.List;
import java.util.ServiceLoader;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The jobs that one rank has spawned. Each connects to a port of this rank's in its {@code Init}.
 */
public final class Children {
  private final Engine engine;
  private final Ports ports;
  private final String family;
  private final AtomicInteger running = new AtomicInteger();
  private volatile @Nullable String childsFailure;

  /** A job that fails before it has connected fails the spawn, and after that this job. */
  private final class Child {
    volatile boolean ended;
    @Nullable String failure;
    private boolean connected;

    void end(@Nullable String cause) {
      boolean fatal;
      synchronized (this) {
        failure = cause;
        fatal = connected && cause != null;
        ended = true;
      }
      if (fatal) {
        childsFailure = cause;
        // An exit of this JVM ends its children, and has an exit code of its own.
        if (!isJvmExiting()) {
          abortIfChildFailed();
        }
      }

      running.decrementAndGet();
      engine.domain().progressSet().signal();
    }

    synchronized boolean connect() {
      connected = !ended;
      return connected;
    }
  }

  Children(Engine engine, Ports ports, String family) {
    this.engine = engine;
    this.ports = ports;
    this.family = family;
  }

  /** {@code MPI_Comm_spawn} and its multiple form. Only the root is asked for the commands. */
  public Communicator spawn(
      Communicator parent, String call, int root, Supplier<List<Command>> commands) {
    return Ports.join(parent, call, root, () -> start(parent, call, commands.get()));
  }

  private Meeting start(Communicator parent, String call, List<Command> commands) {
    String subject = "cannot spawn " + commands.stream().map(Command::program).toList() + ": ";
    String port = ports.open();
    Child child = new Child();
    try {
      spawner().start(commands, engine.provider(), family + " " + port, child::end);
      running.incrementAndGet();
      Meeting met = ports.awaitClient(parent, call, port, () -> child.ended);
      if (met == null || !child.connect()) {
        throw parent.fail(
            ErrorClass.ERR_SPAWN,
            subject
                + requireNonNullElse(child.failure, "the program ended without calling MPI.Init"));
      }
      return met;
    } catch (IOException | IllegalArgumentException e) {
      throw parent.fail(ErrorClass.ERR_SPAWN, subject + e.getMessage());
    } finally {
      ports.close(port);
    }
  }

  private Spawner spawner() {
    if (engine.job() instanceof Universe universe) {
      return universe.spawner();
    }
    return ServiceLoader.load(Spawner.class, Children.class.getClassLoader())
        .findFirst()
        .orElseThrow(
            () -> new IllegalArgumentException("fabric-launch is not on the class path; add it"));
  }

  /** This process is their launcher, so it must outlast them. */
  void awaitAll() {
    engine
        .progress()
        .awaitCondition(
            () -> running.get() == 0, "MPI_Finalize, for the jobs that this rank spawned");
    abortIfChildFailed();
  }

  private void abortIfChildFailed() {
    String cause = childsFailure;
    if (cause != null) {
      engine.job().abort(1, "a job that this rank spawned failed: " + cause);
    }
  }

  private static boolean isJvmExiting() {
    try {
      var _ = Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
      return false;
    } catch (IllegalStateException _) {
      return true;
    }
  }
}
