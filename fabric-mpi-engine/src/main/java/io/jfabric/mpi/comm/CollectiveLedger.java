package io.jfabric.mpi.comm;

import io.jfabric.mpi.data.Element;
import io.jfabric.mpi.engine.CallStack;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** The collectives that some but not all ranks have entered, for the ranks of a job in one JVM. */
final class CollectiveLedger {
  /** An entry lasts as long as its ledger, which holds the key. */
  private static final Map<String, WeakReference<CollectiveLedger>> BY_NAME =
      Collections.synchronizedMap(new WeakHashMap<>());

  /** What all ranks must agree on. A negative number or a null is not compared. */
  record Call(
      String name, int root, @Nullable String operator, long bytes, @Nullable Element primitive) {
    Call(String name) {
      this(name, -1, null, -1, null);
    }

    boolean matches(Call other) {
      return name.equals(other.name)
          && root == other.root
          && Objects.equals(operator, other.operator)
          && (bytes < 0 || other.bytes < 0 || bytes == other.bytes)
          && (primitive == null || other.primitive == null || primitive == other.primitive);
    }

    @Override
    public String toString() {
      StringJoiner details = new StringJoiner(", ", name + "(", ")").setEmptyValue(name);
      if (bytes >= 0) {
        details.add(bytes + " bytes" + (primitive == null ? "" : " of " + primitive));
      }
      if (operator != null) {
        details.add(operator);
      }
      if (root >= 0) {
        details.add("root " + root);
      }
      return details.toString();
    }
  }

  // Communicators with one context id have no member in common.
  private record Place(int context, int firstMember, int sequence) {}

  private static final class Entry {
    final Call call;
    final int rank;
    final String communicator;
    final Throwable stack = CallStack.current();
    int missing;
    boolean reported;

    Entry(Call call, Communicator on) {
      this.call = call;
      rank = on.engine.worldRank();
      communicator = on.toString();
      missing = on.everybody.size();
    }

    String describe() {
      return "rank " + rank + " called " + call + " at " + Errors.callerIn(stack);
    }
  }

  private final String name = UUID.randomUUID().toString();
  private final Map<Place, Entry> entries = new LinkedHashMap<>();

  private CollectiveLedger() {}

  static CollectiveLedger create() {
    CollectiveLedger ledger = new CollectiveLedger();
    BY_NAME.put(ledger.name, new WeakReference<>(ledger));
    return ledger;
  }

  /** The ledger with a name, or a new one if that is in another JVM. */
  static CollectiveLedger named(String name) {
    WeakReference<CollectiveLedger> reference = BY_NAME.get(name);
    CollectiveLedger found = reference == null ? null : reference.get();
    return found == null ? create() : found;
  }

  String name() {
    return name;
  }

  /** Notes a rank's call, and describes the first that differs from the others. */
  synchronized @Nullable String enter(Communicator on, int sequence, Call call) {
    Place place = new Place(on.channel.context(), on.everybody.ranks().process(0), sequence);
    Entry first = entries.computeIfAbsent(place, _ -> new Entry(call, on));
    if (--first.missing == 0) {
      entries.remove(place);
    }
    if (first.reported || first.call.matches(call)) {
      return null;
    }
    first.reported = true;
    return "collectives do not match on "
        + on
        + ": "
        + first.describe()
        + ", but "
        + new Entry(call, on).describe();
  }

  /** Describes the collectives that some ranks never entered, if all ranks keep this ledger. */
  synchronized List<String> unfinished() {
    if (entries.values().stream().anyMatch(entry -> entry.call.name.equals("MPI_Finalize"))) {
      return List.of();
    }
    return entries.values().stream()
        .filter(entry -> !entry.reported)
        .map(
            entry ->
                "collectives do not match on "
                    + entry.communicator
                    + ": "
                    + entry.describe()
                    + ", but "
                    + entry.missing
                    + " of the ranks never did")
        .toList();
  }
}
