package io.jfabric.hardening;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import io.jfabric.Hints;
import io.jfabric.Setting;
import io.jfabric.core.spi.Device;
import io.jfabric.core.spi.Link;
import io.jfabric.core.spi.Nic;
import io.jfabric.transports.shm.ShmDevice;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.Selector;
import java.util.function.BooleanSupplier;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/**
 * One shm device falls asleep while another gives it work. Either its last look finds the work, or
 * its doorbell rings. Devices own files, so all rounds in a JVM share two, and go in step.
 */
public final class ShmSleepStress {
  private ShmSleepStress() {}

  @JCStressTest
  @Outcome(
      id = {"true, true", "true, false", "false, true"},
      expect = ACCEPTABLE,
      desc = "The frame is seen, or rung for.")
  @State
  public static class FrameArrives {
    private final Round round = new Round();

    @Actor
    public void sleep(ZZ_Result result) {
      round.sleep(() -> Pair.SLEEPER.nic.poll() > 0, result);
    }

    @Actor
    public void send() {
      round.disturb(() -> Pair.WAKER.send(8));
    }
  }

  @JCStressTest
  @Outcome(
      id = {"true, true", "true, false", "false, true"},
      expect = ACCEPTABLE,
      desc = "The room is seen, or rung for.")
  @State
  public static class RoomIsMade {
    private final Round round = new Round();

    @Actor
    public void sleep(ZZ_Result result) {
      while (Pair.SLEEPER.send(Link.MIN_PAYLOAD_BYTES)) {}
      round.sleep(() -> Pair.SLEEPER.send(Link.MIN_PAYLOAD_BYTES), result);
    }

    @Actor
    public void receive() {
      round.disturb(Pair.WAKER::drain);
    }
  }

  private static final class Round {
    private final Lockstep step = new Lockstep();

    void sleep(BooleanSupplier lastLook, ZZ_Result result) {
      Side side = Pair.SLEEPER;
      step.start();
      side.device.prepareSleep();
      result.r1 = lastLook.getAsBoolean();
      step.finish();
      result.r2 = side.isRung();
      side.device.finishSleep();
      side.drain();
    }

    void disturb(Runnable work) {
      step.start();
      work.run();
      step.finish();
    }
  }

  /** The provider removes their files when the JVM exits. */
  private static final class Pair {
    static final Side SLEEPER = new Side();
    static final Side WAKER = new Side();

    static {
      WAKER.link = WAKER.nic.connect(SLEEPER.nic.address(), new Deaf());
      SLEEPER.drain();
    }
  }

  private static final class Side {
    private static final long[] HEADER = {1, 2};
    private static final MemorySegment PAYLOAD =
        MemorySegment.ofArray(new byte[Link.MIN_PAYLOAD_BYTES]);

    final Selector selector;
    final Device device;
    final Nic nic;
    Link link;

    Side() {
      try {
        selector = Selector.open();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      device =
          new ShmDevice(Hints.builder().set(Setting.SHM_RING_BYTES, 32L << 10).build(), selector);
      nic =
          device.openNic(
              accepted -> {
                link = accepted;
                return new Deaf();
              },
              true);
    }

    boolean send(int bytes) {
      return link.send(HEADER, HEADER.length, PAYLOAD, 0, bytes, true) != Link.Outcome.REFUSED;
    }

    void drain() {
      while (nic.poll() > 0) {}
    }

    boolean isRung() {
      try {
        return selector.selectNow(_ -> {}) > 0;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
