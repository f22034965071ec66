package io.jfabric.tools.profile;

import io.jfabric.tools.watch.Site;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the user's line that called the library, and reads no more of a stack than that. */
public final class Callers {
  /** The name of a call that no library has entered, which its stack must give. */
  static final String UNNAMED = "";

  private static final StackWalker WALKER = StackWalker.getInstance(Set.of(), 12);

  record Caller(String call, StackTraceElement frame) {}

  private final Predicate<StackTraceElement> isUsers;
  private final Map<String, Boolean> usersClasses = new ConcurrentHashMap<>();

  /** The test must depend on a frame's class alone. */
  public Callers(Predicate<StackTraceElement> isUsers) {
    this.isUsers = isUsers;
  }

  /** Null on a thread of the library's own. */
  @Nullable Caller of(String call) {
    return WALKER.<@Nullable Caller>walk(frames -> search(call, frames.iterator()));
  }

  /** The same for another thread. */
  @Nullable Caller of(String call, Thread thread) {
    List<StackTraceElement> stack = List.of(thread.getStackTrace());
    return stack.stream()
        .filter(isUsers)
        .findFirst()
        .map(
            frame ->
                new Caller(call.equals(UNNAMED) ? Site.of(stack, isUsers).call() : call, frame))
        .orElse(null);
  }

  private @Nullable Caller search(String call, Iterator<StackWalker.StackFrame> frames) {
    StackWalker.StackFrame called = frames.next();
    while (frames.hasNext()) {
      StackWalker.StackFrame frame = frames.next();
      if (usersClasses.computeIfAbsent(frame.getClassName(), this::isUsersClass)) {
        return new Caller(
            call.equals(UNNAMED) ? Site.callOf(called.toStackTraceElement()) : call,
            frame.toStackTraceElement());
      }
      called = frame;
    }
    return null;
  }

  private boolean isUsersClass(String name) {
    return isUsers.test(new StackTraceElement(name, "", null, -1));
  }
}
