package mpi;

import static java.util.Objects.requireNonNull;

import io.jfabric.mpi.data.TypeMap;
import org.jspecify.annotations.Nullable;

/** Where the blocks of a v or w collective lie in their buffer. */
final class Spacing {
  private final int @Nullable [] counts;
  private final int @Nullable [] displacements;
  private final @Nullable Datatype type;
  private final Datatype @Nullable [] types;

  /** Blocks of one type, displaced by its extents. */
  Spacing(int @Nullable [] counts, int @Nullable [] displacements, @Nullable Datatype type) {
    this.counts = counts;
    this.displacements = displacements;
    this.type = type;
    types = null;
  }

  /** Blocks with a type each, displaced by bytes. */
  Spacing(int[] counts, int[] displacements, Datatype[] types) {
    this.counts = counts;
    this.displacements = displacements;
    this.types = types;
    type = null;
  }

  void check(ErrorScope scope, int blocks) throws MPIException {
    scope.entries(counts, blocks, "the array of counts");
    scope.entries(displacements, blocks, "the array of displacements");
    if (types != null) {
      scope.checkLength(types.length, blocks, "the array of types");
    }
  }

  int count(int block) {
    return requireNonNull(counts)[block];
  }

  TypeMap layout(ErrorScope scope, int block) throws MPIException {
    if (types == null) {
      return scope.layout(type);
    }
    return count(block) == 0 ? TypeMap.BYTE : scope.layout(types[block]);
  }

  long base(int block, TypeMap layout) {
    return requireNonNull(displacements)[block] * (types == null ? layout.extent() : 1);
  }
}
