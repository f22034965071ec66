package io.jfabric.spawn;

/** A job that keeps its names and its children to itself, as a simulated one does. */
public interface Universe {
  NameService names();

  Spawner spawner();
}
