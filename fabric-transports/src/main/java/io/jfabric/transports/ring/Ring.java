package io.jfabric.transports.ring;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The layout of one ring, which has one writer and one reader. Words that one side reads all the
 * time and the other seldom writes have lines of their own.
 *
 * <pre>
 * control:  0: consumed bytes | 128: reader's notification | 256: writer wants room | 384: writer has closed
 *           392: reader is to clear long frames
 * frame:    0: marker (8) | 8: header words | payload, on the next line if it is long
 * marker:   bits 0..27 payload bytes | 28..31 header words, 0 for padding | 32..63 stamp
 * </pre>
 *
 * <p>A frame's marker is its own flag, so a small frame moves a single cache line. The stamp comes
 * from the frame's position in the endless stream, so the reader never has to clear anything.
 */
public abstract class Ring {
  public static final long CONTROL_BYTES = 512;
  static final int LINE_BYTES = 64;

  /** Frames start at multiples of this, so that two of the smallest share a line. */
  static final int UNIT_BYTES = 32;

  /** Most frames have this many, and a loop over so few costs more than the words. */
  static final int COMMON_HEADER_WORDS = 2;

  static final VarHandle LONGS = JAVA_LONG.varHandle();
  static final long CONSUMED = 0;
  static final long NOTIFY = 128;
  static final long WANTS_ROOM = 256;
  static final long CLOSED = 384;
  static final int CLEARS = 392;

  /** A longer payload starts on a line, where it copies fastest. */
  private static final int PACKED_PAYLOAD_BYTES = 512;

  private static final int WORDS_SHIFT = 28;

  final MemorySegment control;
  final MemorySegment frames;

  /** The same memory for single words, which a buffer reaches in fewer steps, compiled or not. */
  final ByteBuffer controlWords;

  final ByteBuffer frameWords;
  public final int capacityBytes;

  /** Where the next frame starts in the endless stream. */
  public long position;

  Ring(MemorySegment control, MemorySegment frames) {
    this.control = control;
    this.frames = frames;
    controlWords = control.asByteBuffer().order(ByteOrder.nativeOrder());
    frameWords = frames.asByteBuffer().order(ByteOrder.nativeOrder());
    capacityBytes = (int) frames.byteSize();
  }

  final int offsetOf(long streamPosition) {
    return (int) streamPosition & (capacityBytes - 1);
  }

  static long marker(long streamPosition, int headerWords, int payloadBytes) {
    return (long) stampOf(streamPosition) << Integer.SIZE
        | (long) headerWords << WORDS_SHIFT
        | payloadBytes;
  }

  /** Whether a word is the marker of a frame at this position. */
  static boolean marks(long word, long streamPosition) {
    return (int) (word >>> Integer.SIZE) == stampOf(streamPosition);
  }

  static int headerWordsOf(long marker) {
    return (int) marker >>> WORDS_SHIFT;
  }

  public static int payloadBytesOf(long marker) {
    return (int) marker & ((1 << WORDS_SHIFT) - 1);
  }

  /** Where in a frame its payload starts, given where in the ring the frame does. */
  static int payloadOffset(int start, int headerWords, int payloadBytes) {
    int headerEnd = Long.BYTES * (1 + headerWords);
    return payloadBytes <= PACKED_PAYLOAD_BYTES
        ? headerEnd
        : roundUp(start + headerEnd, LINE_BYTES) - start;
  }

  static int frameBytes(int payloadOffset, int payloadBytes) {
    return roundUp(payloadOffset + payloadBytes, UNIT_BYTES);
  }

  private static int roundUp(int bytes, int powerOfTwo) {
    return (bytes + powerOfTwo - 1) & -powerOfTwo;
  }

  /** Never zero, so that cleared memory holds no frame. */
  private static int stampOf(long streamPosition) {
    return (int) (streamPosition >>> 5) | Integer.MIN_VALUE;
  }
}
