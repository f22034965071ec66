package io.jfabric.sim;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.Completion;
import io.jfabric.CompletionQueue;
import io.jfabric.Fabric;
import io.jfabric.Hints;
import io.jfabric.Peer;
import io.jfabric.Progress;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ordinary threads, on the JVM's private machine and on a simulation that does not run ranks. */
class RealThreadsTest {
  private final Simulation simulation = Simulation.builder().build();

  @AfterEach
  void close() {
    simulation.close();
  }

  private Station open(String where, int rank, Progress progress) {
    Hints hints = Station.HINTS.toBuilder().provider("gni-sim").progress(progress).build();
    return new Station(
        where.equals("private") ? Fabric.open(hints) : simulation.openFabric(rank, hints));
  }

  private static <T> FutureTask<T> startBlocked(Callable<T> call, List<Thread> threads) {
    FutureTask<T> task = new FutureTask<>(call);
    Thread thread = Thread.ofPlatform().start(task);
    threads.add(thread);
    while (thread.getState() == Thread.State.RUNNABLE) {
      Thread.onSpinWait();
    }
    return task;
  }

  @ParameterizedTest
  @ValueSource(strings = {"private", "stepped"})
  void aTimedWaitLeavesAnotherThreadTimeToSend(String where) throws Exception {
    try (Station alice = open(where, 0, Progress.MANUAL);
        Station bob = open(where, 1, Progress.MANUAL)) {
      bob.receive(Station.number(0));
      FutureTask<Completion> wait = startBlocked(bob::next, new ArrayList<>());
      for (int poll = 0; poll < 50_000; poll++) {
        assertThat(alice.completed()).isEmpty();
      }
      alice.send(Station.number(1), alice.peer(bob));
      assertThat(wait.get().context()).isEqualTo("receive");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"private", "stepped"})
  void aTimeOutTakesItsRealTime(String where) throws Exception {
    try (Station alice = open(where, 0, Progress.MANUAL)) {
      long start = System.nanoTime();
      assertThat(alice.queue.await(Completion.create(), Duration.ofMillis(30)))
          .isEqualTo(CompletionQueue.Result.EMPTY);
      assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(30_000_000);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"private", "stepped"})
  void anInterruptEndsAnEndlessWait(String where) throws Exception {
    try (Station alice = open(where, 0, Progress.MANUAL)) {
      List<Thread> threads = new ArrayList<>();
      FutureTask<?> wait =
          startBlocked(
              () -> alice.queue.await(Completion.create(), ChronoUnit.FOREVER.getDuration()),
              threads);
      threads.getFirst().interrupt();
      assertThatThrownBy(wait::get).hasCauseInstanceOf(InterruptedException.class);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"private", "stepped"})
  void automaticProgressNeedsNobodyToStep(String where) throws Exception {
    try (Station alice = open(where, 0, Progress.MANUAL);
        Station bob = open(where, 1, Progress.AUTO)) {
      bob.receive(Station.bytes(1 << 20));
      alice.send(Station.bytes(1 << 20), alice.peer(bob));
      alice.succeed(1);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"private", "stepped"})
  void tenThousandVirtualThreadsBlockAtOnce(String where) throws Exception {
    try (Station alice = open(where, 0, Progress.MANUAL);
        Station bob = open(where, 1, Progress.MANUAL);
        ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      Peer toBob = alice.peer(bob);
      List<Future<Long>> received = new ArrayList<>();
      for (long tag = 0; tag < 10_000; tag++) {
        long mine = tag;
        received.add(
            threads.submit(
                () -> {
                  MemorySegment buffer = Station.number(-1);
                  bob.endpoint.blocking().receiveTagged(buffer, Peer.ANY, mine, 0);
                  return buffer.get(JAVA_LONG, 0);
                }));
      }
      for (int tag = 9_999; tag >= 0; tag--) {
        alice.endpoint.blocking().sendTagged(Station.number(tag), toBob, tag);
      }
      for (int tag = 0; tag < 10_000; tag++) {
        assertThat(received.get(tag).get()).isEqualTo(tag);
      }
    }
  }

  @Test
  void aLoneThreadJumpsToItsTimeOutAndIsToldOfADeadlock() throws Exception {
    try (Simulation lone = Simulation.builder().singleThreaded(true).build();
        Station alice = Station.on(lone, 0)) {
      assertThat(alice.queue.await(Completion.create(), Duration.ofDays(1)))
          .isEqualTo(CompletionQueue.Result.EMPTY);
      assertThat(lone.now().toDays()).isEqualTo(1);
      assertThatThrownBy(() -> alice.endpoint.blocking().receive(Station.number(0), Peer.ANY))
          .hasMessageContaining("deadlock");
    }
  }
}
