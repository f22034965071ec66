package io.jfabric;

import java.util.ArrayList;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;

/** Finds the implementations of a service. */
final class Services {
  private Services() {}

  /**
   * Those that {@link ServiceLoader} lists, and those of jfabric's own that are present but not
   * listed. Plain shading keeps one service file of each name, and a rank that lost its launcher's
   * entry that way would run as a job of one without a word.
   */
  static <S> List<S> load(Class<S> service, String... ownClasses) {
    ClassLoader loader = Services.class.getClassLoader();
    List<S> found = new ArrayList<>();
    ServiceLoader.load(service, loader).forEach(found::add);
    for (String name : ownClasses) {
      if (found.stream().noneMatch(listed -> listed.getClass().getName().equals(name))) {
        try {
          found.add(service.cast(Class.forName(name, true, loader).getConstructor().newInstance()));
        } catch (ClassNotFoundException _) {
          // Its module is not among the application's dependencies.
        } catch (ReflectiveOperationException e) {
          throw new ServiceConfigurationError("cannot make a " + name, e);
        }
      }
    }
    return found;
  }
}
