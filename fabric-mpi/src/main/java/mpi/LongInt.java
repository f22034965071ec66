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
    /**
     * Creates a view of no buffer. Get a usable one from {@link Struct#getData(byte[], int)} or its
     * overloads.
     */
    public Data() {}

    /** Reads the value, which {@link MPI#MINLOC} and {@link MPI#MAXLOC} compare. */
    public long getValue() {
      return getLong(valueField);
    }

    /** Reads the index that goes with the value, such as the rank that has it. */
    public int getIndex() {
      return getInt(indexField);
    }

    /** Writes the value, which {@link MPI#MINLOC} and {@link MPI#MAXLOC} compare. */
    public void putValue(long v) {
      putLong(valueField, v);
    }

    /** Writes the index that goes with the value, such as this rank. */
    public void putIndex(int v) {
      putInt(indexField, v);
    }
  }
}
