package mpi;

import io.jfabric.mpi.comm.DatatypeState;
import io.jfabric.mpi.comm.Errors;
import io.jfabric.mpi.comm.Keyvals;
import io.jfabric.mpi.comm.LocalRank;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The layout of items in a buffer. Strides and displacements of the H forms, of structs and of
 * {@link #createResized} count bytes. Sizes and bounds are reported in elements of the primitive
 * that the type was built from, which for a struct or a pair is the byte. Once it is committed,
 * threads may share it until it is freed.
 */
public final class Datatype implements Freeable, Cloneable {
  private final DatatypeState state;

  Datatype(DatatypeState state) {
    this.state = state;
    state.setHandle(this);
  }

  /**
   * Creates a datatype of {@code count} items of another, end to end ({@code MPI_Type_contiguous}).
   * Call {@link #commit} on it before communicating with it.
   */
  public static Datatype createContiguous(int count, Datatype oldType) throws MPIException {
    return new Datatype(DatatypeState.createContiguous(count, typeOf(oldType)));
  }

  /**
   * Creates a datatype of equal blocks at a regular stride ({@code MPI_Type_vector}). Call {@link
   * #commit} on it before communicating with it.
   *
   * @param count the number of blocks
   * @param blockLength the items in each block
   * @param stride from the start of one block to the next, in extents of {@code oldType}
   */
  public static Datatype createVector(int count, int blockLength, int stride, Datatype oldType)
      throws MPIException {
    return new Datatype(DatatypeState.createVector(count, blockLength, stride, typeOf(oldType)));
  }

  /**
   * Creates a datatype of equal blocks at a stride in bytes ({@code MPI_Type_create_hvector}). Call
   * {@link #commit} on it before communicating with it.
   *
   * @param count the number of blocks
   * @param blockLength the items in each block
   * @param stride from the start of one block to the next, in bytes
   */
  public static Datatype createHVector(int count, int blockLength, int stride, Datatype oldType)
      throws MPIException {
    return new Datatype(DatatypeState.createHVector(count, blockLength, stride, typeOf(oldType)));
  }

  /**
   * Creates a datatype of blocks that each have a length and a displacement ({@code
   * MPI_Type_indexed}). Call {@link #commit} on it before communicating with it.
   *
   * @param blockLengths the items in each block
   * @param displacements where each block starts, in extents of {@code oldType}
   */
  public static Datatype createIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
      throws MPIException {
    return new Datatype(DatatypeState.createIndexed(blockLengths, displacements, typeOf(oldType)));
  }

  /**
   * Creates a datatype of blocks that each have a length and a displacement in bytes ({@code
   * MPI_Type_create_hindexed}). Call {@link #commit} on it before communicating with it.
   *
   * @param blockLengths the items in each block
   * @param displacements where each block starts, in bytes
   */
  public static Datatype createHIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
      throws MPIException {
    return new Datatype(DatatypeState.createHIndexed(blockLengths, displacements, typeOf(oldType)));
  }

  /**
   * Creates a datatype of blocks that each have a length, a displacement and a datatype ({@code
   * MPI_Type_create_struct}). Call {@link #commit} on it before communicating with it.
   *
   * @param blockLengths the items in each block
   * @param displacements where each block starts, in bytes
   */
  public static Datatype createStruct(int[] blockLengths, int[] displacements, Datatype[] types)
      throws MPIException {
    return new Datatype(DatatypeState.createStruct(blockLengths, displacements, typesOf(types)));
  }

  /**
   * Creates a datatype with the data of another and new bounds ({@code MPI_Type_create_resized}).
   * Call {@link #commit} on it before communicating with it.
   *
   * @param lb the new lower bound, in bytes
   * @param extent the new distance from one item to the next, in bytes
   */
  public static Datatype createResized(Datatype oldType, int lb, int extent) throws MPIException {
    return new Datatype(DatatypeState.createResized(typeOf(oldType), lb, extent));
  }

  /**
   * Returns the lower bound ({@code MPI_Type_get_extent}).
   *
   * @return elements of the type's primitive (bytes for a struct or pair), or {@link MPI#UNDEFINED}
   *     if they exceed an {@code int}
   */
  public int getLb() throws MPIException {
    return state.getLb();
  }

  /**
   * Returns the extent, which is the distance from one item to the next ({@code
   * MPI_Type_get_extent}).
   *
   * @return elements of the type's primitive (bytes for a struct or pair), or {@link MPI#UNDEFINED}
   *     if they exceed an {@code int}
   */
  public int getExtent() throws MPIException {
    return state.getExtent();
  }

  /**
   * Returns where an item's data starts, whatever bounds {@link #createResized} has set ({@code
   * MPI_Type_get_true_extent}).
   *
   * @return elements of the type's primitive (bytes for a struct or pair), or {@link MPI#UNDEFINED}
   *     if they exceed an {@code int}
   */
  public int getTrueLb() throws MPIException {
    return state.getTrueLb();
  }

  /**
   * Returns the span of an item's data, whatever bounds {@link #createResized} has set ({@code
   * MPI_Type_get_true_extent}).
   *
   * @return elements of the type's primitive (bytes for a struct or pair), or {@link MPI#UNDEFINED}
   *     if they exceed an {@code int}
   */
  public int getTrueExtent() throws MPIException {
    return state.getTrueExtent();
  }

  /**
   * Returns the amount of data in one item, without gaps ({@code MPI_Type_size}).
   *
   * @return elements of the type's primitive (bytes for a struct or pair), or {@link MPI#UNDEFINED}
   *     if they exceed an {@code int}
   */
  public int getSize() throws MPIException {
    return state.getSize();
  }

  /** Makes this datatype usable in communication ({@code MPI_Type_commit}). */
  public void commit() throws MPIException {
    state.commit();
  }

  /** Tells whether this is {@code MPI_DATATYPE_NULL}, as a freed datatype is. */
  public boolean isNull() {
    return state.isNull();
  }

  /**
   * Frees this datatype, unless it is null already ({@code MPI_Type_free}). Operations that use it
   * carry on, and datatypes that were made from it stay valid.
   *
   * @throws MPIException with {@link MPI#ERR_TYPE} if it is predefined
   */
  @Override
  public void free() throws MPIException {
    state.free();
  }

  /**
   * Creates a datatype with the same layout and attributes, committed if this one is ({@code
   * MPI_Type_dup}).
   */
  public Datatype dup() throws MPIException {
    return new Datatype(state.dup());
  }

  /**
   * Duplicates this datatype as {@link #dup} does ({@code MPI_Type_dup}).
   *
   * @throws IllegalStateException in place of an {@link MPIException}
   */
  @Override
  public Datatype clone() {
    return MPIException.unchecked(this::dup);
  }

  /** Returns this datatype's name ({@code MPI_Type_get_name}). That of a new datatype is empty. */
  public String getName() throws MPIException {
    return state.annotations().name();
  }

  /**
   * Names this datatype on this rank ({@code MPI_Type_set_name}).
   *
   * @param name cut to one character less than {@link MPI#MAX_OBJECT_NAME}, and stripped of
   *     trailing white space
   */
  public void setName(String name) throws MPIException {
    state.annotations().setName(Errors.required(name, "the name"));
  }

  /**
   * Creates a key for the attributes of datatypes on this rank ({@code MPI_Type_create_keyval}).
   */
  public static int createKeyval() throws MPIException {
    return LocalRank.current().keyvals.create(Keyvals.Kind.DATATYPE);
  }

  /**
   * Frees a key of {@link #createKeyval} ({@code MPI_Type_free_keyval}). Attributes that were set
   * with it stay until they are deleted.
   *
   * @throws MPIException with {@link MPI#ERR_KEYVAL} if there is no such key
   */
  public static void freeKeyval(int keyval) throws MPIException {
    LocalRank.current().keyvals.free(Keyvals.Kind.DATATYPE, keyval);
  }

  /**
   * Stores an attribute of this datatype ({@code MPI_Type_set_attr}).
   *
   * @param keyval a key of {@link #createKeyval}
   * @param value kept as it is, not copied
   */
  public void setAttr(int keyval, @Nullable Object value) throws MPIException {
    state.annotations().set(Errors.scope(), keyval, value);
  }

  /**
   * Returns an attribute of this datatype ({@code MPI_Type_get_attr}).
   *
   * @param keyval a key of {@link #createKeyval}
   * @return the object that was stored, or null if the attribute is not set
   */
  public @Nullable Object getAttr(int keyval) throws MPIException {
    return state.annotations().get(Errors.scope(), keyval);
  }

  /** Removes an attribute of this datatype, if it is set ({@code MPI_Type_delete_attr}). */
  public void deleteAttr(int keyval) throws MPIException {
    state.annotations().delete(Errors.scope(), keyval);
  }

  /** The engine's form of an argument, in which null stands for the null datatype. */
  static DatatypeState typeOf(@Nullable Datatype type) {
    return type == null ? DatatypeState.NULL : type.state;
  }

  static DatatypeState @Nullable [] typesOf(Datatype @Nullable [] types) {
    return types == null
        ? null
        : Arrays.stream(types).map(Datatype::typeOf).toArray(DatatypeState[]::new);
  }
}
