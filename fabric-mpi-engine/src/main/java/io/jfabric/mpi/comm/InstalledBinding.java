package io.jfabric.mpi.comm;

import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Searches the class path once, however many ranks the JVM has. */
final class InstalledBinding {
  private static volatile @Nullable Binding known;

  private InstalledBinding() {}

  static Binding get() {
    Binding binding = known;
    if (binding == null) {
      binding = search();
      known = binding;
    }
    return binding;
  }

  private static Binding search() {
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
