package io.jfabric.testkit;

import static java.util.Objects.requireNonNull;

import io.jfabric.Job;
import io.jfabric.sim.Simulation;
import java.io.File;
import java.io.Serializable;
import java.lang.annotation.Annotation;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;

/**
 * What each rank does for a test, by names, so that it holds in any loader and process.
 *
 * @param classes the test's class, after those that it is nested in
 * @param arguments what JUnit has resolved for each method, by the method's signature
 * @param folders the values of the {@link TempDir} fields, which the ranks share
 */
record TestPlan(
    List<String> classes,
    List<Call> before,
    Call test,
    List<Call> after,
    Map<String, List<@Nullable Object>> arguments,
    Map<String, String> folders)
    implements Serializable {

  /** A method, and the index of the instance to call it on. */
  record Call(int instance, String owner, String signature) implements Serializable {
    Call(int instance, Method method) {
      this(instance, method.getDeclaringClass().getName(), method.toString());
    }
  }

  static TestPlan of(ExtensionContext context, Map<String, List<@Nullable Object>> arguments)
      throws IllegalAccessException {
    List<Object> instances = context.getRequiredTestInstances().getAllInstances();
    List<Class<?>> types = instances.stream().<Class<?>>map(Object::getClass).toList();
    Map<String, String> folders = new HashMap<>();
    for (Object instance : instances) {
      for (Field field : folderFields(instance.getClass())) {
        folders.put(field.toString(), String.valueOf(field.get(instance)));
      }
    }
    return new TestPlan(
        types.stream().map(Class::getName).toList(),
        Stream.concat(calls(types, BeforeAll.class, true), calls(types, BeforeEach.class, true))
            .toList(),
        new Call(types.size() - 1, context.getRequiredTestMethod()),
        Stream.concat(calls(types, AfterEach.class, false), calls(types, AfterAll.class, false))
            .toList(),
        arguments,
        folders);
  }

  /** Only folders and plain values can go to another process. */
  TestPlan portable() {
    Map<String, List<@Nullable Object>> portable = new HashMap<>();
    arguments.forEach(
        (method, values) -> {
          List<@Nullable Object> kept = new ArrayList<>();
          values.forEach(
              value ->
                  kept.add(
                      value instanceof Path path
                          ? path.toFile()
                          : value instanceof Serializable ? value : null));
          portable.put(method, kept);
        });
    return new TestPlan(classes, before, test, after, portable, folders);
  }

  /** A rank that throws ends the job at once: its clean-up might wait for ranks that never come. */
  void perform(ClassLoader loader) throws Throwable {
    try {
      List<Object> instances = new ArrayList<>();
      for (String name : classes) {
        instances.add(construct(loader.loadClass(name), instances));
      }
      for (Call call : Stream.of(before, List.of(test), after).flatMap(List::stream).toList()) {
        Method method =
            Stream.of(loader.loadClass(call.owner).getDeclaredMethods())
                .filter(each -> each.toString().equals(call.signature))
                .findFirst()
                .orElseThrow();
        method.setAccessible(true);
        method.invoke(instances.get(call.instance), argumentsOf(method, instances));
      }
    } catch (InvocationTargetException e) {
      throw requireNonNull(e.getCause());
    }
  }

  private Object construct(Class<?> type, List<Object> enclosing)
      throws ReflectiveOperationException {
    Constructor<?> constructor =
        Stream.of(type.getDeclaredConstructors())
            .filter(each -> !each.isSynthetic())
            .findFirst()
            .orElseThrow();
    constructor.setAccessible(true);
    Object instance = constructor.newInstance(argumentsOf(constructor, enclosing));
    if (!folders.isEmpty()) {
      for (Field field : folderFields(type)) {
        Path folder = Path.of(requireNonNull(folders.get(field.toString())));
        field.set(instance, field.getType() == File.class ? folder.toFile() : folder);
      }
    }
    return instance;
  }

  private @Nullable Object[] argumentsOf(Executable method, List<Object> instances) {
    Class<?>[] types = method.getParameterTypes();
    List<@Nullable Object> resolved = arguments.getOrDefault(method.toString(), List.of());
    @Nullable Object[] values = new Object[types.length];
    for (int i = 0; i < types.length; i++) {
      Object value = i < resolved.size() ? resolved.get(i) : null;
      values[i] =
          value instanceof File folder && types[i] == Path.class
              ? folder.toPath()
              : value != null ? value : standIn(types[i], method, instances);
    }
    return values;
  }

  /** The rank's own, or else a value of that type which JUnit gave to another method. */
  private Object standIn(Class<?> type, Executable method, List<Object> instances) {
    if (type == Job.class) {
      return Job.current();
    }
    return Stream.<Collection<? extends @Nullable Object>>concat(
            Stream.of(Simulation.current().stream().toList(), instances),
            arguments.values().stream())
        .flatMap(
            values -> values.stream().filter(type::isInstance).<Object>map(Objects::requireNonNull))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "a rank has no %s to pass to %s: take a Job, a @TempDir, or on gni-sim a Simulation"
                        .formatted(type.getSimpleName(), method.getName())));
  }

  private static Stream<Call> calls(
      List<Class<?>> types, Class<? extends Annotation> annotation, boolean outerFirst) {
    var order = outerFirst ? HierarchyTraversalMode.TOP_DOWN : HierarchyTraversalMode.BOTTOM_UP;
    return IntStream.range(0, types.size())
        .mapToObj(step -> outerFirst ? step : types.size() - 1 - step)
        .flatMap(
            index ->
                AnnotationSupport.findAnnotatedMethods(types.get(index), annotation, order).stream()
                    .map(method -> new Call(index, method)));
  }

  private static List<Field> folderFields(Class<?> type) {
    List<Field> fields = AnnotationSupport.findAnnotatedFields(type, TempDir.class);
    fields.forEach(field -> field.setAccessible(true));
    return fields;
  }
}
