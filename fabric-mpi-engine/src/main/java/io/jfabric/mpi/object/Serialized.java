package io.jfabric.mpi.object;

import io.jfabric.mpi.comm.ErrorClass;
import io.jfabric.mpi.comm.ErrorScope;
import io.jfabric.mpi.comm.Errors;
import io.jfabric.mpi.comm.LocalRank;
import io.jfabric.mpi.engine.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.io.NotSerializableException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Objects in Java's serial form, padded to whole words. Words, since an array of bytes would end at
 * 2 GiB.
 */
final class Serialized {
  static final Serialized NOTHING = new Serialized(new long[0], 0, 0);

  private static final int MAX_WORDS = Integer.MAX_VALUE - 8;

  final long[] words;
  final int start;
  final int length;

  Serialized(long[] words, int start, int length) {
    this.words = words;
    this.start = start;
    this.length = length;
  }

  static Serialized ofLength(int length) {
    return new Serialized(new long[length], 0, length);
  }

  /** Serializes objects, or fails the call. */
  static Serialized of(ErrorScope scope, @Nullable Object[] objects) {
    WordsOut words = new WordsOut();
    Object current = null;
    try (ObjectOutputStream out = new ObjectOutputStream(words)) {
      out.writeInt(objects.length);
      for (Object object : objects) {
        current = object;
        out.writeObject(object);
      }
    } catch (IOException | RuntimeException | StackOverflowError e) {
      String reason =
          e instanceof NotSerializableException
              ? e.getMessage() + " does not implement java.io.Serializable"
              : e.toString();
      String name = current == null ? "null" : current.getClass().getTypeName();
      throw scope.raise(
          Errors.make(ErrorClass.ERR_TYPE, "cannot serialize a " + name + ": " + reason, e));
    }
    return new Serialized(words.words, 0, (int) Math.ceilDiv(words.position, Long.BYTES));
  }

  MemorySegment segment() {
    return MemorySegment.ofArray(words)
        .asSlice((long) Long.BYTES * start, (long) Long.BYTES * length);
  }

  /**
   * Makes copies of the objects, with the classes of a rank, as far as the JVM's serial filter
   * allows.
   *
   * @return null after telling of a failure
   */
  @Nullable Object @Nullable [] read(LocalRank rank, Consumer<Failure> onFailure) {
    try (ObjectInputStream in =
        new RankObjectsIn(new SegmentIn(segment()), rank.mainThread.getContextClassLoader())) {
      List<@Nullable Object> objects = new ArrayList<>();
      for (int left = in.readInt(); left > 0; left--) {
        objects.add(in.readObject());
      }
      return objects.toArray();
    } catch (IOException | ClassNotFoundException | RuntimeException | StackOverflowError e) {
      onFailure.accept(new Failure(Failure.Kind.TYPE, "cannot deserialize the objects: " + e, e));
      return null;
    }
  }

  private static final class RankObjectsIn extends ObjectInputStream {
    private final @Nullable ClassLoader loader;

    RankObjectsIn(InputStream in, @Nullable ClassLoader loader) throws IOException {
      super(in);
      this.loader = loader;
    }

    // Ranks that share a JVM each have their own copy of the program's classes.
    @Override
    protected Class<?> resolveClass(ObjectStreamClass description)
        throws IOException, ClassNotFoundException {
      try {
        return Class.forName(description.getName(), false, loader);
      } catch (ClassNotFoundException notOfTheProgram) {
        return super.resolveClass(description);
      }
    }

    @Override
    @SuppressWarnings("deprecation") // Nothing else gives a proxy's class without an instance.
    protected Class<?> resolveProxyClass(String[] names)
        throws IOException, ClassNotFoundException {
      Class<?>[] interfaces = new Class<?>[names.length];
      ClassLoader definer = loader;
      try {
        for (int i = 0; i < names.length; i++) {
          interfaces[i] = Class.forName(names[i], false, loader);
          // Such a proxy must be in the interface's own package.
          if (!Modifier.isPublic(interfaces[i].getModifiers())) {
            definer = interfaces[i].getClassLoader();
          }
        }
      } catch (ClassNotFoundException notOfTheProgram) {
        return super.resolveProxyClass(names);
      }
      return Proxy.getProxyClass(definer, interfaces);
    }
  }

  private static final class WordsOut extends OutputStream {
    long[] words = new long[32];
    long position;

    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      long needed = Math.ceilDiv(position + length, Long.BYTES);
      if (needed > MAX_WORDS) {
        throw new IOException("a message holds at most 16 GiB of objects; send them in parts");
      }
      if (needed > words.length) {
        words = Arrays.copyOf(words, Math.clamp(2L * words.length, (int) needed, MAX_WORDS));
      }
      MemorySegment.copy(
          bytes, offset, MemorySegment.ofArray(words), ValueLayout.JAVA_BYTE, position, length);
      position += length;
    }
  }

  private static final class SegmentIn extends InputStream {
    private final MemorySegment segment;
    private long position;

    SegmentIn(MemorySegment segment) {
      this.segment = segment;
    }

    @Override
    public int read() {
      return position == segment.byteSize()
          ? -1
          : Byte.toUnsignedInt(segment.get(ValueLayout.JAVA_BYTE, position++));
    }

    @Override
    public int read(byte[] bytes, int offset, int length) {
      int taken = (int) Math.min(length, segment.byteSize() - position);
      MemorySegment.copy(segment, ValueLayout.JAVA_BYTE, position, bytes, offset, taken);
      position += taken;
      return taken == 0 && length > 0 ? -1 : taken;
    }
  }
}
