package io.jfabric.cli.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.ForkJoinPool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What works under {@code fabric run} works under {@code fabric sim}. */
class OrdinaryJavaTest {
  private static final String ON_THE_COMMON_POOL =
      """
      MPI.Init(args);
      var seen = new java.util.concurrent.CompletableFuture<Integer>();
      java.util.concurrent.ForkJoinPool.commonPool().execute(() -> {
        try { seen.complete(MPI.COMM_WORLD.getRank()); } catch (Exception e) { seen.completeExceptionally(e); } });
      MPI.COMM_WORLD.barrier();
      while (!seen.isDone()) Thread.onSpinWait();
      System.out.println(job.rank() + " is " + seen.get());
      MPI.Finalize();
      """;

  @TempDir Path folder;

  @Test
  void theCommonPoolKnowsItsRank() throws IOException {
    assertThat(simulate(ON_THE_COMMON_POOL, "-n", "3").exitsWith(0).lines())
        .containsExactlyInAnyOrder("0 is 0", "1 is 1", "2 is 2");
  }

  @Test
  void everyRankMayBlockATaskOfTheCommonPool() throws IOException {
    String body =
        """
        MPI.InitThread(args, MPI.THREAD_MULTIPLE);
        java.util.concurrent.CompletableFuture.runAsync(() -> {
          try { MPI.COMM_WORLD.barrier(); } catch (Exception e) { throw new Error(e); } }).get();
        MPI.Finalize();
        """;
    int ranks = ForkJoinPool.getCommonPoolParallelism() + 5;

    simulate(body, "-n", Integer.toString(ranks)).exitsWith(0);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "late.orTimeout(20, millis);",
        "late.completeOnTimeout(0, 20, millis);",
        "late.completeAsync(() -> 0, java.util.concurrent.CompletableFuture.delayedExecutor(20, millis));",
        "late.completeAsync(() -> 0, java.util.concurrent.CompletableFuture.delayedExecutor(20, millis, Runnable::run));"
      })
  void whatAFuturesTimerStartsActsForItsOwnRankInEveryRun(String timer) throws IOException {
    String body =
        """
        MPI.InitThread(args, MPI.THREAD_MULTIPLE);
        var millis = java.util.concurrent.TimeUnit.MILLISECONDS;
        var late = new java.util.concurrent.CompletableFuture<Integer>();
        var sent = late.handle((_, _) -> {
          try { MPI.COMM_WORLD.send(new int[] {Job.current().rank()}, 1, MPI.INT, job.rank(), 0); return 0; } catch (Exception e) { throw new Error(e); } });
        %s
        int[] got = {-1};
        MPI.COMM_WORLD.recv(got, 1, MPI.INT, MPI.ANY_SOURCE, 0);
        System.out.println(job.rank() + " is " + got[0]);
        sent.join();
        MPI.Finalize();
        """
            .formatted(timer);
    assertThat(simulate(body, "-n", "2", "--seeds", "2").exitsWith(0).lines())
        .containsExactlyInAnyOrder("0 is 0", "1 is 1", "0 is 0", "1 is 1");
  }

  @Test
  void withSharedStaticsItSaysWhyItCannot() throws IOException {
    assertThat(simulate(ON_THE_COMMON_POOL, "-n", "3", "--shared-statics").exitsWith(1).err())
        .contains("has no rank", "drop --shared-statics");
  }

  @Test
  void aRankMayWaitForWhatATaskOfTheCommonPoolWillSend() throws IOException {
    String body =
        """
        MPI.InitThread(args, MPI.THREAD_MULTIPLE);
        java.util.concurrent.CompletableFuture.runAsync(() -> {
          try { Thread.sleep(50); MPI.COMM_WORLD.send(new int[] {7}, 1, MPI.INT, 0, 0); } catch (Exception e) { throw new Error(e); } });
        int[] got = {0};
        MPI.COMM_WORLD.recv(got, 1, MPI.INT, 0, 0);
        System.out.println(got[0]);
        java.util.concurrent.ForkJoinPool.commonPool().awaitQuiescence(1, java.util.concurrent.TimeUnit.MINUTES);
        MPI.Finalize();
        """;
    assertThat(simulate(body, "-n", "1").exitsWith(0).lines()).containsExactly("7");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "new Thread(task).start();",
        "new Thread() { public void run() { task.run(); } }.start();",
        "Thread.ofPlatform().start(task);",
        "var pool = java.util.concurrent.Executors.newFixedThreadPool(1, Thread::new); pool.execute(task); pool.shutdown();"
      })
  void aWorkerOutlivesMainAndOneLineSaysWhatThatCosts(String start) throws IOException {
    String body =
        """
        MPI.InitThread(args, MPI.THREAD_MULTIPLE);
        Runnable task = () -> { try { Thread.sleep(30);
          MPI.COMM_WORLD.barrier();
          MPI.Finalize(); System.out.println("done"); } catch (Exception e) { throw new Error(e); } };
        """;
    Output run = simulate(body + start, "-n", "2", "--shared-statics", "--strict").exitsWith(0);
    assertThat(run.lines()).containsExactly("done", "done");
    assertThat(run.err()).containsOnlyOnce("does not replay").contains("Sample.java:9");
  }

  @Test
  void neitherADaemonNorAnIdleExecutorHoldsARankUp() throws IOException {
    String body =
        """
        Thread daemon = new Thread(java.util.concurrent.locks.LockSupport::park);
        daemon.setDaemon(true);
        daemon.start();
        java.util.concurrent.Executors.newCachedThreadPool().submit(() -> {}).get();
        """;
    assertThat(simulate(body, "-n", "1").exitsWith(0).err()).contains("shut its executor down");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "System.exit(0);"})
  void aShutdownHookFinalizesAndTheRunStillReplays(String end) throws IOException {
    String body =
        """
        MPI.Init(args);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
          try { MPI.COMM_WORLD.barrier(); MPI.Finalize(); System.out.println("hook"); } catch (Exception e) { throw new Error(e); } }));
        """;
    Output run = simulate(body + end, "-n", "2", "--twice").exitsWith(0);
    assertThat(run.lines()).containsExactly("hook", "hook");
    assertThat(run.err()).doesNotContain("warning");
  }

  @Test
  void aRankRedirectsItsOwnOutputAlone() throws IOException {
    String body =
        """
        var saved = System.out;
        if (job.rank() > 0) System.setOut(new java.io.PrintStream(java.io.OutputStream.nullOutputStream()));
        job.barrier();
        System.out.println("new " + job.rank());
        saved.println("saved " + job.rank());
        """;
    assertThat(simulate(body, "-n", "3").exitsWith(0).lines())
        .containsExactlyInAnyOrder("new 0", "saved 0", "saved 1", "saved 2");
  }

  @Test
  void aRankRedirectsItsOwnInputAlone() throws IOException {
    String body =
        """
        System.setIn(new java.io.ByteArrayInputStream(("input " + job.rank()).getBytes()));
        job.barrier();
        System.setIn(new java.io.BufferedInputStream(System.in));
        job.barrier();
        System.out.println(job.rank() + " reads " + new java.util.Scanner(System.in).nextLine());
        """;
    assertThat(simulate(body, "-n", "2").exitsWith(0).lines())
        .containsExactlyInAnyOrder("0 reads input 0", "1 reads input 1");
  }

  @Test
  void aRankMarksAndClosesItsOwnStreamsAlone() throws IOException {
    String body =
        """
        var saved = System.out;
        if (job.rank() == 0) {
          System.setIn(new java.io.ByteArrayInputStream(new byte[] {7}) {
            public void close() { saved.println("input closed"); } });
          System.setOut(new java.io.PrintStream(java.io.OutputStream.nullOutputStream()) {
            public void close() { saved.println("output closed"); } });
          System.in.mark(1);
          System.in.read();
          System.in.reset();
          saved.println(System.in.markSupported() + " " + System.in.read());
          System.in.close();
        }
        job.barrier();
        if (job.rank() < 2) System.out.close();
        job.barrier();
        if (job.rank() == 2) System.out.println("still open");
        """;
    assertThat(simulate(body, "-n", "3").exitsWith(0).lines())
        .containsExactly("true 7", "input closed", "output closed", "still open");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--no-checks", "--shared-statics"})
  void theSystemClassLoaderHasTheProgram(String option) throws IOException {
    String body =
        """
        System.out.println(ClassLoader.getSystemClassLoader().loadClass("Sample") == Sample.class);
        System.out.println(ClassLoader.getSystemResource("Sample.class") != null);
        System.out.println(ClassLoader.getSystemResources("Sample.class").hasMoreElements());
        System.out.println(ClassLoader.getSystemResourceAsStream("Sample.class").read() == 0xCA);
        """;
    assertThat(simulate(body, "-n", "2", option).exitsWith(0).lines())
        .hasSize(8)
        .containsOnly("true");
  }

  @Test
  void clocksAreVirtualOnRequestAndOtherwiseOneLineSaysSo() throws IOException {
    String body =
        """
        java.util.function.LongSupplier reference = System::nanoTime;
        long nanos = System.nanoTime(), millis = System.currentTimeMillis();
        job.charge(java.time.Duration.ofHours(1));
        System.out.println((reference.getAsLong() - nanos) / 60_000_000_000L + " " + (new java.util.Date().getTime() - millis) / 60_000);
        System.out.println(java.time.Instant.now() + " " + java.time.LocalTime.now(java.time.ZoneOffset.UTC));
        """;
    Output virtual = simulate(body, "-n", "1", "--virtual-clocks").exitsWith(0);
    assertThat(virtual.lines()).containsExactly("60 60", "2020-01-01T01:00:00Z 01:00");
    assertThat(virtual.err()).doesNotContain("warning");
    Output real = simulate(body, "-n", "2").exitsWith(0);
    assertThat(real.lines()).contains("0 0");
    assertThat(real.err()).containsOnlyOnce("--virtual-clocks").contains("Sample.java:8");
  }

  @Test
  void calendarsAndCoarseClocksAreVirtualToo() throws IOException {
    String body =
        """
        job.charge(java.time.Duration.ofDays(40));
        var utc = java.time.ZoneOffset.UTC;
        var zone = java.util.TimeZone.getTimeZone(utc);
        var root = java.util.Locale.ROOT;
        java.util.function.Supplier<java.util.Calendar> reference = java.util.GregorianCalendar::new;
        for (var calendar : java.util.List.of(
            java.util.Calendar.getInstance(), java.util.Calendar.getInstance(zone), java.util.Calendar.getInstance(root),
            java.util.GregorianCalendar.getInstance(zone, root), new java.util.GregorianCalendar(), reference.get(),
            new java.util.GregorianCalendar(zone, root), new java.util.GregorianCalendar(root) {}))
          System.out.println(calendar.toInstant());
        for (var clock : java.util.List.of(java.time.Clock.tickMillis(utc), java.time.Clock.tickSeconds(utc), java.time.Clock.tickMinutes(utc)))
          System.out.println(clock.instant());
        System.out.println(java.time.Year.now() + " " + java.time.YearMonth.now() + " " + java.time.MonthDay.now(utc)
            + " " + new java.util.GregorianCalendar(1999, 5, 5).get(java.util.Calendar.YEAR));
        """;
    assertThat(simulate(body, "-n", "1", "--virtual-clocks").exitsWith(0).lines())
        .containsOnly("2020-02-10T00:00:00Z", "2020 2020-02 --02-10 1999");
  }

  @Test
  void pollingTowardARealDeadlineIsNotEndless() throws IOException {
    String body =
        """
        MPI.Init(args);
        for (int polls = 0; polls < 1_100_000 && System.nanoTime() != 0; polls++) MPI.COMM_WORLD.iProbe(0, 0);
        MPI.Finalize();
        """;
    simulate(body, "-n", "1", "--no-checks").exitsWith(0);
  }

  private Output simulate(String body, String... options) throws IOException {
    return Output.simulate(folder, body, options);
  }
}
