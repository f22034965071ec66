package io.jfabric.launch;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Starts a class as {@code java} does: its main method may be static or not, and may take no
 * arguments.
 */
public final class MainMethod {
  private final Class<?> type;
  private final Method method;

  private MainMethod(Class<?> type, Method method) {
    this.type = type;
    this.method = method;
  }

  /** Throws {@link IllegalArgumentException} if the class has none. */
  public static MainMethod of(Class<?> type) {
    List<Method> methods = new ArrayList<>();
    for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
      methods.addAll(List.of(owner.getDeclaredMethods()));
    }
    methods.addAll(List.of(type.getMethods()));
    return Stream.<List<Class<?>>>of(List.of(String[].class), List.of())
        .flatMap(parameters -> methods.stream().filter(method -> isMain(method, parameters)))
        .findFirst()
        .map(method -> new MainMethod(type, method))
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "the class " + type.getName() + " has no main method"));
  }

  /** Throws {@link IllegalArgumentException} if the class cannot be loaded, or has none. */
  public static MainMethod load(String className, ClassLoader loader) {
    try {
      return of(Class.forName(className, false, loader));
    } catch (ClassNotFoundException | LinkageError e) {
      String advice = MpiApi.adviceOn(e).map(text -> "; " + text).orElse("");
      throw new IllegalArgumentException(
          "cannot load the class " + className + ": " + e + advice, e);
    }
  }

  /** Runs it as the calling rank. Throws what the program throws, with no reflection around it. */
  public void run(List<String> arguments) throws Throwable {
    try {
      invoke(MpiApi.ofThisJvm().mainArguments(arguments));
    } catch (LinkageError e) {
      MpiApi.adviceOn(e).ifPresent(advice -> System.err.println("fabric: " + advice));
      throw e;
    }
  }

  private void invoke(List<String> arguments) throws Throwable {
    method.setAccessible(true);
    MethodHandle main = MethodHandles.lookup().unreflect(method).asFixedArity();
    if (!Modifier.isStatic(method.getModifiers())) {
      var constructor = type.getDeclaredConstructor();
      constructor.setAccessible(true);
      main = main.bindTo(MethodHandles.lookup().unreflectConstructor(constructor).invoke());
    }
    if (method.getParameterCount() == 0) {
      main.invokeExact();
    } else {
      main.invokeExact(arguments.toArray(String[]::new));
    }
  }

  private static boolean isMain(Method method, List<Class<?>> parameters) {
    return method.getName().equals("main")
        && method.getReturnType() == void.class
        && !Modifier.isPrivate(method.getModifiers())
        && List.of(method.getParameterTypes()).equals(parameters);
  }
}
