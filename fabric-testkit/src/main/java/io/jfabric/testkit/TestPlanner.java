package io.jfabric.testkit;

import static org.junit.platform.commons.support.AnnotationSupport.findAnnotatedMethods;
import static org.junit.platform.commons.support.AnnotationSupport.findAnnotation;
import static org.junit.platform.commons.support.AnnotationSupport.isAnnotated;

import io.jfabric.testkit.TestPlan.When;
import java.io.IOException;
import java.lang.annotation.Annotation;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.TestReporter;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ModifierSupport;
import org.junit.platform.commons.support.ReflectionSupport;

/**
 * Learns what JUnit and its extensions give a test, and makes the plan by which ranks get the same.
 */
final class TestPlanner {
  // By name, since a project may have a JUnit from before parameterized classes.
  private static final String PARAMS = "org.junit.jupiter.params.";

  private final List<Class<?>> sharedTypes;
  private final Map<Executable, List<@Nullable Object>> resolved = new LinkedHashMap<>();
  private final IdentityHashMap<Object, Map<Field, @Nullable Object>> fieldsAsConstructed =
      new IdentityHashMap<>();
  private final List<TestPlan.Step> steps = new ArrayList<>();
  private final RunFolders folders = new RunFolders();

  TestPlanner(List<Class<?>> sharedTypes) {
    this.sharedTypes = sharedTypes;
  }

  RunFolders folders() {
    return folders;
  }

  void noteArguments(ReflectiveInvocationContext<?> call) {
    resolved.put(call.getExecutable(), new ArrayList<>(call.getArguments()));
  }

  /** A field that changes from now on has been injected. */
  void noteConstructed(Object instance) throws IllegalAccessException {
    Map<Field, @Nullable Object> values = new HashMap<>();
    for (Field field : fieldsOf(instance.getClass())) {
      if (!ModifierSupport.isStatic(field)) {
        values.put(field, field.get(instance));
      }
    }
    fieldsAsConstructed.put(instance, values);
  }

  TestPlan plan(ExtensionContext context) throws IOException, ReflectiveOperationException {
    List<Object> instances = context.getRequiredTestInstances().getAllInstances();
    Method builtIns =
        TestPlanner.class.getDeclaredMethod("builtIns", TestInfo.class, TestReporter.class);
    resolved.put(
        builtIns, new ArrayList<>((List<?>) context.getExecutableInvoker().invoke(builtIns)));
    for (int index = 0; index < instances.size(); index++) {
      Object instance = instances.get(index);
      Class<?> type = instance.getClass();
      steps.add(
          new TestPlan.Construct(
              type.getName(), argumentsOf(TestPlan.constructorOf(type), List.of())));
      inject(index, instance, false);
    }
    for (int index = 0; index < instances.size(); index++) {
      call(index, instances.get(index), BeforeAll.class, HierarchyTraversalMode.TOP_DOWN);
      inject(index, instances.get(index), true);
      callAroundInvocation(index, instances.get(index), "Before", HierarchyTraversalMode.TOP_DOWN);
    }
    for (int index = 0; index < instances.size(); index++) {
      call(index, instances.get(index), BeforeEach.class, HierarchyTraversalMode.TOP_DOWN);
    }
    call(instances.size() - 1, context.getRequiredTestMethod(), List.of());
    for (int index = instances.size() - 1; index >= 0; index--) {
      call(index, instances.get(index), AfterEach.class, HierarchyTraversalMode.BOTTOM_UP);
    }
    for (int index = instances.size() - 1; index >= 0; index--) {
      callAroundInvocation(index, instances.get(index), "After", HierarchyTraversalMode.BOTTOM_UP);
      call(index, instances.get(index), AfterAll.class, HierarchyTraversalMode.BOTTOM_UP);
    }
    return new TestPlan(List.copyOf(steps));
  }

  /** JUnit resolves these for a method that it has not called yet. */
  static List<Object> builtIns(TestInfo info, TestReporter reporter) {
    return List.of(info, reporter);
  }

  /**
   * A static field, or one of an instance that serves a whole class, may have been set by a {@code
   * BeforeAll} method and not by an extension. It must be injected only if the rank's own call of
   * that method leaves it unset.
   */
  private void inject(int index, Object instance, boolean afterBeforeAll)
      throws IOException, IllegalAccessException {
    Map<Field, @Nullable Object> constructed = fieldsAsConstructed.getOrDefault(instance, Map.of());
    for (Field field : fieldsOf(instance.getClass())) {
      Object value = field.get(instance);
      When when = whenToInject(field, value, constructed, afterBeforeAll);
      if (when != null) {
        Argument argument =
            isAnnotated(field, TempDir.class)
                ? folders.add(ModifierSupport.isStatic(field) ? null : value)
                : new InjectedValue("the field " + field.getName(), value, this::isShared);
        steps.add(
            new TestPlan.Inject(
                index, field.getDeclaringClass().getName(), field.getName(), argument, when));
      }
    }
  }

  private static @Nullable When whenToInject(
      Field field,
      @Nullable Object value,
      Map<Field, @Nullable Object> constructed,
      boolean afterBeforeAll) {
    boolean annotated = field.getDeclaredAnnotations().length > 0;
    if (ModifierSupport.isFinal(field) || (ModifierSupport.isStatic(field) && !annotated)) {
      return null;
    }
    if (isAnnotated(field, TempDir.class) || parameterIndexOf(field) >= 0) {
      return afterBeforeAll ? null : When.ALWAYS;
    }
    if (constructed.containsKey(field)) {
      return !afterBeforeAll && differ(field, constructed.get(field), value) ? When.ALWAYS : null;
    }
    if (TestPlan.isUnset(field, value)) {
      return null;
    }
    return afterBeforeAll ? When.IF_UNSET : annotated ? When.IF_UNSET_AND_POSSIBLE : null;
  }

