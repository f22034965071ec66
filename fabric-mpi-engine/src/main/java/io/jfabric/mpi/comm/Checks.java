package io.jfabric.mpi.comm;

import io.jfabric.mpi.engine.Engine;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds misuse for a checking tool. It sends nothing and reads no queue, so a program behaves and
 * takes the same with it as without.
 */
public final class Checks {
  private static final String LEDGER_KEY = "mpi.ledger";

  private record Opened(Object description, Throwable stack) {}

  private record Sending(SendWatch watch, Throwable stack) {}

  private final Engine engine;
  private final Map<Object, Opened> open = Collections.synchronizedMap(new LinkedHashMap<>());
  private final Map<RequestState, Sending> sends = new ConcurrentHashMap<>(0);
  private final Set<String> warnedPlaces = ConcurrentHashMap.newKeySet(0);
  private @Nullable CollectiveLedger ledger;

  Checks(Engine engine) {
    this.engine = engine;
    if (engine.worldRank() == 0) {
      ledger = CollectiveLedger.create();
      engine.job().put(LEDGER_KEY, ledger.name());
    }
  }

  public void opened(Object thing, Object description) {
    open.put(thing, new Opened(description, new Throwable()));
  }

  public void closed(Object thing) {
    open.remove(thing);
  }

  /** Warns once for each place in the program. */
  void warnUnportable(String what) {
    String place = Errors.callerIn(new Throwable());
    if (warnedPlaces.add(place)) {
      engine
          .domain()
          .warn(
              "on rank "
                  + engine.worldRank()
                  + ", the call at "
                  + place
                  + " is not portable: "
                  + what);
    }
  }

  public void sending(RequestState request, SendWatch watch) {
    sends.put(request, new Sending(watch, new Throwable()));
  }

  /** Stops watching a request's send buffer, which must be unchanged if this is its completion. */
  void sent(RequestState request, boolean completes) {
    Sending send = sends.remove(request);
    if (send != null && completes && send.watch.hasChanged()) {
      engine
          .domain()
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
    if (ledger == null) {
      ledger = findLedger();
    }
    String mismatch = ledger.enter(communicator, sequence, call);
    if (mismatch != null) {
      engine.domain().report(mismatch);
    }
  }

  private CollectiveLedger findLedger() {
    try {
      return CollectiveLedger.named(engine.job().get(0, LEDGER_KEY));
    } catch (IllegalArgumentException rankZeroIsNotWatched) {
      return CollectiveLedger.create();
    }
  }

  void finalizing(Communicator world) {
    entering(world, world.channel.nextCollectiveTag(), new CollectiveLedger.Call("MPI_Finalize"));
  }

  void reportLeftovers(List<String> unreceived) {
    String prefix = "left over at MPI_Finalize on rank " + engine.worldRank() + ": ";
    for (Map.Entry<Object, Opened> left : new LinkedHashMap<>(open).entrySet()) {
      Opened thing = left.getValue();
      String finding = prefix + thing.description + ", from " + Errors.callerIn(thing.stack);
      // The standard lets a program leave communicators and windows unfreed.
      if (left.getKey() instanceof Communicator) {
        engine.domain().warn(finding);
      } else {
        engine.domain().report(finding);
      }
    }
    for (String message : unreceived) {
      engine.domain().report(prefix + message + " that was never received");
    }
    if (ledger != null && engine.worldRank() == 0) {
      ledger.unfinished().forEach(engine.domain()::report);
    }
  }
}
