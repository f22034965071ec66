package io.jfabric.tools.watch;

import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A place in the user's code. Its line is looked up only when somebody asks. */
public final class Site {
  public static final Site UNKNOWN = new Site(List::of, _ -> false);

  private static final Pattern SOURCE_LINE = Pattern.compile("\\([^():]+:\\d+\\)");
  private static final Pattern PLATFORM =
      Pattern.compile("(java|javax|jdk|sun|com\\.sun|org\\.slf4j|ch\\.qos\\.logback)\\.");
  private static final Pattern LIBRARY =
      Pattern.compile(
          "(mpi|io\\.jfabric)\\.[^.]+|io\\.jfabric\\.(core|internal|launch|log|mpi\\.[a-z]+|mpj|run|tools|transports)\\..*");

  /** Makes the one call that stands in no line of the program. */
  private static final String IMPLIED_FINALIZE = "io.jfabric.mpj.ImpliedFinalize";

  private final Supplier<List<StackTraceElement>> stack;
  private final Predicate<StackTraceElement> isUsers;

  private Site(Supplier<List<StackTraceElement>> stack, Predicate<StackTraceElement> isUsers) {
    this.stack = stack;
    this.isUsers = isUsers;
  }

  /** The innermost of the user's frames where something was thrown. */
  public static Site of(Throwable thrown, Predicate<StackTraceElement> isUsers) {
    return new Site(() -> List.of(thrown.getStackTrace()), isUsers);
  }

  public static Site of(List<StackTraceElement> stack, Predicate<StackTraceElement> isUsers) {
    return new Site(() -> stack, isUsers);
  }

  /** Where a thread is now, which need not be the one that this site was taken from. */
  public Site in(Thread thread) {
    return thread == Thread.currentThread() ? this : of(List.of(thread.getStackTrace()), isUsers);
  }

  /** What the user's code called there, such as {@code CompletionQueue.await}. */
  public String call() {
    return stack.get().stream()
        .takeWhile(isUsers.negate())
        .reduce((_, outer) -> outer)
        .map(Site::callOf)
        .orElse("its own code");
  }

  /** The name of a method as a program knows it, which is its interface's. */
  public static String callOf(StackTraceElement frame) {
    String type =
        frame.getClassName().replaceFirst(".*\\.(Core|(Sim|Launched)(?=Job)|Rank(?=Calls))?", "");
    return (type + "." + frame.getMethodName()).replace("Calls.sleep", "Thread.sleep");
  }

  /** Whether a frame is the user's, where no class loader of ours can tell. */
  public static boolean isUsersOnRealRank(StackTraceElement frame) {
    return !isLibrarys(frame) && !PLATFORM.matcher(frame.getClassName()).lookingAt();
  }

  public static boolean isLibrarys(StackTraceElement frame) {
    return LIBRARY.matcher(frame.getClassName()).matches();
  }

  /** In the form of a stack trace, which an IDE turns into a link. */
  @Override
  public String toString() {
    List<StackTraceElement> frames = stack.get();
    return frames.stream()
        .filter(isUsers)
        .findFirst()
        .map(Site::textOf)
        .orElseGet(
            () ->
                frames.stream().anyMatch(frame -> frame.getClassName().equals(IMPLIED_FINALIZE))
                    ? "the program's end, which it reached without that call"
                    : "an unknown place");
  }

  /** The source lines that a text names, sorted. */
  public static List<String> linesIn(String text) {
    return SOURCE_LINE.matcher(text).results().map(MatchResult::group).sorted().distinct().toList();
  }

  public static String textOf(StackTraceElement frame) {
    return new StackTraceElement(
            frame.getClassName(), frame.getMethodName(), frame.getFileName(), frame.getLineNumber())
        .toString();
  }
}
