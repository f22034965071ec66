package mpi;

import static java.util.Objects.requireNonNull;

import io.jfabric.mpi.comm.Communicator;
import io.jfabric.mpi.comm.ErrorClass;
import io.jfabric.mpi.comm.OpState;
import io.jfabric.mpi.data.Element;
import io.jfabric.mpi.data.Operands;
import io.jfabric.mpi.data.Operator;
import io.jfabric.mpi.object.ObjectCollectives;
import io.jfabric.mpj.Extremes;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A reduction operator: predefined, or a {@link User_function}. Threads may share it. */
public class Op {
  private final OpState state;
  private final @Nullable Operator predefined;
  private final @Nullable User_function function;

  /**
   * Creates a reduction operator from a function ({@code MPI_Op_create}).
   *
   * @param function must be associative
   * @param commute whether the function is commutative; operands are taken in rank order either way
   */
  public Op(User_function function, boolean commute) {
    this.function = requireNonNull(function, "function");
    predefined = null;
    state =
        OpState.ofWholeOperands(
            (in, inOut, count, type) -> apply(function, in, inOut, count, (Datatype) type.handle()),
            commute);
  }

  Op(Operator predefined) {
    this.predefined = predefined;
    function = null;
    state = new OpState(predefined);
  }

  /** Does nothing, since the garbage collector frees an operator ({@code MPI_Op_free}). */
  public void free() {}

  private static void apply(
      User_function function, ByteBuffer in, ByteBuffer inOut, int count, Datatype type) {
    Object result = Operands.toArray(inOut, type.unit());
    int offset = type.elements(OpState.firstItemOffset(type.layout(), count));
    function.Call(Operands.toArray(in, type.unit()), offset, result, offset, count, type);
    Operands.fromArray(result, inOut);
  }

  /** The engine's operator for a datatype of primitives. */
  OpState on(Datatype type) {
    int sign = predefined == Operator.MAX || predefined == Operator.MAXLOC ? 1 : -1;
    if ((predefined == Operator.MAX || predefined == Operator.MIN) && type.unit() == Element.BYTE) {
      return Extremes.ofSignedBytes(sign);
    }
    if ((predefined == Operator.MAXLOC || predefined == Operator.MINLOC) && type.holdsPairs()) {
      return Extremes.ofPairs(sign, type.unit());
    }
    return state;
  }

  /** The function for a datatype of objects. */
  ObjectCollectives.Reducer onObjects(Communicator on, Datatype type) {
    User_function own = function;
    if (own == null) {
      throw on.fail(
          ErrorClass.ERR_OP, state + " does not apply to objects; make an Op of a User_function");
    }
    return (in, inOut, offset, count) -> own.Call(in, offset, inOut, offset, count, type);
  }
}
