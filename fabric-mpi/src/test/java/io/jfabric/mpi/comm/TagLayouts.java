package io.jfabric.mpi.comm;

import io.jfabric.mpi.engine.TagLayout;

/** Lets tests choose the tag layout, which otherwise follows from the provider. */
public final class TagLayouts {
  private TagLayouts() {}

  /** Call it in each rank before {@code Init}. */
  public static void use(TagLayout layout) {
    Lifecycle.current().layout = layout;
  }
}
