package io.jfabric.sim;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.Completion;
import io.jfabric.CompletionQueue;
import io.jfabric.Counter;
import io.jfabric.Fabric;
import io.jfabric.Hints;
import io.jfabric.Job;
import io.jfabric.Peer;
import io.jfabric.Progress;
import io.jfabric.sim.SimulationException.Kind;
import io.jfabric.sim.tools.Tooling;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RunTest {
  private static final Duration FOREVER = ChronoUnit.FOREVER.getDuration();

  /** Each rank sends its number to the right, short and then long, and returns what it got. */
  static long ring(Job job) throws InterruptedException {
    try (Station station = Station.join(job)) {
      long sum = 0;
      for (int bytes : new int[] {8, 100_000}) {
        MemorySegment out = Station.bytes(bytes);
        MemorySegment in = Station.bytes(bytes);
        out.set(JAVA_LONG, bytes - 8, job.rank());
        station.receive(in);
        station.send(out, station.peer(job, job.rank() + 1));
        station.succeed(2);
        sum += in.get(JAVA_LONG, bytes - 8);
      }
      job.barrier(station.domain.progressSet());
      return sum;
    }
  }

  private static SimulationException failureOf(
      Simulation.Builder builder, Simulation.RankMain main) {
    try (Simulation simulation = builder.build()) {
      return Assertions.catchThrowableOfType(SimulationException.class, () -> simulation.run(main));
    }
  }

  private static void runAlone(Simulation.RankMain main) throws InterruptedException {
    try (Simulation simulation = Simulation.builder().ranks(1).build()) {
      simulation.run(main);
    }
  }

  @Test
  void aChangeOfACounterEndsExactlyTheWaitsThatItDecides() throws Exception {
    Map<Long, Counter.Result> results = new HashMap<>();
    runAlone(
        job -> {
          try (Station station = Station.join(job);
              Counter counter = station.domain.openCounter()) {
            for (long threshold : new long[] {-1, 7, 3, 4, 5, 9}) {
              Duration timeout = threshold == 4 ? Duration.ofMillis(1) : FOREVER;
              job.startThread(
                  "waiter",
                  () ->
                      assertThatCode(
                              () -> results.put(threshold, counter.await(threshold, timeout)))
                          .doesNotThrowAnyException());
            }
            job.sleep(Duration.ofSeconds(1));
            counter.set(5);
            counter.set(0);
            job.sleep(Duration.ofSeconds(1));
            assertThat(results).containsOnlyKeys(3L, 4L, 5L);

            counter.set(7);
            counter.addErrors(1);
            counter.set(-1);
            job.sleep(Duration.ofSeconds(1));
          }
        });

    assertThat(results)
        .isEqualTo(
            Map.of(
                3L, Counter.Result.REACHED,
                4L, Counter.Result.TIMED_OUT,
                5L, Counter.Result.REACHED,
                7L, Counter.Result.REACHED,
                9L, Counter.Result.FAILED,
                -1L, Counter.Result.FAILED));
  }

  @Test
  void aDomainsFirstSourceRunsInAWaitThatBeganEarlier() throws Exception {
    runAlone(
        job -> {
          try (Station station = Station.join(job);
              Counter counter = station.domain.openCounter()) {
            job.startThread(
                "adder",
                () -> {
                  assertThatCode(() -> job.sleep(Duration.ofSeconds(1))).doesNotThrowAnyException();
                  counter
                      .progressSet()
                      .add(
                          () -> {
                            counter.set(1);
                            return 0;
                          });
                });
            assertThat(counter.await(1, Duration.ofSeconds(2))).isEqualTo(Counter.Result.REACHED);
          }
        });
  }

  @ParameterizedTest
  @CsvSource({"gemini,1", "gemini,3", "aries,1", "aries,4"})
  void ranksExchangeRealBytesUnderRecoverableFaults(String machine, int ranksPerNode)
      throws Exception {
    for (int seed = 0; seed < 20; seed++) {
      try (Simulation simulation =
          Simulation.builder()
              .machine(Machine.named(machine))
              .ranks(9)
              .ranksPerNode(ranksPerNode)
              .recoverableFaults(true)
              .seed(seed)
              .build()) {
        assertThat(simulation.call(RunTest::ring))
            .containsExactly(16L, 0L, 2L, 4L, 6L, 8L, 10L, 12L, 14L);
      }
    }
  }

  @Test
  void aRankSeesItsOwnJob() throws Exception {
    try (Simulation simulation = Simulation.builder().ranks(3).ranksPerNode(2).build()) {
      assertThat(
              simulation.call(
                  job -> {
                    assertThat(Job.current()).isSameAs(job);
                    assertThat(Simulation.current()).containsSame(simulation);
                    job.local(AtomicInteger.class, AtomicInteger::new).addAndGet(job.rank());
                    job.barrier();
                    int mine = job.local(AtomicInteger.class, AtomicInteger::new).get();
                    return mine + " of " + job.size() + " with " + job.localRanks();
                  }))
          .containsExactly("0 of 3 with [0, 1]", "1 of 3 with [0, 1]", "2 of 3 with [2]");
    }
    assertThat(Simulation.current()).isEmpty();
  }

  @Test
  void aValueIsPublishedByTheBarrier() throws Exception {
    runAlone(
        job -> {
          job.put("key", "value");
          assertThatThrownBy(() -> job.get(0, "key")).hasMessageContaining("before the barrier");
          job.barrier();
          assertThat(job.get(0, "key")).isEqualTo("value");
          assertThatThrownBy(() -> job.get(1, "key")).hasMessageContaining("no rank 1");
        });
  }

  @Test
  void sleepAndComputingTakeVirtualTimeAndTheBarrierWaitsForTheLast() throws Exception {
    try (Simulation simulation = Simulation.builder().ranks(3).build()) {
      List<Long> times =
          simulation.call(
              job -> {
                job.sleep(Duration.ofHours(job.rank()));
                simulation.compute(Duration.ofMillis(5));
                job.barrier();
                return job.nanoTime();
              });
      Duration expected = Duration.ofHours(2).plusMillis(5);
      assertThat(times).containsOnly(expected.toNanos());
      assertThat(simulation.now()).isEqualTo(expected);
    }
  }

  @Test
  void aTimedWaitEndsExactlyAtItsTimeOut() throws Exception {
    runAlone(
        job -> {
          Station station = Station.join(job);
          long start = job.nanoTime();
          assertThat(station.queue.await(Completion.create(), Duration.ofHours(1)))
              .isEqualTo(CompletionQueue.Result.EMPTY);
          assertThat(job.nanoTime() - start)
              .isBetween(3_600_000_000_000L, 3_600_000_000_000L + 100);
        });
  }

  @Test
  void spinningSeesAMessageAsSoonAsWaitingDoes() throws Exception {
    assertThat(arrivalNanos(true)).isCloseTo(arrivalNanos(false), Assertions.within(60L));
  }

  private static long arrivalNanos(boolean spins) throws InterruptedException {
    try (Simulation simulation = Simulation.builder().build()) {
      List<Long> times =
          simulation.call(
              job -> {
                Station station = Station.join(job);
                if (job.rank() == 0) {
                  simulation.compute(Duration.ofSeconds(1));
                  station.send(Station.number(1), station.peer(job, 1));
                } else {
                  station.receive(Station.number(0));
                }
                while (spins && station.queue.poll(_ -> {}) == 0) {}
                station.succeed(spins ? 0 : 1);
                return job.nanoTime();
              });
      assertThat(simulation.events()).isLessThan(5_000);
      return times.get(1);
    }
  }

  @Test
  void loopsThatWatchTheClockReachTheirDeadlines() throws Exception {
    runAlone(
        job -> {
          Station station = Station.join(job);
          while (job.nanoTime() < 30_000_000_000L) {
            assertThat(station.completed()).isEmpty();
          }
          while (job.nanoTime() < 40_000_000_000L) {}
          assertThat(job.nanoTime()).isLessThan(41_000_000_000L);
        });
  }

  @Test
  void threadsOfARankTakeTurnsAndCanBeInterrupted() throws Exception {
    runAlone(
        job -> {
          Station station = Station.join(job);
          List<String> story = new ArrayList<>();
          Thread waiter =
              job.startThread(
                  "waiter",
                  () -> {
                    try {
                      story.add("" + station.queue.await(Completion.create(), FOREVER));
                    } catch (InterruptedException e) {
                      story.add("interrupted at " + Job.current().nanoTime());
                    }
                  });
          job.sleep(Duration.ofMillis(1));
          waiter.interrupt();
          job.sleep(Duration.ofMillis(1));
          job.join(waiter);
          assertThat(story).containsExactly("interrupted at 1000000");
          assertThat(waiter.isAlive()).isFalse();
        });
  }

  @Test
  void plainThreadsInheritTheirRank() throws Exception {
    try (Simulation simulation = Simulation.builder().ranks(4).build()) {
      List<Long> received =
          simulation.call(
              _ -> {
                FutureTask<Long> task = new FutureTask<>(() -> ring(Job.current()));
                Thread.ofPlatform().start(task);
                return task.get();
              });
      assertThat(received).containsExactly(6L, 0L, 2L, 4L);
    }
  }

  @Test
  void automaticProgressServesARankThatOnlySleeps() throws Exception {
    Hints automatic = Station.HINTS.toBuilder().progress(Progress.AUTO).build();
    try (Simulation simulation = Simulation.builder().build()) {
      simulation.run(
          job -> {
            Station station = new Station(Fabric.open(automatic));
            job.put("address", station.endpoint.address().toString());
            job.barrier();
            MemorySegment buffer = Station.bytes(1 << 20).fill((byte) job.rank());
            if (job.rank() == 0) {
              station.receive(buffer);
            } else {
              station.send(buffer, station.peer(job, 0));
            }
            job.sleep(Duration.ofMillis(10));
            assertThat(buffer.get(JAVA_BYTE, 12345)).isEqualTo((byte) 1);
          });
    }
  }

  @Test
  void aFailureNamesItsRankTimeAndSeedAndUnwindsTheOthers() {
    AtomicInteger unwound = new AtomicInteger();
    IllegalStateException bug = new IllegalStateException("bug");
    SimulationException failure =
        failureOf(
            Simulation.builder().ranks(4).seed(42),
            job -> {
              try (Station station = Station.join(job)) {
                if (job.rank() == 2) {
                  job.sleep(Duration.ofNanos(1500));
                  throw bug;
                }
                station.next();
              } finally {
                unwound.incrementAndGet();
              }
            });
    assertThat(failure).hasCause(bug).hasMessageStartingWith("rank 2 at 1.500 us (seed 42) failed");
    assertThat(failure.kind()).isEqualTo(Kind.RANK_FAILED);
    assertThat(failure.rank()).hasValue(2);
    assertThat(unwound).hasValue(4);
  }

  @Test
  void anAbortEndsTheJobWithItsCode() {
    SimulationException failure =
        failureOf(
            Simulation.builder(),
            job -> {
              if (job.rank() == 1) {
                job.abort(7, "no input");
              }
              job.barrier();
            });
    assertThat(failure.kind()).isEqualTo(Kind.ABORTED);
    assertThat(failure.exitCode()).isEqualTo(7);
    assertThat(failure).hasMessageContaining("no input");
  }

  @Test
  void aRankThatLeavesTooEarlyAbortsTheJob() {
    assertThat(failureOf(Simulation.builder(), job -> job.abortOnExit("it did not finalize")))
        .hasMessageContaining("aborted the job: it did not finalize");
  }

  @Test
  void aDeadlockIsReportedAtOnceWithEachThreadsLine() {
    SimulationException failure =
        failureOf(
            Simulation.builder().ranks(5),
            job -> {
              Station station = Station.join(job);
              if (job.rank() < 3) {
                station.endpoint.blocking().receive(Station.bytes(8), Peer.ANY);
              } else if (job.rank() == 3) {
                job.barrier();
              }
            });
    assertThat(failure.kind()).isEqualTo(Kind.DEADLOCK);
    assertThat(failure.blockedThreads())
        .extracting(BlockedThread::rank)
        .containsExactly(0, 1, 2, 3);
    assertThat(failure)
        .hasMessageContaining("ranks 0-2: waiting for the fabric at io.jfabric.sim.RunTest")
        .hasMessageContaining("rank 3: waiting for the job's barrier at io.jfabric.sim.RunTest")
        .hasMessageContaining("rank 4: ended");
  }

  @ParameterizedTest
  @ValueSource(strings = {"spin", "sleep", "time-out", "zero time-out", "clock"})
  void endlessPollingIsCaught(String style) {
    Simulation.Builder builder = Simulation.builder().ranks(3);
    Tooling.of(builder).pollLimit(2_000);
    SimulationException failure =
        failureOf(
            builder,
            job -> {
              Station station = Station.join(job);
              while (station.completed().isEmpty()) {
                switch (style) {
                  case "sleep" -> job.sleep(Duration.ofMillis(1));
                  case "time-out" ->
                      station.domain.progressSet().await(() -> false, Duration.ofSeconds(1));
                  case "zero time-out" ->
                      station.domain.progressSet().await(() -> false, Duration.ZERO);
                  case "clock" -> job.nanoTime();
                  default -> {}
                }
              }
            });
    assertThat(failure.kind()).isEqualTo(Kind.ENDLESS_POLLING);
  }

  @Test
  void aRankBlockedOutsideTheLibraryIsReportedWithItsStack() {
    Simulation.Builder builder = Simulation.builder();
    Tooling.of(builder).patience(Duration.ofMillis(100));
    SimulationException failure = failureOf(builder, _ -> new CountDownLatch(1).await());
    assertThat(failure.kind()).isEqualTo(Kind.BLOCKED_OUTSIDE);
    assertThat(failure.blockedThreads().getFirst().stack().toString()).contains("CountDownLatch");
  }

  /** Its first run starts the JVM's timer for virtual threads, and its second finds that there. */
  public static final class WaitsWithALongTimeOut {
    private WaitsWithALongTimeOut() {}

    public static void main(String[] arguments) {
      for (int run = 0; run < 2; run++) {
        Simulation.Builder builder = Simulation.builder();
        Tooling.of(builder).patience(Duration.ofMillis(100));
        try (Simulation simulation = builder.build()) {
          simulation.run(_ -> System.out.println(new CountDownLatch(1).await(1, TimeUnit.MINUTES)));
        } catch (SimulationException e) {
          System.out.println(e.kind());
        } catch (InterruptedException e) {
          throw new IllegalStateException(e);
        }
      }
    }
  }

  @Test
  void soIsOneThatWaitsThereWithALongTimeOut() throws Exception {
    assertThat(OtherJvm.run(List.of(), WaitsWithALongTimeOut.class).lines())
        .containsExactly("BLOCKED_OUTSIDE", "BLOCKED_OUTSIDE");
  }

  @Test
  void aSleepThatOutlastsTheClockIsADeadlock() {
    assertThat(failureOf(Simulation.builder(), job -> job.sleep(FOREVER)).kind())
        .isEqualTo(Kind.DEADLOCK);
  }

  /** Waits while its class is initialised, which pins the thread to its carrier. */
  public static final class WaitsToInitialise {
    static {
      try {
        Job.current().barrier();
      } catch (InterruptedException e) {
        throw new IllegalStateException(e);
      }
    }

    private WaitsToInitialise() {}
  }

  @Test
  void moreRanksThanCarriersMayWaitInClassInitialisers() throws Exception {
    byte[] code;
    try (var in = RunTest.class.getResourceAsStream("RunTest$WaitsToInitialise.class")) {
      code = in.readAllBytes();
    }
    int ranks = Runtime.getRuntime().availableProcessors() + 3;
    try (Simulation simulation = Simulation.builder().ranks(ranks).build()) {
      List<Class<?>> copies =
          simulation.call(
              _ ->
                  Class.forName(
                      WaitsToInitialise.class.getName(),
                      true,
                      new ClassLoader(RunTest.class.getClassLoader()) {
                        {
                          defineClass(null, code, 0, code.length);
                        }
                      }));
      assertThat(copies).hasSize(ranks).doesNotHaveDuplicates();
    }
  }

  @Test
  void aRankThatSwallowsItsEndIsLeftBehind() {
    SimulationException failure =
        failureOf(
            Simulation.builder(),
            job -> {
              Station station = Station.join(job);
              job.sleep(Duration.ofMillis(job.rank()));
              if (job.rank() == 1) {
                job.abort(3, "enough");
              }
              while (true) {
                var _ = Assertions.catchThrowable(station::next);
              }
            });
    assertThat(failure.exitCode()).isEqualTo(3);
  }

  @Test
  void anExitEndsOneRankAlone() throws Exception {
    try (Simulation simulation = Simulation.builder().build()) {
      List<String> results =
          simulation.call(
              job -> {
                if (job.rank() == 0) {
                  Tooling.callingRank().orElseThrow().exit(0);
                }
                job.sleep(Duration.ofSeconds(1));
                return "done";
              });
      assertThat(results).containsExactly(null, "done");
    }
  }
}
