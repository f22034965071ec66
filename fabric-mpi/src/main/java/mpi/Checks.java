package mpi;

import io.jfabric.mpi.engine.Engine;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds misuse for a checking tool. It sends nothing and reads no queue, so a program behaves and
 * takes the same with it as without.
 */
final class Checks {
  private static final String LEDGER_KEY = "mpi.ledger";

  private record Opened(Object description, Throwable stack) {}

  private final Engine engine;
  private final Map<Object, Opened> open = Collections.synchronizedMap(new LinkedHashMap<>());
  private @Nullable CollectiveLedger ledger;

  Checks(Engine engine) {
    this.engine = engine;
    if (engine.worldRank() == 0) {
      ledger = CollectiveLedger.create();
      engine.job().put(LEDGER_KEY, ledger.name());
    }
  }

  void opened(Object thing, Object description) {
    open.put(thing, new Opened(description, new Throwable()));
  }

  void closed(Object thing) {
    open.remove(thing);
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
    for (Opened thing : List.copyOf(open.values())) {
      engine.domain().report(prefix + thing.description + ", from " + Errors.callerIn(thing.stack));
    }
    for (String message : unreceived) {
      engine.domain().report(prefix + message + " that was never received");
    }
    if (ledger != null && engine.worldRank() == 0) {
      ledger.unfinished().forEach(engine.domain()::report);
    }
  }
}
