package mpi;

/**
 * The layout of {@link MPI#INT2}: an {@code int} value and an {@code int} index. Any thread may
 * read it.
 */
public final class Int2 extends Struct {
  private final int valueField = addInt();
  private final int indexField = addInt();

  Int2() {
    standFor(MPI.INT2);
  }

  @Override
  protected Int2.Data newData() {
    return new Int2.Data();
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
    public int getValue() {
      return getInt(valueField);
    }

    /** Reads the index that goes with the value, such as the rank that has it. */
    public int getIndex() {
      return getInt(indexField);
    }

    /** Writes the value, which {@link MPI#MINLOC} and {@link MPI#MAXLOC} compare. */
    public void putValue(int v) {
      putInt(valueField, v);
    }

    /** Writes the index that goes with the value, such as this rank. */
    public void putIndex(int v) {
      putInt(indexField, v);
    }
  }
}
