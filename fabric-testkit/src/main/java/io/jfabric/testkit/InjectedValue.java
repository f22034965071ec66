package io.jfabric.testkit;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.io.Serializable;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A value that JUnit or an extension made outside the ranks. Each rank gets a copy of it, in its
 * own classes. What cannot be copied is shared by simulated ranks, and cannot reach a process.
 */
final class InjectedValue implements Argument {
  private record SharedPart(int index, String type) implements Serializable {}

  private record PathPart(String text) implements Serializable {}

  private record RecordPart(Class<?> type, List<@Nullable Object> components)
      implements Serializable {}

  private final String destination;
  private final byte[] serialized;

  // Both are null in another process.
  private final transient @Nullable List<Object> sharedParts;
  private final transient @Nullable Object uncopied;

  /**
   * Takes the value as it is now.
   *
   * @param destination such as "the field size"
   * @param isShared the objects that simulated ranks share although they could be copied
   */
  InjectedValue(String destination, @Nullable Object value, Predicate<Object> isShared)
      throws IOException {
    this.destination = destination;
    this.uncopied = value != null && isShared.test(value) ? value : null;
    List<Object> parts = new ArrayList<>();
    var bytes = new ByteArrayOutputStream();
    try (var out = new Writer(bytes, parts)) {
      out.writeObject(value);
    }
    this.sharedParts = parts;
    this.serialized = bytes.toByteArray();
  }

  @Override
  public @Nullable Object valueFor(Class<?> type, ClassLoader loader) {
    if (type.isInstance(uncopied)) {
      return uncopied;
    }
    Object value;
    try (var in = new Reader(loader)) {
      value = in.readObject();
    } catch (IOException | ClassNotFoundException | ClassCastException e) {
      throw refusal(String.valueOf(e.getMessage()), e);
    }
    if (value != null && !type.isPrimitive() && !type.isInstance(value)) {
      throw refusal("each rank has its own class " + type.getName(), null);
    }
    return value;
  }

  private IllegalArgumentException refusal(String reason, @Nullable Exception cause) {
    return new IllegalArgumentException(
        "the value of %s cannot be given to a rank (%s): make it Serializable or a record, or set it in a @BeforeEach method; on gni-sim, @RankTest(share = ...) can name its class"
            .formatted(destination, reason),
        cause);
  }

  private static final class Writer extends ObjectOutputStream {
    private final List<Object> sharedParts;

    Writer(OutputStream out, List<Object> sharedParts) throws IOException {
      super(out);
      this.sharedParts = sharedParts;
      enableReplaceObject(true);
    }

    @Override
    protected Object replaceObject(Object part) throws IOException {
      if (part instanceof Serializable) {
        return part;
      }
      if (part instanceof Path path) {
        return new PathPart(path.toString());
      }
      if (part instanceof Record
          && part.getClass()
              .getModule()
              .isOpen(part.getClass().getPackageName(), Writer.class.getModule())) {
        return partsOf(part);
      }
      sharedParts.add(part);
      return new SharedPart(sharedParts.size() - 1, part.getClass().getName());
    }

    private static RecordPart partsOf(Object value) throws IOException {
      List<@Nullable Object> components = new ArrayList<>();
      for (RecordComponent component : value.getClass().getRecordComponents()) {
        Method accessor = component.getAccessor();
        accessor.setAccessible(true);
        try {
          components.add(accessor.invoke(value));
        } catch (ReflectiveOperationException e) {
          throw new IOException("cannot read " + accessor, e);
        }
      }
      return new RecordPart(value.getClass(), components);
    }
  }

  private final class Reader extends ObjectInputStream {
    private final ClassLoader loader;

    Reader(ClassLoader loader) throws IOException {
      super(new ByteArrayInputStream(serialized));
      this.loader = loader;
      enableResolveObject(true);
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass type) throws ClassNotFoundException {
      Class<?> primitive = Class.forPrimitiveName(type.getName());
      return primitive != null ? primitive : Class.forName(type.getName(), false, loader);
    }

    @Override
    protected Object resolveObject(Object part) throws IOException {
      return switch (part) {
        case PathPart path -> Path.of(path.text);
        case RecordPart parts -> construct(parts);
        case SharedPart shared when sharedParts == null ->
            throw new NotSerializableException(
                "a " + shared.type + " cannot go to another process");
        case SharedPart shared -> requireNonNull(sharedParts).get(shared.index);
        default -> part;
      };
    }

    private static Object construct(RecordPart parts) throws IOException {
      try {
        Constructor<?> canonical =
            parts.type.getDeclaredConstructor(
                Stream.of(parts.type.getRecordComponents())
                    .map(RecordComponent::getType)
                    .toArray(Class<?>[]::new));
        canonical.setAccessible(true);
        return canonical.newInstance(parts.components.toArray());
      } catch (ReflectiveOperationException | IllegalArgumentException e) {
        throw new IOException("a component of " + parts.type.getName() + " cannot be copied", e);
      }
    }
  }
}
