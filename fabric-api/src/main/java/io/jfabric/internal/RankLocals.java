package io.jfabric.internal;

import static java.util.Objects.requireNonNull;

import io.jfabric.Job;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The store behind {@link Job#local}. Thread-safe; a factory may ask for another type. */
public final class RankLocals {
  private volatile Map<Class<?>, Object> values = Map.of();

  public RankLocals() {}

  public <T> T get(Class<T> type, Supplier<? extends T> factory) {
    Object value = values.get(type);
    return value == null ? make(type, factory) : type.cast(value);
  }

  public <T> @Nullable T find(Class<T> type) {
    return type.cast(values.get(type));
  }

  public Collection<Object> values() {
    return values.values();
  }

  private synchronized <T> T make(Class<T> type, Supplier<? extends T> factory) {
    Object value = values.get(type);
    if (value == null) {
      value = requireNonNull(factory.get(), "the factory's result");
      Map<Class<?>, Object> more = new HashMap<>(values);
      more.put(type, value);
      values = Map.copyOf(more);
    }
    return type.cast(value);
  }
}
