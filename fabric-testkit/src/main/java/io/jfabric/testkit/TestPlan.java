package io.jfabric.testkit;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What each rank does for a test, by names, so that it holds in any loader and process. Instances
 * are numbered from the outermost class to the test's own.
 */
record TestPlan(List<Step> steps) implements Serializable {
  interface Step extends Serializable {
    void perform(ClassLoader loader, List<Object> instances) throws ReflectiveOperationException;
  }

  /** Makes the next instance. The arguments leave out the enclosing instance. */
  record Construct(String owner, List<Argument> arguments) implements Step {
    @Override
    public void perform(ClassLoader loader, List<Object> instances)
        throws ReflectiveOperationException {
      Constructor<?> constructor = constructorOf(loader.loadClass(owner));
      constructor.setAccessible(true);
      List<@Nullable Object> values = valuesOf(arguments, constructor, loader);
      if (values.size() < constructor.getParameterCount()) {
        values.addFirst(instances.getLast());
      }
      instances.add(constructor.newInstance(values.toArray()));
    }
  }

  /** When a field is set. It is unset while it is null, zero or false. */
  enum When {
    ALWAYS,
    IF_UNSET,
    IF_UNSET_AND_POSSIBLE
  }

  record Inject(int instance, String owner, String name, Argument value, When when)
      implements Step {
    @Override
    public void perform(ClassLoader loader, List<Object> instances)
        throws ReflectiveOperationException {
      Field field = loader.loadClass(owner).getDeclaredField(name);
      field.setAccessible(true);
      try {
        if (when == When.ALWAYS || isUnset(field, field.get(instances.get(instance)))) {
          field.set(instances.get(instance), value.valueFor(field.getType(), loader));
        }
      } catch (IllegalArgumentException refused) {
        if (when != When.IF_UNSET_AND_POSSIBLE) {
          throw refused;
        }
      }
    }
  }

  record Call(int instance, String owner, String signature, List<Argument> arguments)
      implements Step {
    @Override
    public void perform(ClassLoader loader, List<Object> instances)
        throws ReflectiveOperationException {
      Method method =
          Stream.of(loader.loadClass(owner).getDeclaredMethods())
              .filter(each -> each.toString().equals(signature))
              .findFirst()
              .orElseThrow();
      method.setAccessible(true);
      method.invoke(instances.get(instance), valuesOf(arguments, method, loader).toArray());
    }
  }

  /** A rank that throws ends the job at once: its clean-up might wait for ranks that never come. */
  void perform(ClassLoader loader) throws Throwable {
    List<Object> instances = new ArrayList<>();
    try {
      for (Step step : steps) {
        step.perform(loader, instances);
      }
    } catch (InvocationTargetException e) {
      throw requireNonNull(e.getCause());
    }
  }

  static Constructor<?> constructorOf(Class<?> type) {
    return Stream.of(type.getDeclaredConstructors())
        .filter(each -> !each.isSynthetic())
        .findFirst()
        .orElseThrow();
  }

  static boolean isUnset(Field field, @Nullable Object value) {
    return Objects.equals(value, Array.get(Array.newInstance(field.getType(), 1), 0));
  }

  /** The arguments are those of the last parameters. */
  private static List<@Nullable Object> valuesOf(
      List<Argument> arguments, Executable executable, ClassLoader loader) {
    Class<?>[] types = executable.getParameterTypes();
    List<@Nullable Object> values = new ArrayList<>();
    for (Argument argument : arguments) {
      values.add(argument.valueFor(types[types.length - arguments.size() + values.size()], loader));
    }
    return values;
  }
}
