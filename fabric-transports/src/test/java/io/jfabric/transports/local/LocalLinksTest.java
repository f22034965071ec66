package io.jfabric.transports.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.jfabric.Address;
import io.jfabric.ErrorCode;
import io.jfabric.core.spi.Link;
import io.jfabric.transports.Contact;
import io.jfabric.transports.Station;
import io.jfabric.transports.Stations;
import io.jfabric.transports.Stations.Pair;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LocalLinksTest {
  @RegisterExtension final Stations stations = new Stations(new LocalProvider());

  @Test
  void connectsThatCrossMakeOneLink() {
    Station alice = stations.open();
    Station bob = stations.open();
    Contact toBob = alice.connect(bob.address());
    stations.send(toBob, 8);
    Contact toAlice = bob.connect(alice.address());
    stations.send(toAlice, 8);

    stations.until(() -> !toBob.received.isEmpty() && !toAlice.received.isEmpty());

    assertThat(alice.accepted).isEmpty();
    assertThat(bob.accepted).isEmpty();
  }

  @Test
  void linksThatComeAndGoUnseenArriveInOrderWithTheirFrames() {
    Station alice = stations.open();
    Station bob = stations.open();
    for (int frames = 1; frames <= 3; frames++) {
      Contact contact = alice.connect(bob.address());
      for (int i = 0; i < frames; i++) {
        assertThat(contact.send(8, true)).isEqualTo(Link.Outcome.TRANSMITTED);
      }
      alice.disconnect(contact);
    }

    stations.until(() -> bob.accepted.size() == 3 && bob.accepted.getLast().isDown());

    for (int i = 0; i < 3; i++) {
      bob.accepted.get(i).assertReceivedInOrder(i + 1);
      assertThat(bob.accepted.get(i).downCode).isEqualTo(ErrorCode.ECONNRESET);
    }
  }

  @Test
  void anIdleLinkIsSeenInTheVeryNextPoll() {
    Pair pair = stations.pair();
    for (int i = 0; i < 10_000; i++) {
      pair.bob().poll();
    }
    stations.send(pair.toBob(), 8);

    pair.bob().poll();

    pair.toAlice().assertReceivedInOrder(2);
  }

  /** Neither side spins or has a time-out, so one lost wake-up hangs the test. */
  @Test
  void neitherAFrameNorRoomIsSleptThrough() {
    int frames = 20_000;
    Pair pair = stations.pair();
    CompletableFuture<?> reader =
        CompletableFuture.runAsync(
            () -> pair.bob().sleepUntil(() -> pair.toAlice().received.size() == frames),
            Thread.ofPlatform().daemon()::start);

    for (int sent = 1; sent < frames; ) {
      if (pair.toBob().send(sent % 1000 < 500 ? 8 : 4000, true) == Link.Outcome.REFUSED) {
        assertThat(Thread.interrupted()).isFalse();
        pair.alice().pollOrSleep(Long.MAX_VALUE);
      } else {
        sent++;
      }
    }

    assertThat(reader).succeedsWithin(Duration.ofMinutes(1));
    pair.toAlice().assertReceivedInOrder(frames);
  }

  @Test
  void anAddressOfAnotherJvmIsRefusedWithTheFix() {
    Station station = stations.open();
    Contact contact = station.connect(Address.parse("local://0123456789abcdef.0"));

    stations.until(contact::isDown);

    assertThat(contact.downCode).isEqualTo(ErrorCode.ECONNREFUSED);
    assertThat(contact.downReason).contains("another JVM", "shm");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> station.connect(Address.parse("local://me")))
        .withMessageContaining("local://JVM.NUMBER");
  }
}
