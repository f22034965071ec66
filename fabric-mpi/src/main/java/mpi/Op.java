package mpi;

import io.jfabric.mpi.comm.OpState;
import io.jfabric.mpi.data.Operator;
import org.jspecify.annotations.Nullable;

/**
 * A reduction operator: predefined, or a {@link UserFunction}. Threads may share it until it is
 * freed.
 */
public final class Op implements Freeable {
  private static final Op NULL = new Op(new OpState(null, true));

  private final OpState state;

  /**
   * Creates a reduction operator from a function ({@code MPI_Op_create}).
   *
   * @param function must be associative
   * @param commute whether the function is commutative; if not, operands are taken in rank order
   */
  public Op(UserFunction function, boolean commute) {
    this(new OpState(function == null ? null : function::apply, commute));
  }

  Op(Operator predefined) {
    this(new OpState(predefined));
  }

  private Op(OpState state) {
    this.state = state;
  }

  /** Tells whether this operator is commutative ({@code MPI_Op_commutative}). */
  public boolean isCommutative() {
    return state.isCommutative();
  }

  /** Tells whether this is {@code MPI_OP_NULL}, as a freed operator is. */
  public boolean isNull() {
    return state.isNull();
  }

  /**
   * Frees this operator, which becomes null ({@code MPI_Op_free}). Operations that use it carry on.
   *
   * @throws MPIException with {@link MPI#ERR_OP} if it is predefined
   */
  @Override
  public void free() throws MPIException {
    state.free();
  }

  @Override
  public String toString() {
    return state.toString();
  }

  /** The engine's form of an argument, in which null stands for a freed operator. */
  static OpState opOf(@Nullable Op op) {
    return (op == null ? NULL : op).state;
  }
}
