package io.jfabric.core.wire;

import io.jfabric.core.spi.Link;

/**
 * Writes a frame's header, and reads its first word. One instance is reused for frame after frame.
 *
 * <pre>
 * bits of word 0:   0..7 version | 8..15 kind | 16..23 flags | 24..31, 32..39, 40..47 small fields
 * of an eager frame: the same up to the flags | 32..63 remote data, if it fits
 * </pre>
 *
 * The small fields are enum constants: a status; an atomic's form, operator and type; or a
 * connection message and its reject reason. {@link FrameKind} lists the words that follow.
 */
public final class Header {
  public static final int TAGGED = 1;
  public static final int HAS_DATA = 1 << 1;

  /**
   * The sender waits for {@link FrameKind#DONE}, or of a rendezvous for {@link
   * FrameKind#UNEXPECTED} too.
   */
  public static final int WANTS_DONE = 1 << 2;

  /** The message took no credit, and is dropped unless a receive is posted. */
  public static final int DATAGRAM = 1 << 3;

  /** On a credit: once it is spent, use rendezvous rather than ask again. */
  public static final int EXHAUSTED = 1 << 4;

  /** On a rendezvous request: its first bytes follow unasked, as {@link #EARLY_STREAM}. */
  public static final int EARLY = 1 << 4;

  /** On a notice: the access fetched, or changed, memory. */
  public static final int FETCHED = 1 << 5;

  public static final int MODIFIED = 1 << 6;

  /** On a notice: the access was an atomic. */
  public static final int ATOMIC = 1 << 7;

  /** The id of the stream which follows a {@link FrameKind#WRITE}. */
  public static final long WRITE_STREAM = -1;

  /** The id of the stream which follows the latest rendezvous request that is {@link #EARLY}. */
  public static final long EARLY_STREAM = -2;

  public static final int VERSION = 2;
  private static final int KIND_SHIFT = 8;
  private static final int FLAGS_SHIFT = 16;
  private static final int FIELDS_SHIFT = 24;
  private static final int EAGER_PREFIX = VERSION | FrameKind.EAGER.ordinal() << KIND_SHIFT;
  private static final FrameKind[] KINDS = FrameKind.values();
  private static final Status[] STATUSES = Status.values();

  private final long[] words = new long[Link.MAX_HEADER_WORDS];
  private int count;

  public Header() {}

  public Header start(FrameKind kind, int flags) {
    words[0] = VERSION | (long) kind.ordinal() << KIND_SHIFT | (long) flags << FLAGS_SHIFT;
    count = 1;
    return this;
  }

  /** Sets small field 0, 1 or 2. */
  public Header field(int index, Enum<?> value) {
    words[0] |= (long) value.ordinal() << (FIELDS_SHIFT + Byte.SIZE * index);
    return this;
  }

  public Header word(long value) {
    words[count++] = value;
    return this;
  }

  /** A whole message. Most need only two words, and so leave room for a payload in their line. */
  public Header eager(int flags, long tag, long data, long sendId) {
    words[0] = eagerWord(flags, data);
    words[1] = tag;
    count = 2;
    return isShortEager(flags, data) ? this : word(data).word(sendId);
  }

  /** Whether an eager frame's header is only {@link #eagerWord} and the tag. */
  public static boolean isShortEager(int flags, long data) {
    return (flags & WANTS_DONE) == 0 && data >>> Integer.SIZE == 0;
  }

  public static long eagerWord(int flags, long data) {
    return EAGER_PREFIX | (long) flags << FLAGS_SHIFT | data << Integer.SIZE;
  }

  public Header done(long transmitId, Status status, long detail) {
    return start(FrameKind.DONE, 0).field(0, status).word(transmitId).word(detail);
  }

  public long[] words() {
    return words;
  }

  public int wordCount() {
    return count;
  }

  /** A shorter test than {@link #kindOf} for the frame that matters most. */
  public static boolean isEager(long firstWord) {
    return (firstWord & 0xFFFF) == EAGER_PREFIX;
  }

  /** The frame's kind, once its version and length have been checked. */
  public static FrameKind kindOf(long[] words, int count) {
    int version = (int) words[0] & 0xFF;
    if (version != VERSION) {
      throw new MalformedFrameException(
          "the peer's frames have version "
              + version
              + " and ours "
              + VERSION
              + "; run the same jfabric release on both sides");
    }
    FrameKind kind = constant(KINDS, words[0] >>> KIND_SHIFT);
    if (count < kind.leastWords()) {
      throw new MalformedFrameException(
          "the peer sent " + kind + " with " + count + " header words, not " + kind.leastWords());
    }
    return kind;
  }

  public static int flagsOf(long firstWord) {
    return (int) (firstWord >>> FLAGS_SHIFT) & 0xFF;
  }

  /** The remote data of an eager frame of two words. */
  public static long shortDataOf(long firstWord) {
    return firstWord >>> Integer.SIZE;
  }

  public static Status statusOf(long[] words) {
    return fieldOf(words, 0, STATUSES);
  }

  public static <E extends Enum<E>> E fieldOf(long[] words, int index, E[] constants) {
    return constant(constants, words[0] >>> (FIELDS_SHIFT + Byte.SIZE * index));
  }

  /** Refuses a length, offset or amount outside 0 to {@code most}. */
  public static long bounded(long value, long most, String what) {
    if (value < 0 || value > most) {
      throw new MalformedFrameException(
          "the peer sent " + value + " as " + what + ", which must be from 0 to " + most);
    }
    return value;
  }

  private static <E extends Enum<E>> E constant(E[] constants, long bits) {
    int ordinal = (int) bits & 0xFF;
    if (ordinal >= constants.length) {
      throw new MalformedFrameException(
          "the peer sent the unknown "
              + constants[0].getDeclaringClass().getSimpleName()
              + " "
              + ordinal);
    }
    return constants[ordinal];
  }
}
