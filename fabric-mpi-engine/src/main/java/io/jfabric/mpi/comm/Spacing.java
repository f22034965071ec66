package io.jfabric.mpi.comm;

import static java.util.Objects.requireNonNull;

import io.jfabric.mpi.data.TypeMap;
import org.jspecify.annotations.Nullable;

/** Where the blocks of a v or w collective lie in their buffer. */
public final class Spacing {
  private final int @Nullable [] counts;
  private final int @Nullable [] displacements;
  private final @Nullable DatatypeState type;
  private final DatatypeState @Nullable [] types;

  /** Blocks of one type, displaced by its extents. */
  public Spacing(
      int @Nullable [] counts, int @Nullable [] displacements, @Nullable DatatypeState type) {
    this.counts = counts;
    this.displacements = displacements;
    this.type = type;
    types = null;
  }

  /** Blocks with a type each, displaced by bytes. */
  public Spacing(int[] counts, int[] displacements, DatatypeState @Nullable [] types) {
    this.counts = counts;
    this.displacements = displacements;
    this.types = types;
    type = null;
  }

  public void check(ErrorScope scope, int blocks) {
    scope.entries(counts, blocks, "the array of counts");
    scope.entries(displacements, blocks, "the array of displacements");
    if (types != null) {
      scope.checkLength(types.length, blocks, "the array of types");
    }
  }

  public int count(int block) {
    return requireNonNull(counts)[block];
  }

  public TypeMap layout(ErrorScope scope, int block) {
    if (types == null) {
      return scope.layout(type);
    }
    return count(block) == 0 ? TypeMap.BYTE : scope.layout(types[block]);
  }

  public long base(int block, TypeMap layout) {
    return requireNonNull(displacements)[block] * (types == null ? layout.extent() : 1);
  }
}
