package io.jfabric.transports.faults;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.jfabric.Access;
import io.jfabric.Address;
import io.jfabric.Completion;
import io.jfabric.CompletionLevel;
import io.jfabric.FabricException;
import io.jfabric.Hints;
import io.jfabric.Operation;
import io.jfabric.Peer;
import io.jfabric.Progress;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;

/** What the other process does. Arguments: provider, folder, role, and the role's own. */
public final class Roles {
  static final String ANSWER = "answer: ";
  static final int MESSAGE_BYTES = 1000;
  static final int LARGE_BYTES = 48 << 20;
  static final long LARGE_TAG = -2;
  static final int RACED_BYTES = 5 << 20;

  /** By then the library's own hooks have run. */
  private static final Duration HOOK_DELAY = Duration.ofMillis(300);

  private static final int BATCH = 500;

  private final Side side;

  private Roles(Side side) {
    this.side = side;
  }

  public static void main(String[] args) throws Exception {
    var _ =
        ProcessHandle.current()
            .parent()
            .orElseThrow()
            .onExit()
            .thenRun(() -> Runtime.getRuntime().halt(1));
    Hints.Builder hints = Side.hints(args[0], Path.of(args[1]));
    if (args[2].equals("hoard")) {
      hints.progress(Progress.AUTO);
    }
    Roles roles = new Roles(new Side(hints.build()));
    say(roles.side.endpoint.address());
    switch (args[2]) {
      case "serve" -> roles.serve(Long.parseLong(args[3]));
      case "stall-midway" -> roles.stallMidway(roles.peer(args[3]));
      case "stream" -> roles.stream(roles.peer(args[3]));
      case "send-delivered" -> roles.sendDelivered(roles.peer(args[3]));
      case "hoard" -> roles.hoard();
      case "dawdle" -> roles.dawdle(roles.peer(args[3]));
      case "talk-in-a-hook" -> roles.talkInAHook(roles.peer(args[3]));
      case "map" -> roles.map(roles.peer(args[3]));
      case "race" -> roles.race(roles.peer(args[3]));
      case "churn" ->
          new Churn(hints.build(), Address.parse(args[3])).run(Integer.parseInt(args[4]));
      default -> throw new IllegalArgumentException(args[2]);
    }
  }

  static void say(Object answer) {
    System.out.println(ANSWER + answer);
  }

  private static void awaitTheTest() throws IOException {
    if (System.in.read() < 0) {
      Runtime.getRuntime().halt(1);
    }
  }

  private Peer peer(String address) {
    return side.peers.insert(Address.parse(address));
  }

  /** Echoes every message, and says the keys of a registered and an allocated region. */
  private void serve(long bytes) throws InterruptedException {
    MemorySegment buffer = Arena.global().allocate(bytes);
    say(side.domain.register(Arena.global().allocate(bytes), Access.values()).key());
    say(side.domain.allocate(bytes, Access.values()).key());
    while (true) {
      Completion got = side.endpoint.blocking().receiveTagged(buffer, Peer.ANY, 0, -1);
      Peer client = side.peers.insert(got.peerAddress());
      side.perform(Operation.create().send(client).tag(got.tag()).buffer(buffer, 0, got.length()));
      side.peers.remove(client);
    }
  }

  /** Writes to the region of each key that it is told, and calls nothing in between. */
  private void map(Peer test) throws Exception {
    for (String key = IO.readln(); key != null; key = IO.readln()) {
      side.perform(
          Operation.create().write(test, Long.parseLong(key), 0).buffer(Side.message(1, 8)));
      say("written");
    }
  }

  /** Writes and reads the region of each key that it is told until that fails, and says how. */
  private void race(Peer test) throws Exception {
    MemorySegment written = Side.fill(Arena.global().allocate(RACED_BYTES), 1);
    MemorySegment read = Arena.global().allocate(RACED_BYTES);
    for (String line = IO.readln(); line != null; line = IO.readln()) {
      long key = Long.parseLong(line);
      try {
        side.perform(Operation.create().write(test, key, 0).buffer(written));
        say("started");
        while (true) {
          side.perform(Operation.create().write(test, key, 0).buffer(written));
          side.perform(Operation.create().read(test, key, 0).buffer(read));
          if (read.mismatch(written) >= 0) {
            throw new AssertionError("a read that succeeded has the wrong bytes");
          }
        }
      } catch (FabricException e) {
        // The JVM interrupts a thread whose copy it stops.
        var _ = Thread.interrupted();
        say(e.code());
      }
    }
  }

