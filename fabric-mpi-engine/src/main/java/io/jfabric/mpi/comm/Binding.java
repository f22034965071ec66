package io.jfabric.mpi.comm;

import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** What the engine needs of the API above it, which provides this as a service. */
public interface Binding {
  /** The exception that the API throws for an error. */
  Exception exceptionOf(MpiError error);

  /** The error behind one of the API's exceptions; null for any other. */
  @Nullable MpiError errorOf(Exception exception);

  /**
   * The binding on the class path or the module path.
   *
   * @throws IllegalStateException unless there is exactly one
   */
  static Binding installed() {
    List<Binding> found = new ArrayList<>();
    ServiceLoader.load(Binding.class, Binding.class.getClassLoader()).forEach(found::add);
    // Under "fabric run --api mpj", fabric-mpj comes before the command's own fabric-mpi on
    // purpose.
    if (found.isEmpty() || (found.size() > 1 && System.getProperty("fabric.rank.api") == null)) {
      throw new IllegalStateException(
          found.isEmpty()
              ? "found no "
                  + Binding.class.getName()
                  + "; a merged jar must keep the files in META-INF/services"
              : "the class path has both fabric-mpi and fabric-mpj, which each have a package mpi; keep the one that the program is written for, or give the fabric command --api mpj");
    }
    return found.getFirst();
  }
}
