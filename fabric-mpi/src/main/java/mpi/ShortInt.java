package mpi;

/**
 * The layout of {@link MPI#SHORT_INT}: a {@code short} value and an {@code int} index. Any thread
 * may read it.
 */
public final class ShortInt extends Struct {
  private final int valueField = addShort();
  private final int indexField = setOffset(Integer.BYTES).addInt();

  ShortInt() {
    standFor(MPI.SHORT_INT);
  }

  @Override
  protected ShortInt.Data newData() {
    return new ShortInt.Data();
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
    public short getValue() {
      return getShort(valueField);
    }

    /** Reads the index that goes with the value, such as the rank that has it. */
    public int getIndex() {
      return getInt(indexField);
    }

    /** Writes the value, which {@link MPI#MINLOC} and {@link MPI#MAXLOC} compare. */
    public void putValue(short v) {
      putShort(valueField, v);
    }

    /** Writes the index that goes with the value, such as this rank. */
    public void putIndex(int v) {
      putInt(indexField, v);
    }
  }
}