  /** Gets a long message in each direction well under way, and then makes no more progress. */
  private void stallMidway(Peer test) throws Exception {
    MemorySegment inbound = Arena.global().allocate(LARGE_BYTES);
    MemorySegment outbound = Arena.global().allocate(LARGE_BYTES).fill((byte) 1);
    side.post(Operation.create().send(test).tag(LARGE_TAG).buffer(outbound));
    side.post(Operation.create().receive(test).tag(LARGE_TAG).buffer(inbound));
    while (inbound.get(JAVA_BYTE, LARGE_BYTES / 4) == 0) {
      side.domain.progress();
    }
    awaitTheTest();
  }

  /** Sends numbered messages as fast as it can. */
  private void stream(Peer test) throws InterruptedException {
    MemorySegment message = Side.message(0, 16 << 10);
    for (long number = 0; ; number++) {
      message.set(JAVA_LONG_UNALIGNED, 0, number);
      message.set(JAVA_LONG_UNALIGNED, message.byteSize() - Long.BYTES, number);
      side.perform(Operation.create().send(test).tag(number).buffer(message));
    }
  }

  /** Says the number of each send that has completed as delivered. */
  private void sendDelivered(Peer test) throws InterruptedException {
    for (long number = 0; ; number++) {
      MemorySegment message = Side.message(number, MESSAGE_BYTES);
      side.perform(
          Operation.create()
              .send(test)
              .tag(number)
              .buffer(message)
              .level(CompletionLevel.DELIVERY));
      say(number);
    }
  }

  /**
   * Posts one long receive and no other, and says how many messages it holds whenever it is asked.
   * Once it is told how many were sent, it says what they take, and receives them all.
   */
  private void hoard() throws Exception {
    MemorySegment large = Arena.global().allocate(LARGE_BYTES);
    side.post(Operation.create().receive(Peer.ANY).tag(LARGE_TAG).buffer(large));
    long heapBefore = liveHeapBytes();
    say("ready");
    String line = IO.readln();
    for (; line.isEmpty(); line = IO.readln()) {
      say(side.endpoint.statistics().unexpectedMessages());
    }
    say(side.endpoint.describePending().contains("FABRIC_UNEXPECTED_ANNOUNCEMENTS"));
    say(side.next(Duration.ZERO).length());
    say(side.endpoint.statistics().unexpectedBytes());
    say(liveHeapBytes() - heapBefore);
    MemorySegment expected = Side.message(1, MESSAGE_BYTES);
    long right = 0;
    for (int left = Integer.parseInt(line); left > 0; left -= BATCH) {
      for (int i = 0; i < Math.min(left, BATCH); i++) {
        MemorySegment buffer = MemorySegment.ofArray(new byte[MESSAGE_BYTES]);
        side.post(
            Operation.create().receive(Peer.ANY).tag(0).ignore(-1).buffer(buffer).context(buffer));
      }
      for (int i = 0; i < Math.min(left, BATCH); i++) {
        right += expected.mismatch((MemorySegment) side.next(Side.PATIENCE).context()) < 0 ? 1 : 0;
      }
    }
    say(right);
    side.close();
  }

  private static long liveHeapBytes() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  /** Receives slowly until the test's endpoint leaves, and says how many messages were right. */
  private void dawdle(Peer test) throws Exception {
    side.perform(Operation.create().send(test).tag(0));
    awaitTheTest();
    MemorySegment buffer = Arena.global().allocate(1 << 20);
    long right = 0;
    try {
      while (true) {
        Completion got = side.perform(Operation.create().receive(test).tag(right).buffer(buffer));
        int bytes = (int) got.length();
        if (Side.message(right, bytes).mismatch(buffer.asSlice(0, bytes)) >= 0) {
          throw new AssertionError("message " + right + " differs");
        }
        right++;
        Thread.sleep(2);
      }
    } catch (FabricException left) {
      say(right);
    }
  }

  /** Echoes a message from a new peer, and closes nothing. */
  private void talkInAHook(Peer test) {
    inAHook(
        () -> {
          Thread.sleep(HOOK_DELAY);
          say("exiting");
          MemorySegment buffer = Side.message(0, 100_000);
          side.perform(Operation.create().receive(Peer.ANY).tag(0).buffer(buffer));
          side.perform(Operation.create().send(test).tag(0).buffer(buffer));
          return null;
        });
  }

  private static void inAHook(Callable<Void> task) {
    Runnable hook =
        () -> {
          try {
            task.call();
          } catch (Exception e) {
            throw new AssertionError(e);
          }
        };
    Runtime.getRuntime().addShutdownHook(new Thread(hook));
  }
}
