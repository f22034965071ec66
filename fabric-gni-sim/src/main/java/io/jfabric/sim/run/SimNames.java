package io.jfabric.sim.run;

import io.jfabric.spawn.NameService;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The names that the ranks of one run have published. They take no time to reach the others. */
final class SimNames implements NameService {
  private final World world;
  private final Map<String, String> ports = new HashMap<>(0);

  SimNames(World world) {
    this.world = world;
  }

  @Override
  public boolean publish(String service, String port) {
    return world.read(
        () -> {
          world.engine.noteActivity();
          return ports.putIfAbsent(service, port) == null;
        });
  }

  @Override
  public boolean unpublish(String service, String port) {
    return world.read(() -> ports.remove(service, port));
  }

  @Override
  public @Nullable String lookUp(String service) {
    return world.read(() -> ports.get(service));
  }

  @Override
  public String toString() {
    return "this simulation";
  }
}
