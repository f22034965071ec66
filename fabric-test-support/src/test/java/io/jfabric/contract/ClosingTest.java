package io.jfabric.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import io.jfabric.Completion;
import io.jfabric.Domain;
import io.jfabric.ErrorCode;
import io.jfabric.Peer;
import io.jfabric.Setting;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.slf4j.LoggerFactory;

class ClosingTest {
  @OnEveryProvider
  void aMessageThatLeftWithItsSenderFailsItsReceiveRatherThanLeaveAHole(String provider)
      throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Node bob = rig.node();
      alice.send(bob, 1, Bytes.zeros(Bytes.LARGE), "first");
      alice.send(bob, 1, Bytes.random(2, 8), "second");
      alice.send(bob, 1, Bytes.zeros(Bytes.LARGE), "third");
      bob.holds(3);
      alice.endpoint.close();
      bob.holds(2);

      bob.receive(1, Bytes.LARGE, "first");
      MemorySegment second = bob.receive(1, 8, "second");
      Completion lost = bob.failed("first", ErrorCode.ECONNRESET);
      assertThat(lost.errorMessage()).contains(alice.endpoint.address().toString());
      bob.done("second");
      Bytes.assertSame(second, Bytes.random(2, 8));
      assertThat(bob.endpoint.statistics().peers()).isZero();
    }
  }

  @OnEveryProvider
  void anInjectWhoseDialFailsDuringTheCloseIsLogged(String provider) throws Exception {
    Logger logger = (Logger) LoggerFactory.getLogger("io.jfabric.core.EndpointCloser");
    ListAppender<ILoggingEvent> log = new ListAppender<>();
    log.start();
    logger.setLevel(Level.WARN);
    logger.addAppender(log);
    try (Rig rig = new Rig(provider, hints -> hints.set(Setting.LINGER, Rig.PATIENCE))) {
      Node alice = rig.node();
      Node bob = rig.node();
      Peer gone = alice.peer(bob);
      bob.endpoint.close();
      assertThat(alice.endpoint.tryInject(Bytes.zeros(8), gone)).isTrue();
      alice.endpoint.close();
      assertThat(log.list)
          .extracting(ILoggingEvent::getFormattedMessage)
          .singleElement()
          .asString()
          .contains("1 of its transmits failed", "send of 8 bytes to " + gone.address());
    } finally {
      logger.detachAppender(log);
      logger.setLevel(null);
    }
  }

  @OnEveryProvider
  void aSecondCloseWaitsForTheFirstSoThatTheQueueCanCloseAfterIt(String provider) throws Exception {
    try (Rig rig = new Rig(provider, hints -> hints.set(Setting.LINGER, Rig.PATIENCE))) {
      Node alice = rig.node();
      Node bob = rig.node();
      alice.send(bob, 1, Bytes.zeros(Bytes.LARGE), null);
      bob.holds(1);
      CountDownLatch woken = new CountDownLatch(1);
      Future<?> second =
          Rig.inBackground(
              () -> {
                assertThatThrownBy(
                        () -> alice.endpoint.blocking().receive(Bytes.zeros(8), Peer.ANY))
                    .hasMessageContaining("closed");
                woken.countDown();
                alice.endpoint.close();
                alice.queue.close();
                alice.peers.close();
                alice.domain.close();
                return null;
              });
      Future<?> first = Rig.inBackground(Executors.callable(alice.endpoint::close));
      woken.await();
      Thread.sleep(50);
      assertThat(second).isNotDone();

      bob.endpoint.blocking().receiveTagged(Bytes.zeros(Bytes.LARGE), Peer.ANY, 1, 0);
      assertThat(first).succeedsWithin(Rig.PATIENCE);
      assertThat(second).succeedsWithin(Rig.PATIENCE);
    }
  }

  @OnEveryProvider
  void aSecondCloseOfADomainWaitsForTheFirstToo(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Domain domain = rig.domain();
      CountDownLatch inSource = new CountDownLatch(1);
      CompletableFuture<Integer> sourceEnds = new CompletableFuture<>();
      domain
          .progressSet()
          .add(
              () -> {
                inSource.countDown();
                return sourceEnds.join();
              });
      Future<?> waiter =
          Rig.inBackground(() -> domain.progressSet().await(() -> false, Rig.PATIENCE));
      inSource.await();
      Future<?> first = Rig.inBackground(Executors.callable(domain::close));
      Future<?> second = Rig.inBackground(Executors.callable(domain::close));
      Thread.sleep(50);
      boolean eitherReturned = first.isDone() || second.isDone();
      sourceEnds.complete(0);

      assertThat(eitherReturned).isFalse();
      assertThat(first).succeedsWithin(Rig.PATIENCE);
      assertThat(second).succeedsWithin(Rig.PATIENCE);
      assertThat(waiter)
          .failsWithin(Rig.PATIENCE)
          .withThrowableThat()
          .withMessageContaining("closed");
    }
  }
}