  @SuppressWarnings("ReferenceEquality") // An equal object was injected all the same.
  private static boolean differ(Field field, @Nullable Object before, @Nullable Object now) {
    return field.getType().isPrimitive() ? !Objects.equals(before, now) : before != now;
  }

  private void call(
      int index,
      Object instance,
      Class<? extends Annotation> annotation,
      HierarchyTraversalMode order)
      throws IOException {
    for (Method method : findAnnotatedMethods(instance.getClass(), annotation, order)) {
      call(index, method, List.of());
    }
  }

  private void callAroundInvocation(
      int index, Object instance, String when, HierarchyTraversalMode order)
      throws IOException, IllegalAccessException {
    Class<? extends Annotation> annotation =
        paramsAnnotation(when + "ParameterizedClassInvocation");
    if (annotation != null) {
      for (Method method : findAnnotatedMethods(instance.getClass(), annotation, order)) {
        call(index, method, classParametersOf(instance));
      }
    }
  }

  private void call(int index, Method method, List<@Nullable Object> leading) throws IOException {
    steps.add(
        new TestPlan.Call(
            index,
            method.getDeclaringClass().getName(),
            method.toString(),
            argumentsOf(method, leading)));
  }

  /** The arguments of a parameterized class, from its fields or else from its constructor. */
  private List<@Nullable Object> classParametersOf(Object instance) throws IllegalAccessException {
    SortedMap<Integer, @Nullable Object> values = new TreeMap<>();
    for (Field field : fieldsOf(instance.getClass())) {
      if (parameterIndexOf(field) >= 0) {
        values.put(parameterIndexOf(field), field.get(instance));
      }
    }
    if (!values.isEmpty()) {
      return new ArrayList<>(values.values());
    }
    Constructor<?> constructor = TestPlan.constructorOf(instance.getClass());
    List<@Nullable Object> all = resolved.getOrDefault(constructor, List.of());
    return all.subList(Math.min(all.size(), firstOwnParameterOf(constructor)), all.size());
  }

  private List<Argument> argumentsOf(Executable executable, List<@Nullable Object> leading)
      throws IOException {
    List<@Nullable Object> given = resolved.get(executable);
    Parameter[] parameters = executable.getParameters();
    List<Argument> arguments = new ArrayList<>();
    for (int i = firstOwnParameterOf(executable); i < parameters.length; i++) {
      Class<?> type = parameters[i].getType();
      String destination = "parameter " + (i + 1) + " of " + executable.getName();
      if (Argument.isRanksOwn(type)) {
        arguments.add(new Argument.RanksOwn());
      } else if (isAnnotated(parameters[i], TempDir.class)) {
        arguments.add(folders.add(given == null ? null : given.get(i)));
      } else if (given == null && i < leading.size()) {
        arguments.add(new InjectedValue(destination, leading.get(i), this::isShared));
      } else {
        // What a resolver gives a method is often a handle on the extension's own state.
        Predicate<Object> isShared = executable instanceof Method ? _ -> true : this::isShared;
        arguments.add(
            new InjectedValue(
                destination, given == null ? standIn(type, executable) : given.get(i), isShared));
      }
    }
    return arguments;
  }

  /** For a call that JUnit makes before or after the test: a value that it gave to another. */
  private Object standIn(Class<?> type, Executable executable) {
    for (List<@Nullable Object> values : resolved.values()) {
      for (Object value : values) {
        if (value != null && type.isInstance(value)) {
          return value;
        }
      }
    }
    throw new ExtensionConfigurationException(
        "a rank has no %s to pass to %s: take it in a @BeforeEach method or in the test too"
            .formatted(type.getSimpleName(), executable.getName()));
  }

  private boolean isShared(Object value) {
    return sharedTypes.stream().anyMatch(type -> type.isInstance(value));
  }

  private static int firstOwnParameterOf(Executable executable) {
    Class<?> owner = executable.getDeclaringClass();
    return executable instanceof Constructor
            && owner.isMemberClass()
            && !ModifierSupport.isStatic(owner)
        ? 1
        : 0;
  }

  /**
   * The index in a field's {@code Parameter} annotation, 0 if that gives none, and -1 without one.
   */
  private static int parameterIndexOf(Field field) {
    Class<? extends Annotation> type = paramsAnnotation("Parameter");
    Annotation parameter = type == null ? null : findAnnotation(field, type).orElse(null);
    if (type == null || parameter == null) {
      return -1;
    }
    return Math.max(
        0,
        (Integer)
            ReflectionSupport.invokeMethod(
                ReflectionSupport.findMethod(type, "value").orElseThrow(), parameter));
  }

  private static @Nullable Class<? extends Annotation> paramsAnnotation(String name) {
    return ReflectionSupport.tryToLoadClass(PARAMS + name)
        .toOptional()
        .map(type -> type.asSubclass(Annotation.class))
        .orElse(null);
  }

  private static List<Field> fieldsOf(Class<?> type) {
    return ReflectionSupport.findFields(
        type,
        field -> !field.isSynthetic() && field.trySetAccessible(),
        HierarchyTraversalMode.TOP_DOWN);
  }
}
