package io.jfabric.bench;

import io.jfabric.Capability;
import io.jfabric.Fabric;
import io.jfabric.Hints;
import io.jfabric.Operation;
import io.jfabric.Peer;
import io.jfabric.Threading;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** A sender and a receiver that have made contact. */
@SuppressWarnings("NullAway.Init") // JMH calls open() before anything else.
public abstract class TwoSides extends Defaults {
  static final long TAG = 1;

  private static final AtomicReference<@Nullable TwoSides> OPEN_TRIAL = new AtomicReference<>();

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> replaceOpenTrial(null)));
  }

  @Param("shm")
  public String provider;

  @Param("DOMAIN")
  public Threading threading;

  Fabric fabric;
  Side sender;
  Side receiver;
  Peer peer;
  MemorySegment word;

  private Arena arena;

  @Setup
  @SuppressWarnings("MustBeClosedChecker") // See replaceOpenTrial.
  public final void open() {
    replaceOpenTrial(null);
    arena = Arena.ofShared();
    fabric =
        Fabric.open(
            Hints.builder()
                .provider(provider)
                .threading(threading)
                .capabilities(Capability.TAGGED, Capability.RMA, Capability.ATOMIC)
                .build());
    sender = new Side(fabric, false);
    receiver = new Side(fabric, countsReceives());
    peer = sender.insert(receiver);
    word = allocate(Long.BYTES);
    receiver.posted(
        receiver.endpoint.tryPost(
            Operation.create().receive(Peer.ANY).tag(TAG).buffer(word).completion()));
    inject(TAG);
    receiver.drain(sender);
    prepare();
    replaceOpenTrial(this);
  }

  /** JMH would count what a tear-down allocates, so a trial ends with the next or with the JVM. */
  private static void replaceOpenTrial(@Nullable TwoSides next) {
    TwoSides previous = OPEN_TRIAL.getAndSet(next);
    if (previous != null) {
      previous.close();
    }
  }

  private void close() {
    finish();
    sender.close();
    receiver.close();
    fabric.close();
    arena.close();
  }

  boolean countsReceives() {
    return false;
  }

  /** The rest of the set-up. */
  void prepare() {}

  /** Closes what {@link #prepare} opened. */
  void finish() {}

  final MemorySegment allocate(long bytes) {
    return arena.allocate(bytes, 4096);
  }

  /** One message into a posted receive, until both ends have completed. */
  final void transfer(Side from, Peer to, MemorySegment out, MemorySegment in) {
    receiver.receive(in, TAG);
    from.posted(from.endpoint.trySendTagged(out, to, TAG, null));
    receiver.drain(from);
    from.drain(receiver);
  }

  final void inject(long tag) {
    while (!sender.endpoint.tryInjectTagged(word, peer, tag)) {
      sender.domain.progress();
      receiver.domain.progress();
    }
  }
}
