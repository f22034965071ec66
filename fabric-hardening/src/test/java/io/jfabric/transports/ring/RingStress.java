package io.jfabric.transports.ring;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import io.jfabric.hardening.Deaf;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;
import org.openjdk.jcstress.infra.results.L_Result;

/**
 * A ring's writer against its reader. An outcome lists the frames that were read, with 0 for a torn
 * one.
 */
public final class RingStress {
  private RingStress() {}

  @JCStressTest
  @Outcome(
      id = {"read", "read 1", "read 1 2"},
      expect = ACCEPTABLE,
      desc = "Frames are whole and in order.")
  @State
  public static class FramesArePublishedWhole {
    private final Ends ends = new Ends();

    @Actor
    public void write() {
      ends.write(1, 8);
      ends.write(2, 64);
    }

    @Actor
    public void read(L_Result result) {
      result.r1 = ends.read();
    }
  }

  /** The last frame needs the room of the first two, and padding to the ring's end before it. */
  @JCStressTest
  @Outcome(
      id = {"read 1 2 3, false", "read 1 2 3, true", "read 1 2 3 4, true"},
      expect = ACCEPTABLE,
      desc = "Room is reused only once it has been read.")
  @State
  public static class RoomIsReusedAfterReading {
    private final Ends ends = new Ends();

    public RoomIsReusedAfterReading() {
      ends.write(1, 40);
      ends.write(2, 40);
      ends.write(3, 72);
    }

    @Actor
    public void write(LL_Result result) {
      result.r2 = ends.write(4, 72);
    }

    @Actor
    public void read(LL_Result result) {
      result.r1 = ends.read();
    }
  }

  /** All that these tests know of the classes. */
  private static final class Ends extends Deaf {
    private static final int RING_BYTES = 256;

    private final MemorySegment memory =
        Arena.ofAuto().allocate(Ring.CONTROL_BYTES + RING_BYTES, Ring.LINE_BYTES);
    private final MemorySegment control = memory.asSlice(0, Ring.CONTROL_BYTES);
    private final MemorySegment frames = memory.asSlice(Ring.CONTROL_BYTES);
    private final RingWriter writer = new RingWriter(control, frames);
    private final RingReader reader = new RingReader(control, frames);
    private final StringBuilder seen = new StringBuilder("read");

    boolean write(int number, int bytes) {
      return writer.tryWrite(new long[] {number, bytes}, 2, payloadOf(number, bytes), 0, bytes);
    }

    String read() {
      for (long marker = reader.nextMarker();
          marker != 0 && reader.deliver(marker, this);
          marker = reader.nextMarker()) {
        reader.publishConsumed();
      }
      return seen.toString();
    }

    @Override
    public void onFrame(
        long[] header, int headerWords, MemorySegment payload, long offset, int bytes) {
      boolean whole =
          headerWords == 2
              && header[1] == bytes
              && payload.asSlice(offset, bytes).mismatch(payloadOf(header[0], bytes)) < 0;
      seen.append(' ').append(whole ? header[0] : 0);
    }

    private static MemorySegment payloadOf(long number, int bytes) {
      return MemorySegment.ofArray(new byte[bytes]).fill((byte) number);
    }
  }
}
