package io.jfabric.mpi.file;

/** What a read or write asks for, beside its items. Immutable. */
public final class DataCall {
  private final String name;
  private final boolean writes;
  private final boolean collective;
  private final Positioning positioning;
  private final long offset;

  private DataCall(
      String name, boolean writes, boolean collective, Positioning positioning, long offset) {
    this.name = name;
    this.writes = writes;
    this.collective = collective;
    this.positioning = positioning;
    this.offset = offset;
  }

  /** An independent read at the individual pointer, under its name in MPI. */
  public static DataCall read(String name) {
    return new DataCall(name, false, false, Positioning.INDIVIDUAL, 0);
  }

  /** An independent write at the individual pointer, under its name in MPI. */
  public static DataCall write(String name) {
    return new DataCall(name, true, false, Positioning.INDIVIDUAL, 0);
  }

  /** The same at an explicit offset. */
  public DataCall at(long etypes) {
    return new DataCall(name, writes, collective, Positioning.EXPLICIT, etypes);
  }

  /** The same at the shared pointer. */
  public DataCall shared() {
    return new DataCall(name, writes, collective, Positioning.SHARED, 0);
  }

  /** The same as a collective. */
  public DataCall all() {
    return new DataCall(name, writes, true, positioning, offset);
  }

  String name() {
    return name;
  }

  boolean writes() {
    return writes;
  }

  boolean collective() {
    return collective;
  }

  Positioning positioning() {
    return positioning;
  }

  /** In etypes, if the positioning is explicit. */
  long offset() {
    return offset;
  }
}
