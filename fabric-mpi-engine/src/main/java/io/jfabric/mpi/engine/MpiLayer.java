package io.jfabric.mpi.engine;

import io.jfabric.Layer;

/** What the tools are told of MPI's tags and calls. */
final class MpiLayer implements Layer {
  private final TagFormat tags;
  private volatile boolean confined = true;

  MpiLayer(TagFormat tags) {
    this.tags = tags;
  }

  /** From now on, a process outside the job may end a wait. */
  void open() {
    confined = false;
  }

  @Override
  public Origin originOf(long tag) {
    Traffic traffic = tags.trafficOf(tag);
    if (traffic == Traffic.COLLECTIVE) {
      return Origin.COLLECTIVE;
    }
    return traffic == Traffic.USER && tags.contextOf(tag) != ContextIds.OBJECT_BODIES
        ? Origin.PROGRAM
        : Origin.LIBRARY;
  }

  @Override
  public String describeTag(long tag) {
    return tags.describe(tag);
  }

  @Override
  public boolean isConfinedToJob() {
    return confined;
  }

  @Override
  public Throwable callStack() {
    return CallStack.current();
  }
}
