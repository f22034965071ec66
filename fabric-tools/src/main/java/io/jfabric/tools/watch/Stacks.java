package io.jfabric.tools.watch;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Cuts the frames that started a rank off its stack traces. */
public final class Stacks {
  private Stacks() {}

  public static List<StackTraceElement> trimmed(
      List<StackTraceElement> stack, Predicate<StackTraceElement> isUsers) {
    List<StackTraceElement> kept =
        stack.reversed().stream().dropWhile(isUsers.negate()).toList().reversed();
    return kept.isEmpty() ? stack : kept;
  }

  /** Trims what was thrown, and its causes. */
  public static void trim(Throwable thrown, Predicate<StackTraceElement> isUsers) {
    Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Throwable each = thrown; each != null && seen.add(each); each = each.getCause()) {
      each.setStackTrace(
          trimmed(List.of(each.getStackTrace()), isUsers).toArray(StackTraceElement[]::new));
    }
  }
}
