package io.jfabric.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.BlockingEndpoint;
import io.jfabric.Completion;
import io.jfabric.CompletionHandler;
import io.jfabric.CompletionQueue;
import io.jfabric.Counter;
import io.jfabric.Domain;
import io.jfabric.ErrorCode;
import io.jfabric.Operation;
import io.jfabric.Peer;
import io.jfabric.Progress;
import io.jfabric.ProgressSet;
import io.jfabric.ProgressSource;
import io.jfabric.Setting;
import io.jfabric.Threading;
import io.jfabric.WaitSet;
import io.jfabric.Waitable;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;

class WaitingTest {
  private static final Duration FOREVER = Duration.ofSeconds(Long.MAX_VALUE);

  @OnEveryProvider
  void aCounterWaitHasThreeDistinctResultsOverAll64Bits(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Counter counter = rig.own(rig.domain().openCounter());
      counter.set(Long.MAX_VALUE);
      counter.addErrors(1L << 40);
      assertThat(counter.await(Long.MIN_VALUE, Duration.ofMillis(10)))
          .isEqualTo(Counter.Result.TIMED_OUT);
      counter.add(1);
      assertThat(counter.await(Long.MIN_VALUE, Duration.ZERO)).isEqualTo(Counter.Result.REACHED);
      assertThat(counter.readErrors()).isEqualTo(1L << 40);

      Future<Counter.Result> waiting = whenBlocked(rig, counter, () -> counter.await(-1, FOREVER));
      counter.addErrors(1);
      assertThat(waiting.get()).isEqualTo(Counter.Result.FAILED);
    }
  }

  @OnEveryProvider
  void aWaitWithAHandlerGetsSuccessesAndErrorsInOrderAndEndsAtASignal(String provider)
      throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node node = rig.node();
      List<String> seen = new ArrayList<>();
      CompletionHandler note = entry -> seen.add(entry.context() + " " + entry.failed());
      assertThat(node.queue.await(note, Duration.ofMillis(1))).isZero();
      node.queue.signal();
      assertThat(node.queue.await(note, FOREVER)).isZero();

      node.receive(1, 4, "short");
      node.receive(1, 8, "whole");
      for (int i = 0; i < 2; i++) {
        node.post(
            Operation.create().send(node.peer(node)).tag(1).buffer(Bytes.zeros(8)).noCompletion());
      }
      int handled = 0;
      while (handled < 2) {
        handled += node.queue.await(note, Rig.PATIENCE);
      }
      assertThat(seen).containsExactly("short true", "whole false");
    }
  }

  /**
   * Returns once the call waits: only then does it run the object's sources while nobody else does.
   */
  private static <T> Future<T> whenBlocked(Rig rig, Waitable waitable, Callable<T> call)
      throws InterruptedException {
    CountDownLatch passes = new CountDownLatch(2);
    ProgressSource source =
        () -> {
          passes.countDown();
          return 0;
        };
    waitable.progressSet().add(source);
    Future<T> waiting = Rig.inBackground(call);
    assertThat(passes.await(Rig.PATIENCE.toSeconds(), TimeUnit.SECONDS))
        .as("%s blocks", rig.fabric)
        .isTrue();
    waitable.progressSet().remove(source);
    return waiting;
  }

  @OnEveryProvider
  void aWaitEndsOnCloseOnSignalAndOnInterrupt(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Domain domain = rig.domain();
      CompletionQueue queue = domain.openCompletionQueue();
      Callable<CompletionQueue.Result> read = () -> queue.await(Completion.create(), FOREVER);

      Future<CompletionQueue.Result> signalled = whenBlocked(rig, queue, read);
      queue.signal();
      assertThat(signalled.get()).isEqualTo(CompletionQueue.Result.EMPTY);

      AtomicReference<Thread> thread = new AtomicReference<>();
      Future<?> interrupted =
          whenBlocked(
              rig,
              queue,
              () -> {
                thread.set(Thread.currentThread());
                return read.call();
              });
      thread.get().interrupt();
      assertThatThrownBy(interrupted::get).hasCauseInstanceOf(InterruptedException.class);

      Future<?> closed = whenBlocked(rig, queue, read);
      queue.close();
      assertThatThrownBy(closed::get)
          .cause()
          .isInstanceOf(IllegalStateException.class)
          .hasMessageContaining("is closed");
    }
  }

  @OnEveryProvider
  void sourcesAreCountedAndOneThatFailsStopsNoOther(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Domain domain = rig.domain();
      Counter counter = rig.own(domain.openCounter());
      CompletionQueue other = rig.own(domain.openCompletionQueue());
      List<String> runs = new ArrayList<>();
      ProgressSource twice = () -> runs.add("twice") ? 1 : 0;
      ProgressSet set = counter.progressSet();
      set.add(
          () -> {
            runs.add("failing");
            throw new ArithmeticException("this failure is the test's own");
          });
      set.add(twice);
      set.add(twice);

      counter.read();
      other.poll(entry -> {});
      set.remove(twice);
      assertThat(domain.progress()).isEqualTo(1);
      set.remove(twice);
      counter.readErrors();
      assertThat(runs).containsExactly("failing", "twice", "failing", "twice", "failing");
      assertThatThrownBy(() -> set.remove(twice)).isInstanceOf(IllegalArgumentException.class);
    }
  }

  @OnEveryProvider
  void aWaitSetReturnsEachReadyMemberInTurn(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Node bob = rig.node();
      Counter counter = rig.own(bob.domain.openCounter());
      WaitSet set = rig.own(bob.domain.openWaitSet(bob.queue, counter));
      assertThat(set.await(Duration.ofMillis(5))).isNull();

      bob.receive(1, 0, "r");
      Future<Waitable> waiting = whenBlocked(rig, counter, () -> set.await(FOREVER));
      alice.endpoint.blocking().sendTagged(Bytes.zeros(0), alice.peer(bob), 1);
      assertThat(waiting.get()).isSameAs(bob.queue);
      counter.add(1);
      assertThat(set.await(Duration.ZERO)).isSameAs(counter);
      assertThat(set.await(Duration.ZERO)).isSameAs(bob.queue);
      bob.done("r");
      assertThat(set.await(Duration.ZERO)).isNull();
    }
  }

  @OnEveryProvider
  void automaticProgressServesAPeerThatNeverPolls(String provider) throws Exception {
    try (Rig rig = new Rig(provider, hints -> hints.progress(Progress.AUTO))) {
      Node alice = rig.node();
      Node bob = rig.node();
      MemorySegment buffer = bob.receive(1, Bytes.LARGE, "r");
      alice.endpoint.blocking().sendTagged(Bytes.random(1, Bytes.LARGE), alice.peer(bob), 1);
      assertThat(bob.endpoint.statistics().messagesReceived()).isEqualTo(1);
      Bytes.assertSame(buffer, Bytes.random(1, Bytes.LARGE));
    }
  }

  @OnEveryProvider
  void underDomainThreadingEachThreadDrivesItsOwnDomain(String provider) throws Exception {
    try (Rig rig = new Rig(provider, hints -> hints.threading(Threading.DOMAIN))) {
      Node alice = rig.node();
      Node bob = rig.node();
      Peer toAlice = bob.peer(alice);
      Future<?> echo =
          Rig.inBackground(
              () -> {
                MemorySegment value = Bytes.longs(0);
                for (int i = 0; i < 500; i++) {
                  bob.endpoint.blocking().receive(value, toAlice);
                  bob.endpoint.blocking().send(value, toAlice);
                }
                return null;
              });
      for (long i = 0; i < 500; i++) {
        MemorySegment answer = Bytes.longs(-1);
        alice.endpoint.blocking().send(Bytes.longs(i), alice.peer(bob));
        alice.endpoint.blocking().receive(answer, Peer.ANY);
        Bytes.assertSame(answer, Bytes.longs(i));
      }
      echo.get();
    }
  }

  @OnEveryProvider
  void tenThousandVirtualThreadsEachGetTheirOwnAnswer(String provider) throws Exception {
    int requests = 10_000;
    try (Rig rig = new Rig(provider, hints -> hints.set(Setting.TRANSMIT_SLOTS, 64L));
        ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      Node client = rig.node();
      Node server = rig.node();
      Peer toServer = client.peer(server);
      List<Future<Long>> answers = new ArrayList<>();
      for (long tag = 0; tag < requests; tag++) {
        long mine = tag;
        answers.add(
            threads.submit(
                () -> {
                  long[] answer = {0};
                  client.endpoint.blocking().sendTagged(Bytes.longs(mine), toServer, mine);
                  client
                      .endpoint
                      .blocking()
                      .receiveTagged(MemorySegment.ofArray(answer), toServer, mine, 0);
                  return answer[0];
                }));
      }

      // All are asked before any is answered, so that all wait at once.
      BlockingEndpoint serving = server.endpoint.blocking();
      long[] asked = new long[requests];
      for (int i = 0; i < requests; i++) {
        serving.receiveTagged(MemorySegment.ofArray(asked).asSlice(8L * i, 8), Peer.ANY, 0, -1);
      }
      for (long value : asked) {
        serving.sendTagged(Bytes.longs(value * value), server.peer(client), value);
      }
      for (int tag = 0; tag < requests; tag++) {
        assertThat(answers.get(tag).get()).isEqualTo((long) tag * tag);
      }
    }
  }

  @OnEveryProvider
  void aBlockingCallThatTimesOutIsWithdrawn(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Node bob = rig.node();
      Operation send =
          Operation.create().send(alice.peer(bob)).tag(1).buffer(Bytes.zeros(Bytes.LARGE));
      for (Operation operation : List.of(Operation.create().receive(Peer.ANY).tag(1), send)) {
        assertThatThrownBy(
                () ->
                    alice
                        .endpoint
                        .blocking()
                        .perform(operation, Completion.create(), Duration.ofMillis(20)))
            .hasFieldOrPropertyWithValue("code", ErrorCode.ETIMEDOUT);
      }
      assertThat(alice.endpoint.describePending()).endsWith("nothing is pending");
      bob.receive(2, 0, "marker");
      alice.send(bob, 2, Bytes.zeros(0), "marker");
      bob.done("marker");
      bob.holds(0);
    }
  }

  @OnEveryProvider
  void closingAnEndpointEndsItsBlockingCalls(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Future<?> waiting =
          whenBlocked(
              rig, alice.queue, () -> alice.endpoint.blocking().receive(Bytes.zeros(1), Peer.ANY));
      alice.endpoint.close();
      assertThatThrownBy(waiting::get)
          .cause()
          .isInstanceOf(IllegalStateException.class)
          .hasMessageContaining("is closed");
    }
  }

  @OnEveryProvider
  void aBlockingPostWaitsUntilTheQueueIsRead(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Domain domain = rig.domain();
      CompletionQueue small = rig.own(domain.openCompletionQueue(1));
      Node alice = rig.node(domain, builder -> builder.transmitQueue(small));
      BlockingEndpoint blocking = alice.endpoint.blocking();
      Operation send = Operation.create().send(alice.peer(alice));
      assertThat(blocking.post(send, Duration.ZERO)).isTrue();
      assertThat(blocking.post(send, Duration.ofMillis(5))).isFalse();

      Future<Boolean> waiting = whenBlocked(rig, small, () -> blocking.post(send, FOREVER));
      assertThat(small.read(Completion.create())).isEqualTo(CompletionQueue.Result.COMPLETED);
      assertThat(waiting.get()).isTrue();
    }
  }

  @OnEveryProvider
  void aBlockingPostOfAnInjectSucceedsOnlyIfItHasLeft(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Node bob = rig.node();
      alice.send(bob, 0, Bytes.zeros(0), "first contact");
      alice.done("first contact");
      Operation inject =
          Operation.create().send(alice.peer(bob)).buffer(Bytes.zeros(8)).inject().noCompletion();
      int posted = 0;
      while (posted < 10_000 && alice.endpoint.blocking().post(inject, Duration.ofMillis(20))) {
        posted++;
      }
      assertThat(posted)
          .as("the credit runs out while the receiver does not poll")
          .isBetween(1, 1_000);
      assertThat(alice.endpoint.describePending()).doesNotContain("credit");
      bob.holds(posted + 1);
    }
  }

  @OnEveryProvider
  void whatAConditionThrowsReachesItsOwnWaitAndStopsNoProgress(String provider) throws Exception {
    try (Rig rig = new Rig(provider, hints -> hints.progress(Progress.AUTO))) {
      Node alice = rig.node();
      AtomicBoolean broken = new AtomicBoolean();
      BooleanSupplier condition = () -> broken.get() && Math.toIntExact(Long.MAX_VALUE) > 0;
      Future<Boolean> waiting =
          whenBlocked(rig, alice.queue, () -> alice.queue.progressSet().await(condition, FOREVER));
      broken.set(true);
      alice.queue.progressSet().signal();
      assertThatThrownBy(waiting::get).hasCauseInstanceOf(ArithmeticException.class);
    }
  }

  @OnEveryProvider
  void aSourceMayCloseTheDomainOfTheWaitThatRunsIt(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node node = rig.node();
      node.queue
          .progressSet()
          .add(
              () -> {
                node.closeWithDomain();
                return 1;
              });

      assertThatThrownBy(() -> node.queue.progressSet().await(() -> false, Rig.PATIENCE))
          .isInstanceOf(IllegalStateException.class)
          .hasMessageContaining("is closed");
      assertThatThrownBy(node.domain::openCounter).hasMessageContaining("closed");
    }
  }

  @OnEveryProvider
  void aSourceMayItselfWait(String provider) throws Exception {
    try (Rig rig = new Rig(provider)) {
      Node alice = rig.node();
      Counter served = rig.own(alice.domain.openCounter());
      alice.receive(1, Bytes.LARGE, "r");
      served
          .progressSet()
          .add(
              () -> {
                try {
                  alice
                      .endpoint
                      .blocking()
                      .sendTagged(Bytes.zeros(Bytes.LARGE), alice.peer(alice), 1);
                } catch (InterruptedException e) {
                  throw new AssertionError(e);
                }
                served.add(1);
                return 1;
              });
      assertThat(served.await(1, Rig.PATIENCE)).isEqualTo(Counter.Result.REACHED);
      served.close();
      alice.done("r");
    }
  }
}
