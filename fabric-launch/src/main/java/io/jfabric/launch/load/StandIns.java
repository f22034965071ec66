package io.jfabric.launch.load;

import java.lang.constant.ClassDesc;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The JDK's methods that a rank's classes must not call, and the static ones that they do. */
final class StandIns {
  static final ClassDesc CALLS = ClassDesc.of(RankCalls.class.getName());
  static final ClassDesc CLOCKS = ClassDesc.of(RankClocks.class.getName());
  static final ClassDesc TIMERS = ClassDesc.of(RankTimers.class.getName());
  static final String THREAD = "java/lang/Thread";
  static final String DATE = "java/util/Date";
  static final String CALENDAR = "java/util/GregorianCalendar";
  private static final String LOADER = "java/lang/ClassLoader";

  record StandIn(ClassDesc owner, String name) {}

  private final Map<String, Map<String, StandIn>> byOwnerAndName = new HashMap<>();
  private final boolean simulated;

  StandIns(boolean simulated) {
    this.simulated = simulated;
    add(CALLS, "java/lang/System", "exit", "setIn", "setOut", "setErr");
    add(
        CALLS,
        LOADER,
        "getSystemClassLoader",
        "getSystemResource",
        "getSystemResources",
        "getSystemResourceAsStream");
    add(CALLS, "java/lang/Runtime", "exit", "halt", "addShutdownHook", "removeShutdownHook");
    add(CALLS, THREAD, "sleep");
    add(CALLS, "java/util/concurrent/TimeUnit", "sleep");
    add(
        TIMERS,
        "java/util/concurrent/CompletableFuture",
        "orTimeout",
        "completeOnTimeout",
        "delayedExecutor");
    if (simulated) {
      add(CALLS, THREAD, "ofPlatform");
      add(THREAD, "<init>", new StandIn(CALLS, "newThread"));
      add(DATE, "<init>", new StandIn(CLOCKS, "newDate"));
      add(CALENDAR, "<init>", new StandIn(CLOCKS, "newCalendar"));
      add(CLOCKS, CALENDAR, "getInstance");
      add(CLOCKS, "java/util/Calendar", "getInstance");
      add(CLOCKS, "java/lang/System", "nanoTime", "currentTimeMillis");
      add(CLOCKS, "java/time/Clock", "system", "systemUTC", "systemDefaultZone");
      add(CLOCKS, "java/time/Clock", "tickMillis", "tickSeconds", "tickMinutes");
      add(CLOCKS, "java/time/InstantSource", "system");
      for (String type :
          List.of(
              "Instant",
              "LocalDate",
              "LocalTime",
              "LocalDateTime",
              "MonthDay",
              "Year",
              "YearMonth",
              "OffsetTime",
              "OffsetDateTime",
              "ZonedDateTime")) {
        add("java/time/".concat(type), "now", new StandIn(CLOCKS, "now".concat(type)));
      }
    }
  }

  private void add(ClassDesc standIns, String owner, String... names) {
    for (String name : names) {
      add(owner, name, new StandIn(standIns, name));
    }
  }

  private void add(String owner, String name, StandIn standIn) {
    byOwnerAndName.computeIfAbsent(owner, _ -> new HashMap<>()).put(name, standIn);
  }

  /** Far cheaper than parsing, which a JVM's first use makes slow. */
  boolean mayBeNamedIn(byte[] classFile) {
    String text = new String(classFile, StandardCharsets.ISO_8859_1);
    for (var owner : byOwnerAndName.entrySet()) {
      if (text.contains(owner.getKey())) {
        for (String name : owner.getValue().keySet()) {
          if (text.contains(name)) {
            return true;
          }
        }
      }
    }
    return false;
  }

  /** The method that is given the new object, if the call is of a constructor that needs one. */
  @Nullable StandIn afterConstructor(String owner, String name, String descriptor) {
    if (!simulated || !name.equals("<init>")) {
      return null;
    } else if (owner.equals(THREAD)) {
      return new StandIn(CALLS, "made");
    }
    return owner.equals(CALENDAR) && find(owner, name, descriptor) != null
        ? new StandIn(CLOCKS, "made")
        : null;
  }

  /** The names and the descriptor are as a class file has them. */
  @Nullable StandIn find(String owner, String name, String descriptor) {
    boolean overloadHasOne =
        switch (name) {
          case "now" -> !descriptor.startsWith("(Ljava/time/Clock;");
          case "<init>" ->
              owner.equals(THREAD)
                  ? descriptor.matches("\\(Ljava/lang/Runnable;(Ljava/lang/String;)?\\)V")
                  : owner.equals(CALENDAR)
                      ? !descriptor.startsWith("(I")
                      : descriptor.equals("()V");
          default -> true;
        };
    return overloadHasOne ? byOwnerAndName.getOrDefault(owner, Map.of()).get(name) : null;
  }
}
