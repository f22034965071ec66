package io.jfabric.mpi.comm;

import io.jfabric.mpi.data.BuiltinCombiner;
import io.jfabric.mpi.data.Combiner;
import io.jfabric.mpi.data.Element;
import io.jfabric.mpi.data.Operator;
import io.jfabric.mpi.data.TypeMap;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A reduction operator: predefined, or a function of the application's. */
public final class OpState {
  /** Sets {@code inOut[i] = in[i] op inOut[i]} for so many items, laid out as their type says. */
  public interface Function {
    void call(ByteBuffer in, ByteBuffer inOut, int count, DatatypeState type);
  }

  private final @Nullable Operator predefined;
  private final boolean commutes;
  private final boolean takesWholeOperands;
  private @Nullable Function function;

  /**
   * An operator of an associative function. Unless it commutes, operands are taken in rank order.
   */
  public OpState(@Nullable Function function, boolean commute) {
    this(function, commute, false);
  }

  private OpState(@Nullable Function function, boolean commute, boolean takesWholeOperands) {
    this.function = function;
    this.takesWholeOperands = takesWholeOperands;
    predefined = null;
    commutes = commute;
  }

  public OpState(Operator predefined) {
    this.predefined = predefined;
    commutes = !predefined.isOneSidedOnly();
    takesWholeOperands = false;
  }

  /** An operator whose function gets all the items of a reduce or scan in one call. */
  public static OpState ofWholeOperands(Function function, boolean commute) {
    return new OpState(function, commute, true);
  }

  /**
   * Where the first of so many items lies in a function's operand, in bytes. It is 0 unless the
   * items reach back from there.
   */
  public static long firstItemOffset(TypeMap layout, int count) {
    return Math.max(0, -layout.trueLowerBound() - Math.min(0, (count - 1L) * layout.extent()));
  }

  public boolean isCommutative() {
    return commutes;
  }

  public boolean isNull() {
    return predefined == null && function == null;
  }

  public void free() {
    if (predefined != null) {
      throw Errors.raise(ErrorClass.ERR_OP, this + " is predefined and cannot be freed");
    }
    function = null;
  }

  /**
   * Checks that an operator can reduce a datatype, and gives what does it.
   *
   * @param operandBytes the packed size of an operand; negative if the call cuts it into blocks
   */
  static Combiner combiner(
      ErrorScope scope,
      @Nullable OpState op,
      DatatypeState type,
      long operandBytes,
      BuiltinCombiner reusable) {
    TypeMap layout = scope.layout(type);
    if (op != null && op.function != null) {
      long uncutBytes = op.takesWholeOperands && operandBytes > 0 ? operandBytes : layout.size();
      return new UserCombiner(op.function, type, layout, uncutBytes, scope.owner.operands);
    }
    Operator operator = predefined(scope, op, layout);
    if (operator.isOneSidedOnly()) {
      throw scope.fail(ErrorClass.ERR_OP, op + " is only for windows");
    }
    return reusable.set(operator, Objects.requireNonNullElse(layout.element(), Element.BYTE));
  }

  /** Checks that an operator is predefined and applies to what a layout is made of. */
  public static Operator predefined(ErrorScope scope, @Nullable OpState op, TypeMap layout) {
    if (op == null || op.predefined == null) {
      throw scope.fail(
          ErrorClass.ERR_OP,
          op == null || op.isNull()
              ? "the operator is null or has been freed"
              : "a window takes only predefined operators");
    }
    Element element = layout.element();
    if (element == null ? layout.size() > 0 : !op.predefined.appliesTo(element)) {
      throw scope.fail(
          ErrorClass.ERR_OP,
          op + " does not apply to " + Objects.requireNonNullElse(element, "a mixture of types"));
    }
    return op.predefined;
  }

  @Override
  public String toString() {
    return predefined == null ? "a user operator" : "MPI_" + predefined;
  }
}
