package io.jfabric.mpi.comm;

import io.jfabric.mpi.data.Element;
import io.jfabric.mpi.data.TypeMap;
import io.jfabric.mpi.data.View;
import io.jfabric.mpi.engine.CallStack;
import io.jfabric.mpi.engine.Engine;
import io.jfabric.mpi.engine.Transfer;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds misuse for a checking tool. Among ranks of one JVM it sends nothing and reads no queue, so
 * a simulated program behaves and takes the same with it as without.
 */
public final class Checks {
  private static final String LEDGER_KEY = "mpi.ledger";
  private static final String JVM_KEY = "mpi.jvm";
  private static final String JVM =
      Long.toHexString(System.nanoTime() ^ new SplittableRandom().nextLong());

  private record Opened(Object description, Throwable stack) {}

  private record Sending(BufferWatch watch, Throwable stack) {}

  private final Engine engine;
  private final Map<Object, Opened> open = Collections.synchronizedMap(new LinkedHashMap<>());
  private final Map<RequestState, Sending> sends = new ConcurrentHashMap<>(0);
  private final Set<String> warnedPlaces = ConcurrentHashMap.newKeySet(0);
  private final Map<Integer, Boolean> checkedProcesses = new ConcurrentHashMap<>(0);
  public final ReceiveWatches receives;

  // One of the two compares collectives, once the ranks have met.
  private @Nullable CollectiveLedger ledger;
  private @Nullable CollectiveRing ring;

  Checks(Engine engine) {
    this.engine = engine;
    receives = new ReceiveWatches(engine);
    engine.beforeReturn(receives::noteArrivals);
    engine.job().put(JVM_KEY, JVM);
    if (engine.worldRank() == 0) {
      ledger = CollectiveLedger.create();
      engine.job().put(LEDGER_KEY, ledger.name());
    }
  }

  /** After the barrier of {@code Init}. */
  void start() {
    int last = engine.job().size() - 1;
    if (JVM.equals(published(0, JVM_KEY)) && JVM.equals(published(last, JVM_KEY))) {
      ledger = CollectiveLedger.named(published(0, LEDGER_KEY));
    } else {
      ledger = null;
      ring = new CollectiveRing(engine, this::isChecked);
      ring.start();
    }
  }

  /** Before a transfer of the program's starts. Bytes, packed data and mixed types go with any. */
  public void compareTypes(Transfer transfer, TypeMap type, boolean receives) {
    Element own = type.primitive();
    if (own == null || own == Element.BYTE) {
      return;
    }
    if (!receives) {
      transfer.namePrimitive(own);
      return;
    }
    Throwable stack = CallStack.current();
    transfer.checkPrimitive(
        sent -> {
          if (sent != Element.BYTE && sent != own && transfer.matchedBytes() > 0) {
            engine
                .tools()
                .report(
                    transfer
                        + " at "
                        + Errors.callerIn(stack)
                        + " takes as "
                        + own
                        + " a message that rank "
                        + transfer.matchedSource()
                        + " sent as "
                        + sent);
          }
        });
  }

  public void opened(Object thing, Object description) {
    open.put(thing, new Opened(description, CallStack.current()));
  }

  public void closed(Object thing) {
    open.remove(thing);
  }

  /** Before a call reads so many items of a buffer. */
  void reading(View view, long base, long count, TypeMap type) {
    Object receive = receives.fillerOf(view, base, count, type);
    if (receive != null) {
      warnOfCall(
          "reads the buffer of the pending "
              + receive
              + ", whose message may come first; wait for that request, or use two buffers");
    }
  }

  /** Warns once for each place in the program. */
  void warnOfCall(String what) {
    String place = Errors.callerIn(CallStack.current());
    if (warnedPlaces.add(place)) {
      engine.tools().warn("on rank " + engine.worldRank() + ", the call at " + place + " " + what);
    }
  }

  public void sending(RequestState request, BufferWatch watch) {
    sends.put(request, new Sending(watch, CallStack.current()));
  }

  /** Stops watching a request's send buffer, which must be unchanged if this is its completion. */
  void sent(RequestState request, boolean completes) {
    Sending send = sends.remove(request);
    if (send != null && completes && send.watch.hasChanged()) {
      engine
          .tools()
          .report(
              "on rank "
                  + engine.worldRank()
                  + ", the send buffer of "
                  + send.watch.label()
                  + " from "
                  + Errors.callerIn(send.stack)
                  + " was changed before its request completed at "
                  + Errors.callerIn(new Throwable()));
    }
  }

  /** Compares a collective with what the other ranks have called in its place. */
  void entering(Communicator communicator, int sequence, CollectiveLedger.Call call) {
    if (communicator.spansJobs()) {
      return;
    }
    if (ring != null) {
      ring.enter(communicator, call);
    }
    String mismatch = ledger == null ? null : ledger.enter(communicator, sequence, call);
    if (mismatch != null) {
      engine.tools().report(mismatch);
    }
  }

  private boolean isChecked(int process) {
    return checkedProcesses.computeIfAbsent(process, _ -> !published(process, JVM_KEY).isEmpty());
  }

  /** Empty if no tool watches that rank, or the process is none of this job's. */
  private String published(int rank, String key) {
    try {
      return engine.job().get(rank, key);
    } catch (IllegalArgumentException _) {
      return "";
    }
  }

  void finalizing(Communicator world) {
    entering(world, world.channel.nextCollectiveTag(), new CollectiveLedger.Call("MPI_Finalize"));
    if (ring != null) {
      ring.flush();
    }
  }

  /** After the barrier of {@code Finalize}, and before the messages that are left are dropped. */
  void stop() {
    if (ring != null) {
      ring.stop().forEach(engine.tools()::report);
    }
  }

  void reportLeftovers(List<String> unreceived) {
    String prefix = "left over at MPI_Finalize on rank " + engine.worldRank() + ": ";
    for (Map.Entry<Object, Opened> left : new LinkedHashMap<>(open).entrySet()) {
      Opened thing = left.getValue();
      String finding = prefix + thing.description + ", from " + Errors.callerIn(thing.stack);
      // The standard lets a program leave communicators and windows unfreed.
      if (left.getKey() instanceof Communicator) {
        engine.tools().warn(finding);
      } else {
        engine.tools().report(finding);
      }
    }
    for (String message : unreceived) {
      engine.tools().report(prefix + message + " that was never received");
    }
    if (ledger != null && engine.worldRank() == 0) {
      ledger.unfinished().forEach(engine.tools()::report);
    }
  }
}
