package io.jfabric.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.ErrorCode;
import io.jfabric.InPlaceCompletion;
import io.jfabric.Operation;
import io.jfabric.Peer;
import io.jfabric.Progress;
import io.jfabric.QueueingEndpoint;
import io.jfabric.Setting;
import io.jfabric.Threading;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;

class StandbyTest {
  private static Rig rig(String provider, Threading threading, Duration interval) {
    return new Rig(
        provider,
        hints ->
            hints
                .progress(Progress.STANDBY)
                .threading(threading)
                .set(Setting.STANDBY_INTERVAL, interval));
  }

  @OnEveryProvider
  void aCancelledSendEndsThoughItsReceiverMakesNoProgress(String provider) throws Exception {
    for (Threading threading : Threading.values()) {
      try (Rig rig = rig(provider, threading, Duration.ofMillis(5))) {
        Node alice = rig.node();
        Node busy = rig.node();
        QueueingEndpoint posts = alice.endpoint.queueing();
        InPlaceCompletion entry = InPlaceCompletion.create();
        posts.sendTagged(Bytes.zeros(Bytes.LARGE), 0, Bytes.LARGE, alice.peer(busy), 1, 0, entry);
        busy.holds(1);

        assertThat(posts.cancel(entry)).isTrue();
        assertThat(posts.await(entry, Rig.PATIENCE)).isTrue();
        assertThat(entry.error()).isEqualTo(ErrorCode.ECANCELED);
      }
    }
  }

  /** With no lock to keep them apart, and pauses about as long as the interval. */
  @OnEveryProvider
  void theThreadAndTheApplicationTakeTurns(String provider) throws Exception {
    try (Rig rig = rig(provider, Threading.DOMAIN, Duration.ofNanos(20_000))) {
      Node alice = rig.node();
      Node bob = rig.node();
      SplittableRandom random = new SplittableRandom(1);
      int count = 2_000;
      MemorySegment values = Bytes.zeros(8 * count);
      for (int i = 0; i < count; i++) {
        alice.send(bob, 1, Bytes.longs(i), null);
        LockSupport.parkNanos(random.nextInt(2) * random.nextLong(50_000));
        bob.post(Operation.create().receive(Peer.ANY).tag(1).buffer(values, 8L * i, 8));
      }
      bob.done(count, "the receives");
      for (int i = 0; i < count; i++) {
        assertThat(values.get(ValueLayout.JAVA_LONG_UNALIGNED, 8L * i)).isEqualTo(i);
      }
    }
  }
}
