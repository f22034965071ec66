package io.jfabric.sim;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jfabric.Counter;
import io.jfabric.Domain;
import io.jfabric.Fabric;
import io.jfabric.internal.CommonPool;
import io.jfabric.sim.Simulation.RankMain;
import io.jfabric.sim.observe.Instruments;
import io.jfabric.sim.tools.Tooling;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ranks that wait for threads which the simulation does not schedule. */
class PlainThreadsTest {
  private static final Duration PATIENCE = Duration.ofMillis(200);

  private final List<String> forfeits = new CopyOnWriteArrayList<>();

  private void run(RankMain main) throws InterruptedException {
    Simulation.Builder builder = Simulation.builder();
    Tooling.of(builder)
        .patience(PATIENCE)
        .instruments(
            new Instruments() {
              @Override
              public void replayForfeited(String cause, List<StackTraceElement> stack) {
                forfeits.add(cause + stack);
              }
            });
    try (Simulation simulation = builder.build()) {
      simulation.run(main);
    }
  }

  private static void computeBeyondPatience() {
    long start = System.nanoTime();
    while (System.nanoTime() - start < 4 * PATIENCE.toNanos()) {
      Thread.onSpinWait();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"fixed", "common", "virtual"})
  void longComputingOnAnExecutorIsNoHang(String kind) throws InterruptedException {
    AtomicBoolean computed = new AtomicBoolean();
    run(
        job -> {
          if (job.rank() == 0) {
            try (ExecutorService pool =
                switch (kind) {
                  case "fixed" -> Executors.newFixedThreadPool(1);
                  case "common" -> ForkJoinPool.commonPool();
                  default -> Executors.newVirtualThreadPerTaskExecutor();
                }) {
              CountDownLatch done = new CountDownLatch(1);
              pool.execute(
                  () -> {
                    computeBeyondPatience();
                    computed.set(true);
                    done.countDown();
                  });
              done.await();
            }
          }
          job.barrier();
        });
    assertThat(computed).isTrue();
  }

  @Test
  void aRankMayWaitOutsideTheLibraryForAScheduledThreadAtTheCostOfReplay()
      throws InterruptedException {
    run(
        job -> {
          CountDownLatch done = new CountDownLatch(1);
          job.startThread("helper", done::countDown);
          done.await();
        });
    assertThat(forfeits).singleElement().asString().contains("blocked outside", "PlainThreadsTest");
  }

  @Test
  void aTimeOutThatIsStillToComeIsNoDeadlock() throws InterruptedException {
    run(
        job -> {
          try (Fabric fabric = Fabric.open();
              Domain domain = fabric.openDomain();
              Counter counter = domain.openCounter()) {
            Thread.ofPlatform()
                .daemon()
                .name(CommonPool.TIMER_NAME)
                .start(
                    () -> {
                      LockSupport.parkNanos(4 * PATIENCE.toNanos());
                      counter.add(1);
                    });
            assertThat(counter.await(1, ChronoUnit.FOREVER.getDuration()))
                .isEqualTo(Counter.Result.REACHED);
          }
        });
  }

  @Test
  void aThreadThatSpinsForAnotherIsNamedInAWarning() throws InterruptedException {
    PrintStream out = System.out;
    PrintStream err = System.err;
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    System.setErr(new PrintStream(log, true, UTF_8));
    System.setOut(System.err);
    try {
      run(
          job -> {
            while (job.rank() == 0 && log.size() == 0) {
              Thread.onSpinWait();
            }
            job.barrier();
          });
    } finally {
      System.setOut(out);
      System.setErr(err);
    }
    assertThat(log.toString(UTF_8)).contains("computes, spins", "PlainThreadsTest.java");
  }

  @Test
  void anIdleExecutorDoesNotHideADeadlock() {
    List<ExecutorService> pools = new CopyOnWriteArrayList<>();
    assertThatThrownBy(
            () ->
                run(
                    job -> {
                      ExecutorService pool = Executors.newCachedThreadPool();
                      pools.add(pool);
                      pool.submit(() -> {}).get();
                      if (job.rank() == 0) {
                        job.barrier();
                      }
                    }))
        .hasMessageContaining("deadlock");
    pools.forEach(ExecutorService::close);
  }

  @Test
  void aRankThatSleepsUntilAnotherHasRunLetsItRun() throws InterruptedException {
    AtomicBoolean ran = new AtomicBoolean();
    run(
        job -> {
          if (job.rank() == 1) {
            ran.set(true);
          }
          while (!ran.get()) {
            Thread.sleep(100);
          }
        });
    assertThat(forfeits).hasSize(1);
  }

  @Test
  void aStuckWorkerThatKeepsItsRankAliveIsReported() {
    CountDownLatch never = new CountDownLatch(1);
    assertThatThrownBy(
            () ->
                run(
                    job -> {
                      ClassLoader context = new ClassLoader() {};
                      Thread.currentThread().setContextClassLoader(context);
                      Thread.ofPlatform()
                          .daemon(false)
                          .name("stuck")
                          .start(
                              new FutureTask<>(
                                  () -> {
                                    never.await();
                                    return null;
                                  }));
                      Tooling.callingRank().orElseThrow().awaitPlainThreads(context);
                    }))
        .hasMessageContaining("ranks 0-1: waiting for the end of its thread \"stuck\"");
    never.countDown();
  }
}
