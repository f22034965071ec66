package io.jfabric.mpi.data;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** A packer's temporary arrays, one of each primitive. Not thread-safe. */
final class BlockArrays {
  private static final int PRIMITIVES = Element.DOUBLE.ordinal() + 1;

  private final @Nullable View[] arrays = new View[PRIMITIVES];

  /** An array of at least so many elements, of any content. */
  View of(Element primitive, int elements) {
    View known = arrays[primitive.ordinal()];
    if (known == null || known.byteSize() < elements * (long) primitive.packedBytes()) {
      known = requireNonNull(View.of(primitive.newArray(elements)));
      arrays[primitive.ordinal()] = known;
    }
    return known;
  }
}
