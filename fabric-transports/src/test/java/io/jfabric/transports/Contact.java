package io.jfabric.transports;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.ErrorCode;
import io.jfabric.core.spi.BulkPiece;
import io.jfabric.core.spi.Link;
import io.jfabric.core.spi.Link.Outcome;
import io.jfabric.core.spi.LinkHandler;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** Stands for the core's end of one link: numbers its frames, and records what arrives. */
public final class Contact implements LinkHandler {
  public Link link;
  public final List<Long> received = new ArrayList<>();
  public final List<String> faults = new ArrayList<>();
  public long sent;
  public long transmitted;
  public ErrorCode downCode;
  public String downReason;
  public Runnable afterFrame = () -> {};

  /** Where bulk bytes go; null drops them. */
  public MemorySegment bulkTarget;

  public long bulkBytes;

  /** Sends the next numbered frame. */
  public Outcome send(int bytes, boolean urgent) {
    long[] header = new long[1 + (int) (sent % Link.MAX_HEADER_WORDS)];
    Arrays.fill(header, sent);
    Outcome outcome = link.send(header, header.length, pattern(sent, bytes), 0, bytes, urgent);
    if (outcome != Outcome.REFUSED) {
      sent++;
    }
    return outcome;
  }

  /** Sends until the kernel is full, and returns how many frames it has taken whole. */
  public long flood() {
    long whole = sent;
    while (send(Link.MIN_PAYLOAD_BYTES, true) == Outcome.TRANSMITTED) {
      whole = sent;
    }
    return whole;
  }

  public static MemorySegment pattern(long seed, int bytes) {
    byte[] content = new byte[bytes];
    new SplittableRandom(seed).nextBytes(content);
    return MemorySegment.ofArray(content);
  }

  public void assertReceivedInOrder(long frames) {
    assertThat(faults).isEmpty();
    assertThat(received).isEqualTo(LongStream.range(0, frames).boxed().toList());
  }

  public boolean isDown() {
    return downCode != null;
  }

  @Override
  public void onFrame(long[] header, int words, MemorySegment payload, long offset, int bytes) {
    long number = header[0];
    received.add(number);
    afterFrame.run();
    if (isDown()
        || words != 1 + number % Link.MAX_HEADER_WORDS
        || header[words - 1] != number
        || payload.asSlice(offset, bytes).mismatch(pattern(number, bytes)) != -1) {
      faults.add("frame " + number);
    }
  }

  @Override
  public void onBulk(long transferId, BulkPiece piece) {
    for (long moved = 1; moved > 0 && piece.remainingBytes() > 0; bulkBytes += moved) {
      moved =
          bulkTarget == null
              ? piece.skip(Long.MAX_VALUE)
              : piece.readInto(bulkTarget, bulkBytes, bulkTarget.byteSize() - bulkBytes);
    }
  }

  @Override
  public void onTransmitted(long count) {
    transmitted = count;
  }

  @Override
  public void onDown(ErrorCode code, String reason) {
    if (isDown()) {
      faults.add("down twice");
    }
    downCode = code;
    downReason = reason;
  }
}
