package io.jfabric.hardening;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import io.jfabric.Hints;
import io.jfabric.transports.tcp.TcpDevice;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/**
 * A tcp device polls and falls asleep while another thread gives it news. The result says whether
 * it slept, and whether a sleep then ran to its end. All rounds in a JVM share one device.
 */
@JCStressTest
@Outcome(
    id = {"false, false", "true, false"},
    expect = ACCEPTABLE,
    desc = "The news is seen, or woken for.")
@State
public class TcpSleepStress {
  private static final long SLEEP_NANOS = Duration.ofSeconds(5).toNanos();
  private static final TcpDevice DEVICE = new TcpDevice(Hints.builder().build());

  private final Lockstep step = new Lockstep();
  private volatile boolean news;

  @Actor
  public void sleep(ZZ_Result result) {
    step.start();
    while (!news) {
      // Any select forgets the selector's own wake-up, and polls make some.
      selectNow();
      DEVICE.prepareSleep();
      long startNanos = System.nanoTime();
      DEVICE.sleep(SLEEP_NANOS);
      result.r1 = true;
      result.r2 |= System.nanoTime() - startNanos >= SLEEP_NANOS;
      DEVICE.finishSleep();
    }
    step.finish();
  }

  @Actor
  public void wake() {
    step.start();
    news = true;
    DEVICE.wake();
    step.finish();
  }

  private static void selectNow() {
    try {
      DEVICE.selector().selectNow();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
