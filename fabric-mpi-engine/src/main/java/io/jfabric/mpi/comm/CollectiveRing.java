package io.jfabric.mpi.comm;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jfabric.mpi.comm.CollectiveLedger.Call;
import io.jfabric.mpi.data.Element;
import io.jfabric.mpi.engine.CallStack;
import io.jfabric.mpi.engine.Channel;
import io.jfabric.mpi.engine.ContextIds;
import io.jfabric.mpi.engine.Engine;
import io.jfabric.mpi.engine.RankMap;
import io.jfabric.mpi.engine.StandingReceive;
import io.jfabric.mpi.engine.Traffic;
import io.jfabric.mpi.engine.Transfer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;

/**
 * Compares the collectives of ranks in different JVMs. Each rank describes its call to the next
 * rank of the communicator, and compares it with that of the one before whenever both are at hand.
 * No call waits for that, so the checks neither hide a deadlock nor make one.
 */
final class CollectiveRing {
  private static final String CALL = "MPI_Finalize";
  private static final int MAX_FIELD_CHARS = 300;

  private static final String SEPARATOR = "\0";

  private record Entered(int context, int process, Call call, String communicator, String site) {
    String describe() {
      return "rank " + process + " called " + call + " at " + site;
    }
  }

  private record Source(int context, int process) {}

  /** The calls of whichever of the two ranks is ahead. */
  private static final class Backlog {
    final ArrayDeque<Entered> calls = new ArrayDeque<>();
    boolean own;
    boolean mismatched;
  }

  private final Engine engine;
  private final Channel channel;
  private final IntPredicate isChecked;

  private final Map<Source, Backlog> backlogs = new LinkedHashMap<>();
  private final StandingReceive receive;

  /** The test tells which processes have the checks on, and so take part. */
  CollectiveRing(Engine engine, IntPredicate isChecked) {
    this.engine = engine;
    this.isChecked = isChecked;
    RankMap everybody = engine.world().local();
    channel = new Channel(engine, ContextIds.OBJECT_BODIES, everybody, everybody);
    channel.setName("MPI_COMM_WORLD");
    receive = new StandingReceive(engine, CALL, channel, Traffic.SUBGROUP, this::take);
  }

  void start() {
    receive.start();
  }

  void enter(Communicator on, Call call) {
    int size = on.everybody.size();
    if (size == 1) {
      return;
    }
    int next = on.everybody.ranks().process((on.everybody.me() + 1) % size);
    int previous = on.everybody.ranks().process((on.everybody.me() + size - 1) % size);
    Entered own =
        new Entered(
            on.channel.context(),
            engine.ownProcess(),
            call,
            brief(on.toString()),
            brief(Errors.callerIn(CallStack.current())));
    if (isChecked.test(next)) {
      start(Transfer.Mode.SEND, next, encode(own)).whenDone(_ -> {});
    }
    if (isChecked.test(previous)) {
      engine.guard().lock();
      try {
        compare(new Source(own.context, previous), own, true);
      } finally {
        engine.guard().unlock();
      }
    }
    engine.progress().poll();
  }

  /** Returns once all that this rank has sent, the program's messages too, has arrived. */
  void flush() {
    List<Transfer> markers = new ArrayList<>();
    for (int process : engine.destinations()) {
      if (isChecked.test(process)) {
        markers.add(start(Transfer.Mode.SYNCHRONOUS_SEND, process, new byte[0]));
      }
    }
    for (Transfer marker : markers) {
      marker.await();
      marker.recycle();
    }
  }

  /** After every rank's {@link #flush}: describes the collectives that this rank never entered. */
  List<String> stop() {
    engine.progress().poll();
    engine.guard().lock();
    try {
      receive.stop();
      return backlogs.values().stream()
          .filter(backlog -> !backlog.own && !backlog.mismatched)
          .map(backlog -> backlog.calls.element())
          .map(theirs -> mismatch(theirs, "rank " + engine.ownProcess() + " never did"))
          .toList();
    } finally {
      engine.guard().unlock();
    }
  }

  private void take(String text) {
    if (!text.isEmpty()) {
      Entered theirs = decode(text);
      compare(new Source(theirs.context, theirs.process), theirs, false);
    }
  }

  private void compare(Source source, Entered entered, boolean own) {
    Backlog backlog = backlogs.computeIfAbsent(source, _ -> new Backlog());
    if (backlog.mismatched) {
      return;
    }
    if (backlog.calls.isEmpty() || backlog.own == own) {
      backlog.own = own;
      backlog.calls.add(entered);
      return;
    }
    Entered other = backlog.calls.remove();
    if (!other.call.matches(entered.call)) {
      backlog.mismatched = true;
      boolean lower = entered.process < other.process;
      engine
          .tools()
          .report(mismatch(lower ? entered : other, (lower ? other : entered).describe()));
    } else if (backlog.calls.isEmpty()) {
      backlogs.remove(source);
    }
  }

  private static String mismatch(Entered one, String other) {
    return "collectives do not match on "
        + one.communicator
        + ": "
        + one.describe()
        + ", but "
        + other;
  }

  private Transfer start(Transfer.Mode mode, int process, byte[] bytes) {
    return engine.transfer(bytes).start(CALL, mode, channel, Traffic.SUBGROUP, process, 0);
  }

  private static byte[] encode(Entered entered) {
    Call call = entered.call;
    Element primitive = call.primitive();
    return String.join(
            SEPARATOR,
            Integer.toString(entered.context),
            Integer.toString(entered.process),
            call.name(),
            Integer.toString(call.root()),
            call.operator() == null ? "" : call.operator(),
            Long.toString(call.bytes()),
            primitive == null ? "" : primitive.name(),
            entered.communicator,
            entered.site)
        .getBytes(UTF_8);
  }

  private static Entered decode(String text) {
    String[] fields = text.split(SEPARATOR, -1);
    Call call =
        new Call(
            fields[2],
            Integer.parseInt(fields[3]),
            fields[4].isEmpty() ? null : fields[4],
            Long.parseLong(fields[5]),
            fields[6].isEmpty() ? null : Element.valueOf(fields[6]));
    return new Entered(
        Integer.parseInt(fields[0]), Integer.parseInt(fields[1]), call, fields[7], fields[8]);
  }

  private static String brief(String text) {
    return text.substring(Math.max(0, text.length() - MAX_FIELD_CHARS)).replace(SEPARATOR, " ");
  }
}
