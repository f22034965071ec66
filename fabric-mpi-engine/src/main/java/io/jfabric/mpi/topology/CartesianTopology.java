package io.jfabric.mpi.topology;

import static java.util.Objects.requireNonNull;

import io.jfabric.mpi.call.AllOrNone;
import io.jfabric.mpi.call.Derivations;
import io.jfabric.mpi.comm.Communicator;
import io.jfabric.mpi.comm.Constants;
import io.jfabric.mpi.comm.ErrorClass;
import io.jfabric.mpi.comm.Errors;
import io.jfabric.mpi.comm.Topology;
import io.jfabric.mpi.engine.RankMap;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A grid, numbered with the last dimension fastest. */
public final class CartesianTopology implements Topology {
  private final int[] dims;
  private final boolean[] periods;
  private final int rank;
  private final int[] neighbours;

  private CartesianTopology(int[] dims, boolean[] periods, int rank) {
    this.dims = dims.clone();
    this.periods = Arrays.copyOf(periods, dims.length);
    this.rank = rank;
    neighbours =
        IntStream.range(0, 2 * dims.length)
            .map(side -> shifted(side / 2, side % 2 == 0 ? -1 : 1))
            .toArray();
  }

  public static @Nullable Communicator create(Communicator parent, int[] dims, boolean[] periods) {
    return Derivations.withTopology(
        parent,
        "MPI_Cart_create",
        () -> checkedSize(parent, dims, periods),
        rank -> new CartesianTopology(dims, periods, rank));
  }

  /** The ranks in a grid, which must fit in the communicator. */
  public static int checkedSize(Communicator on, int[] dims, boolean[] periods) {
    on.checkLength(
        on.required(periods, "periods").length, on.required(dims, "dims").length, "periods");
    long size = 1;
    for (int extent : dims) {
      size *= extent;
      if (extent <= 0 || size > on.size()) {
        throw on.fail(
            extent <= 0 ? ErrorClass.ERR_DIMS : ErrorClass.ERR_ARG,
            "a grid of "
                + Arrays.toString(dims)
                + " must have from 1 to "
                + on.size()
                + " ranks, the size of "
                + on);
      }
    }
    return (int) size;
  }

  @Override
  public int kind() {
    return Constants.CART;
  }

  @Override
  public int[] sources() {
    return neighbours;
  }

  public int[] dims() {
    return dims;
  }

  public boolean[] periods() {
    return periods;
  }

  public int[] coordinates(int ofRank) {
    int[] coordinates = new int[dims.length];
    for (int dim = 0; dim < dims.length; dim++) {
      coordinates[dim] = ofRank / stride(dim) % dims[dim];
    }
    return coordinates;
  }

  public int rankAt(Communicator on, int[] coords) {
    on.entries(coords, dims.length, "coords");
    int found = 0;
    for (int dim = 0; dim < dims.length; dim++) {
      if (!periods[dim] && (coords[dim] < 0 || coords[dim] >= dims[dim])) {
        throw on.fail(
            ErrorClass.ERR_ARG,
            "coordinate "
                + coords[dim]
                + " is outside dimension "
                + dim
                + ", which has "
                + dims[dim]
                + " ranks and is not periodic");
      }
      found = found * dims[dim] + Math.floorMod(coords[dim], dims[dim]);
    }
    return found;
  }

  /** The rank so far ahead along a dimension, or {@link Constants#PROC_NULL}. */
  public int shift(Communicator on, int direction, long displacement) {
    if (direction < 0 || direction >= dims.length) {
      throw on.fail(
          ErrorClass.ERR_DIMS,
          "there is no dimension " + direction + " in a grid of " + dims.length);
    }
    return shifted(direction, displacement);
  }

  /** The slice through this rank along the dimensions that remain. */
  public Communicator sub(Communicator on, boolean[] remain) {
    String call = "MPI_Cart_sub";
    try (var _ = on.engine.begin(call)) {
      AllOrNone.check(
          on,
          call,
          () ->
              on.checkLength(on.required(remain, "remainDims").length, dims.length, "remainDims"));
      int[] kept = IntStream.range(0, dims.length).filter(dim -> remain[dim]).toArray();
      int[] own = coordinates(rank);
      boolean[] keptPeriods = new boolean[kept.length];
      int[] members = {rank};
      for (int i = 0; i < kept.length; i++) {
        int dim = kept[i];
        keptPeriods[i] = periods[dim];
        members =
            Arrays.stream(members)
                .flatMap(
                    member ->
                        IntStream.range(0, dims[dim])
                            .map(at -> member + (at - own[dim]) * stride(dim)))
                .toArray();
      }
      RankMap slice = RankMap.of(Arrays.stream(members).map(on.channel.local()::process).toArray());
      Communicator made = requireNonNull(Derivations.create(on, call, slice));
      made.setTopology(
          new CartesianTopology(
              Arrays.stream(kept).map(dim -> dims[dim]).toArray(), keptPeriods, made.rank()));
      return made;
    }
  }

  private int shifted(int dim, long displacement) {
    int own = rank / stride(dim) % dims[dim];
    long moved = own + displacement;
    if (!periods[dim] && (moved < 0 || moved >= dims[dim])) {
      return Constants.PROC_NULL;
    }
    return rank + (Math.floorMod(moved, dims[dim]) - own) * stride(dim);
  }

  private int stride(int dim) {
    int ranks = 1;
    for (int later = dim + 1; later < dims.length; later++) {
      ranks *= dims[later];
    }
    return ranks;
  }

  /** Fills the zeros of {@code dims} with descending factors, the largest as small as can be. */
  public static void balance(int nodes, int[] dims) {
    int rest = nodes;
    for (int extent : Errors.required(dims, "dims")) {
      rest = extent < 0 || (extent > 0 && rest % extent != 0) ? 0 : rest / Math.max(extent, 1);
    }
    int[] open = IntStream.range(0, dims.length).filter(dim -> dims[dim] == 0).toArray();
    int[] factors = new int[open.length];
    if (rest <= 0 || !factor(rest, rest, factors, 0)) {
      throw Errors.raise(
          ErrorClass.ERR_DIMS,
          "no grid of " + nodes + " ranks has the dimensions " + Arrays.toString(dims));
    }
    for (int i = 0; i < open.length; i++) {
      dims[open[i]] = factors[i];
    }
  }

  private static boolean factor(int product, int largest, int[] factors, int from) {
    int places = factors.length - from;
    if (places == 0) {
      return product == 1;
    }
    int least = Math.max(1, (int) Math.pow(product, 1.0 / places));
    for (long candidate = least; candidate <= Math.min(largest, product); candidate++) {
      factors[from] = (int) candidate;
      if (product % candidate == 0
          && factor(product / factors[from], factors[from], factors, from + 1)) {
        return true;
      }
    }
    return false;
  }
}
