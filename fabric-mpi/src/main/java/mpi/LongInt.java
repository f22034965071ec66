package mpi;

/**
 * The layout of {@link MPI#LONG_INT}: a {@code long} value and an {@code int} index. Any thread may
 * read it.
 */
public final class LongInt extends Struct {
  private final int valueField = addLong();
  private final int indexField = addInt();

  LongInt() {
    standFor(MPI.LONG_INT);
  }

  @Override
  protected LongInt.Data newData() {
    return new LongInt.Data();
  }

  /** One pair in a buffer. Not thread-safe. */
  @SuppressWarnings("SameNameButDifferent") // The bindings name it so.
  public final class Data extends Struct.Data {
    public Data() {}

    public long getValue() {
      return getLong(valueField);
    }

    public int getIndex() {
      return getInt(indexField);
    }

    public void putValue(long v) {
      putLong(valueField, v);
    }

    public void putIndex(int v) {
      putInt(indexField, v);
    }
  }
}
