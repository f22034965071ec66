package io.jfabric.launch;

import java.lang.module.ModuleFinder;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The JVM options that give a program more of the JDK, such as its Vector API. */
public final class JdkAccess {
  static final String PREVIEW = "--enable-preview";

  private static final String ADD_MODULES = "--add-modules";
  private static final Set<String> WITH_VALUE = Set.of(ADD_MODULES, "--add-exports", "--add-opens");

  private JdkAccess() {}

  /**
   * Those among the options, for a compiler or another JVM. That has the program on its class path,
   * and so knows no modules but the JDK's.
   */
  public static List<String> among(List<String> jvmOptions) {
    List<String> found = new ArrayList<>();
    for (int at = 0; at < jvmOptions.size(); at++) {
      String[] parts = jvmOptions.get(at).split("=", 2);
      if (parts[0].equals(PREVIEW)) {
        found.add(PREVIEW);
      } else if (WITH_VALUE.contains(parts[0]) && parts.length == 2) {
        add(parts[0], parts[1], found);
      } else if (WITH_VALUE.contains(parts[0]) && at + 1 < jvmOptions.size()) {
        add(parts[0], jvmOptions.get(at + 1), found);
      }
    }
    return found;
  }

  private static void add(String option, String value, List<String> found) {
    if (option.equals(ADD_MODULES)) {
      for (String module : value.split(",", -1)) {
        if (isInJdk(module)) {
          found.add(option + "=" + module);
        }
      }
    } else if (isInJdk(value.replaceFirst("/.*", ""))) {
      found.add(option + "=" + value.replaceFirst("=.*", "=ALL-UNNAMED"));
    }
  }

  private static boolean isInJdk(String module) {
    return ModuleFinder.ofSystem().find(module).isPresent();
  }
}
