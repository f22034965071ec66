package io.jfabric.hardening;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Address;
import io.jfabric.ErrorCode;
import io.jfabric.core.spi.BulkPiece;
import io.jfabric.core.spi.Link;
import io.jfabric.core.spi.LinkHandler;
import io.jfabric.core.wire.FrameKind;
import io.jfabric.core.wire.Header;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;

/** One peer that the test plays, and the link to it. */
final class Puppet implements Link {
  /** Every byte of every payload from a puppet. */
  static final byte FILLING = 1;

  private static final MemorySegment PAYLOAD =
      MemorySegment.ofArray(new byte[64 << 10]).fill(FILLING).asReadOnly();
  private static final List<Long> EDGES =
      List.of(0L, 1L, 8L, 64L, 65L, 4096L, 5000L, -1L, Long.MAX_VALUE, Long.MIN_VALUE);
  private static final List<Long> LENGTHS =
      List.of(0L, 8L, 64L, 1L, 65L, 904L, 2048L, 4096L, 5000L);

  /** The headers that the endpoint has sent here. */
  final List<long[]> heard = new ArrayList<>();

  LinkHandler handler;
  boolean closed;
  boolean full;

  /** Whether frames are only accepted, until {@link #reportTransmitted}. */
  boolean slow;

  private final Address address;
  private final Queue<Runnable> arrivals;

  Puppet(Address address, Queue<Runnable> arrivals) {
    this.address = address;
    this.arrivals = arrivals;
  }

  void say(Header header, int bytes) {
    say(Arrays.copyOf(header.words(), header.wordCount()), bytes);
  }

  /** What follows the header's last word is stale, as in a provider's reused array. */
  void say(long[] words, int bytes) {
    long[] reused = Arrays.copyOf(words, MAX_HEADER_WORDS);
    Arrays.fill(reused, words.length, reused.length, -2);
    arrive(core -> core.onFrame(reused, words.length, PAYLOAD, 0, bytes));
  }

  /** Any frame, whose words are likely to be keys, edge cases, or ids that it has heard. */
  void sayAnything(Choices choices, List<Long> keys) {
    List<Long> likely = new ArrayList<>(EDGES);
    likely.addAll(keys);
    heard.stream()
        .flatMapToLong(words -> Arrays.stream(words).skip(1))
        .distinct()
        .filter(word -> !likely.contains(word))
        .forEach(likely::add);
    int shape = choices.below(256);
    int kind = choices.below(FrameKind.values().length + 1);
    long[] words = new long[shape < 192 ? MAX_HEADER_WORDS : 1 + shape % MAX_HEADER_WORDS];
    words[0] =
        shape == 255
            ? choices.number(Long.BYTES)
            : Header.VERSION | kind << 8 | choices.number(1) << 16;
    for (int field = 0; field < 3; field++) {
      words[0] |= (long) choices.below(24) << (24 + Byte.SIZE * field);
    }
    for (int i = 1; i < words.length; i++) {
      words[i] = choices.word(likely);
    }
    int bytes = (int) (choices.word(LENGTHS) & 0xFFFF);
    if (shape == 254) {
      arrive(core -> core.onBulk(words[1], new Piece(bytes + 1)));
    } else {
      say(words, bytes);
    }
  }

  void reportTransmitted() {
    int count = heard.size();
    arrive(core -> core.onTransmitted(count));
  }

  void leave() {
    arrive(
        core -> {
          closed = true;
          core.onDown(ErrorCode.ECONNRESET, "it has left");
        });
  }

  private void arrive(Consumer<LinkHandler> news) {
    arrivals.add(
        () -> {
          if (!closed) {
            news.accept(handler);
          }
        });
  }

  @Override
  public Address peerAddress() {
    return address;
  }

  @Override
  public boolean isReady() {
    return true;
  }

  @Override
  public int maxPayloadBytes() {
    return MIN_PAYLOAD_BYTES;
  }

  @Override
  public Outcome send(
      long[] header,
      int headerWords,
      MemorySegment payload,
      long offset,
      int bytes,
      boolean urgent) {
    if (full || closed) {
      return Outcome.REFUSED;
    }
    assertThat(bytes).isBetween(0, maxPayloadBytes());
    String sent =
        new String(payload.asSlice(offset, bytes).toArray(JAVA_BYTE), StandardCharsets.ISO_8859_1);
    assertThat(sent)
        .as("what a peer gets to read")
        .doesNotContain(Character.toString(GuardedMemory.SECRET).repeat(4));
    heard.add(Arrays.copyOf(header, headerWords));
    return slow ? Outcome.ACCEPTED : Outcome.TRANSMITTED;
  }

  @Override
  public void close() {
    closed = true;
  }

  private static final class Piece implements BulkPiece {
    private long remainingBytes;

    Piece(long bytes) {
      remainingBytes = bytes;
    }

    @Override
    public long remainingBytes() {
      return remainingBytes;
    }

    @Override
    public long readInto(MemorySegment target, long offset, long maxBytes) {
      long bytes = skip(maxBytes);
      target.asSlice(offset, bytes).fill(FILLING);
      return bytes;
    }

    @Override
    public long skip(long maxBytes) {
      long bytes = Math.min(maxBytes, remainingBytes);
      remainingBytes -= bytes;
      return bytes;
    }
  }
}
