package io.jfabric.launch.load;

import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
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
  private static final String LIBRARIES = "io.jfabric.launch.load.RankLibraries";
  private static final String DRIVERS = "io.jfabric.launch.load.RankDrivers";
  static final String THREAD = "java/lang/Thread";
  private static final String DATE = "java/util/Date";
  static final String CALENDAR = "java/util/GregorianCalendar";
  private static final String LOADER = "java/lang/ClassLoader";

  private static final String URL_LOADER = "java/net/URLClassLoader";
  private static final String SECURE_LOADER = "java/security/SecureClassLoader";
  private static final List<String> LOADERS = List.of(LOADER, SECURE_LOADER, URL_LOADER);

  record StandIn(ClassDesc owner, String name) {}

  /** What gives a call one more argument, and so makes it one of another overload. */
  record LastArgument(StandIn source, ClassDesc type) {}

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
    add(ClassDesc.of(LIBRARIES), "java/lang/System", "load", "loadLibrary");
    add(ClassDesc.of(LIBRARIES), "java/lang/Runtime", "load", "loadLibrary");
    add(
        ClassDesc.of(DRIVERS),
        "java/sql/DriverManager",
        "getConnection",
        "getDriver",
        "getDrivers",
        "drivers");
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

  /** Whether these stand-ins call methods that go by their caller's class loader. */
  static boolean isDefinedByEachRank(String className) {
    return className.equals(LIBRARIES) || className.equals(DRIVERS);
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
      if (hasConstant(text, owner.getKey())) {
        for (String name : owner.getValue().keySet()) {
          if (hasConstant(text, name)) {
            return true;
          }
        }
      }
    }
    for (String loader : LOADERS) {
      if (hasConstant(text, loader)) {
        return true;
      }
    }
    return false;
  }

  /** In the constant pool, a text follows its length. */
  private static boolean hasConstant(String classFile, String constant) {
    return classFile.contains(String.valueOf((char) constant.length()).concat(constant));
  }

  /** What the call leaves out, if the JDK would take that from the JVM. */
  @Nullable LastArgument lastArgument(String owner, String name, String descriptor) {
    if (owner.equals(DATE) && find(owner, name, descriptor) != null) {
      return new LastArgument(new StandIn(CLOCKS, "currentTimeMillis"), ConstantDescs.CD_long);
    }
    boolean namesNoParent =
        LOADERS.contains(owner)
            && (name.equals("<init>") || name.equals("newInstance"))
            && !descriptor.contains("Ljava/lang/ClassLoader;");
    return namesNoParent
        ? new LastArgument(
            new StandIn(CALLS, "getSystemClassLoader"), ClassDesc.ofInternalName(LOADER))
        : null;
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
